// What `compensate` has in common on a step and on a node.
import type { z } from 'zod';
import type { DocumentPath } from '../diagnostics/report.ts';
import type { CallBlock } from '../plan/blocks.ts';
import { type Checking, checkShape } from '../shape/check-shape.ts';
import { anyValue, toJsonSchema } from '../shape/fields.ts';
import { isJsonObject, type Json, type JsonObject } from '../values/json.ts';

/** An undo is shown in the history under its step's id, followed by this. */
export const UNDO_SUFFIX = ':undo';
/** What a compensation sees beside all that its step does. */
export const UNDO_NAMES = ['args', 'result'];

/** Editors get the whole schema. `readCompensate` checks the value, since an unknown key in it is always an error. */
export function compensateField(schema: z.ZodType) {
  const { $schema: _schema, title: _title, ...forEditors } = toJsonSchema(schema, 'Compensate');
  return anyValue
    .meta(forEditors)
    .optional()
    .describe('The call that undoes this one if the run fails or is cancelled. It sees `args` and `result`.');
}

/** The kind of call that a `compensate` names itself, if it does. */
export function typeOfCompensate(written: Json): string | undefined {
  return isJsonObject(written) && typeof written.type === 'string' ? written.type.trim().toLowerCase() : undefined;
}

/** `path` is that of the `compensate`. `defaults` are the keys that it takes from its step or node. */
export function readCompensate<Written>(
  checking: Checking,
  schema: z.ZodType<Written>,
  written: Json,
  path: DocumentPath,
  defaults: JsonObject,
): Written | undefined {
  const strict = { ...checking, unknownKeys: 'error' } as const;
  if (!isJsonObject(written)) return checkShape(strict, schema, written, path);
  const { compensate: nested, ...own } = written;
  if (nested !== undefined) {
    checking.report.error(checking.document.locate([...path, 'compensate'], 'key'), {
      code: 'no_effect',
      message: 'A compensation is never undone itself.',
      hint: 'Remove the inner "compensate". If an undo fails, a person is asked.',
    });
  }
  return checkShape(strict, schema, { ...defaults, ...own }, path);
}

export function undoHeader(
  { document }: Checking,
  step: string,
  path: DocumentPath,
): Pick<CallBlock, 'id' | 'step' | 'position'> {
  const { line, column } = document.locate(path, 'key');
  return { id: 'undo', step: step + UNDO_SUFFIX, position: { line, column } };
}
