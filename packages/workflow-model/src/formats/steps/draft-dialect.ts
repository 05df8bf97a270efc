import type { DocumentPath } from '../../diagnostics/report.ts';
import type { Checking } from '../../shape/check-shape.ts';
import { isJsonList, isJsonObject, type Json } from '../../values/json.ts';

/**
 * Refuses a file in the unsupported draft dialect (`config:` and `$.ctx`) with one error that says so, in place of an
 * error on nearly every line.
 */
export function refuseDraftDialect({ document, report }: Checking, steps: readonly Json[]): boolean {
  const configured = steps.findIndex((step) => isJsonObject(step) && isJsonObject(step.config));
  const path = configured >= 0 ? [configured, 'config'] : findContextPath(steps);
  if (path === undefined) return false;
  report.error(document.locate(['steps', ...path], configured >= 0 ? 'key' : 'value'), {
    code: 'draft_dialect',
    message: 'This file is in the draft dialect of the steps format ("config:" and "$.ctx"), which is not supported.',
    hint: 'Write each step\'s fields beside its "type", and references as $input.name or $variable.',
  });
  return true;
}

function findContextPath(value: Json): DocumentPath | undefined {
  if (typeof value === 'string') return /(?<!\$)\$\.ctx\b/.test(value) ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [segment, item] of isJsonList(value) ? value.entries() : Object.entries(value)) {
    const rest = segment === 'description' ? undefined : findContextPath(item);
    if (rest) return [segment, ...rest];
  }
  return undefined;
}
