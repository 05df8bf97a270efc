import type { Problem } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { followPath, hintForStray } from '../../../schemas/follow-path.ts';
import type { JsonObject } from '../../../values/json.ts';
import { MOST_SOURCES } from '../../trace.ts';
import type { Read } from '../survey.ts';

const REMEDY = 'Add it to the schema, or say "additionalProperties: true".';

/** A path is wrong if every step that sets the variable declares a schema, and it lies outside them all. */
export function explainStrayPath(read: Read, schemas: ReadonlySet<JsonObject | undefined>): Problem | undefined {
  if (schemas.has(undefined) || schemas.size > MOST_SOURCES) return undefined;
  const ends = [...schemas].map((schema) => followPath(schema ?? true, read.fields));
  const [first] = ends;
  if (first?.kind !== 'stray' || ends.some(({ kind }) => kind !== 'stray')) return undefined;
  const path = quote([read.name, ...read.fields].join('.'));
  const message = `${path} is outside the schema of ${quote(read.name)}, which has no ${quote(first.field)} there.`;
  return { code: 'unknown_field', message, hint: hintForStray(first, REMEDY) };
}
