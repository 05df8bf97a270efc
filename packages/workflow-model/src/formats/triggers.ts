import type { Checking } from '../shape/check-shape.ts';
import { anyMapping, listOf } from '../shape/fields.ts';
import { isJsonObject, type JsonObject } from '../values/json.ts';

export const triggersSchema = listOf(anyMapping).describe('Accepted, but not fired by this version.');

export function checkTriggers({ document, report }: Checking, triggers: readonly JsonObject[] = []): void {
  if (triggers.length === 0) return;
  report.warn(document.locate(['triggers'], 'key'), {
    code: 'not_supported',
    message: 'This version of Belay does not fire triggers: the workflow runs only when it is launched.',
    hint: 'Launch it with "belay run" or through the API.',
  });
  // The source is stored and shown as it was saved, so a secret in it would leak whether or not the trigger fires.
  triggers.forEach(({ webhook }, index) => {
    const secret = isJsonObject(webhook) ? (webhook.secret ?? null) : null;
    if (secret === null || (typeof secret === 'string' && /^\$\{env:\w+\}$/.test(secret))) return;
    report.error(document.locate(['triggers', index, 'webhook', 'secret']), {
      code: 'literal_secret',
      message: "A webhook's secret must not be written in the workflow.",
      hint: 'Keep it in an environment variable, and write "${env:NAME}".',
    });
  });
}
