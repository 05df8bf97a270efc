import type { z } from 'zod';
import type { DocumentPath } from '../../../diagnostics/report.ts';
import { kindOf, quote } from '../../../diagnostics/wording.ts';
import { type Checking, checkShape } from '../../../shape/check-shape.ts';
import { asList } from '../../../shape/coerce.ts';
import { isJsonList, isJsonObject, type Json } from '../../../values/json.ts';

export interface Entry<T> {
  readonly path: DocumentPath;
  /** Undefined if it is too broken to use. Its id still counts as defined. */
  readonly written: T | undefined;
}

/** A top-level section that is a mapping by id, or a list whose items have an `id`. */
export function readEntries<T extends { id?: string | undefined }>(
  checking: Checking,
  key: string,
  section: Json | undefined,
  schema: z.ZodType<T>,
): Map<string, Entry<T>> {
  const { document, report } = checking;
  const entries = new Map<string, Entry<T>>();
  if (section === undefined || asList(section).length === 0) return entries;
  if (!isJsonObject(section) && !isJsonList(section)) {
    const message = `"${key}" must be a mapping by id or a list, but this is ${kindOf(section)}.`;
    report.error(document.locate([key]), { code: 'bad_value', message, hint: 'Give each one an id and its settings.' });
    return entries;
  }
  for (const [place, value] of isJsonList(section) ? section.entries() : Object.entries(section)) {
    if (report.isFull()) break;
    const path = [key, place];
    const written = checkShape(checking, schema, value, path);
    const id = typeof place === 'string' ? place : (written?.id ?? (isJsonObject(value) ? value.id : undefined));
    if (typeof id !== 'string') {
      const problem = { code: 'missing_key', message: '"id" is required, but is missing or empty.', hint: 'Add it.' };
      if (written) report.error(document.locate(path), problem);
    } else if (entries.has(id)) {
      const message = `Duplicate id ${quote(id)} under "${key}".`;
      report.error(document.locate([...path, 'id']), { code: 'duplicate_id', message, hint: 'Rename one of them.' });
    } else entries.set(id, { path, written });
  }
  return entries;
}
