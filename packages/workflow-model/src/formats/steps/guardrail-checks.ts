import { z } from 'zod';
import type { DocumentPath } from '../../diagnostics/report.ts';
import { anyValue, toJsonSchema } from '../../shape/fields.ts';
import { isJsonObject, type Json } from '../../values/json.ts';
import { checkPattern } from './conditions.ts';
import type { StepContext } from './step-context.ts';

const checkName = z.enum(['prompt_injection', 'pii', 'moderation', 'regex', 'length']);

const checkSchema = z.strictObject({
  type: checkName,
  pattern: z.string().min(1).optional().describe('For regex.'),
  block_on_match: z.boolean().optional().describe('For regex. With false, the content must match. Default true.'),
  min: z.int().min(0).optional().describe('For length, in characters.'),
  max: z.int().min(0).optional().describe('For length, in characters.'),
});

const { $schema: _dialect, ...eitherForm } = toJsonSchema(z.union([checkName, checkSchema]), 'Check');

export const writtenCheck = anyValue.meta(eitherForm);

export type Check = z.output<typeof checkSchema>;

const OWNERS = [
  ['pattern', 'regex'],
  ['block_on_match', 'regex'],
  ['min', 'length'],
  ['max', 'length'],
] as const;

/** One item of a guardrail's `checks`: a name, or a mapping with `type`. */
export function readCheck(step: StepContext, given: Json, at: DocumentPath): Check | undefined {
  const check = readShape(step, given, at);
  if (!check) return undefined;
  for (const [key, owner] of OWNERS) {
    if (check[key] === undefined || check.type === owner) continue;
    const message = `"${key}" has no effect on a ${check.type} check.`;
    step.idleSafeguard([...at, key], message, `Put it in a check of its own, with type: ${owner}.`);
  }
  const { type, pattern, min, max } = check;
  const lacks = (keys: string) =>
    step.error(at, { code: 'missing_key', message: `A ${type} check needs ${keys}.`, hint: 'Add it.' });
  if (type === 'regex') {
    if (pattern === undefined) lacks('a "pattern"');
    else checkPattern(step, pattern, [...at, 'pattern']);
  } else if (type === 'length') {
    if (min === undefined && max === undefined) lacks('"min" or "max"');
    if (max !== undefined && max < (min ?? 0)) {
      const message = '"max" is below "min", so nothing would pass.';
      step.error([...at, 'max'], { code: 'bad_value', message, hint: 'Swap them.' });
    }
  }
  return check;
}

function readShape(step: StepContext, given: Json, at: DocumentPath): Check | undefined {
  if (typeof given === 'string') {
    const type = step.check(checkName, given, at);
    return type && { type };
  }
  const named = isJsonObject(given) && !('type' in given) && checkName.options.find((name) => name in given);
  if (!named) return step.check(checkSchema, given, at);
  const hint = `Write type: ${named}, with its settings beside it.`;
  step.error(at, { code: 'missing_key', message: 'This check has no "type".', hint });
  return undefined;
}
