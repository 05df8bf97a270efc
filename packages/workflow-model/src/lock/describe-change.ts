import { listNames, quote } from '../diagnostics/wording.ts';
import { followPath } from '../schemas/follow-path.ts';
import { fieldsOf, requiredOf, typesOf } from '../schemas/shapes.ts';
import { nameTypes } from '../tools/check-arguments.ts';
import { type Json, type JsonObject, jsonEquals } from '../values/json.ts';
import { sorted } from './lock-file.ts';

/** Limits on the comparison, since a schema may be recursive and a summary need not be complete. */
const DEEPEST = 4;
const MOST_FIELDS = 500;

export function differ(before: Json | undefined, after: Json | undefined): boolean {
  return !jsonEquals(sorted(before ?? null), sorted(after ?? null));
}

/** What is new, gone or different among the fields of a schema. */
export function describeSchemaChange(before: JsonObject | undefined, after: JsonObject | undefined): string {
  if (!before || !after) return after ? 'it now has a schema' : 'it no longer has a schema';
  return listNames(changesUnder(before, after)) || 'its limits, its descriptions or its form changed';
}

function changesUnder(before: JsonObject, after: JsonObject): string[] {
  const changes: string[] = [];
  const paths: string[][] = [[]];
  for (const path of paths) {
    const [was, is] = [followPath(before, path), followPath(after, path)];
    if (was.kind !== 'found' || is.kind !== 'found') continue;
    const [oldTypes, newTypes] = [nameTypes(typesOf(was.shapes)), nameTypes(typesOf(is.shapes))];
    if (oldTypes !== newTypes) changes.push(`${quote(path.join('.'))} is now ${newTypes} (was ${oldTypes})`);
    if (oldTypes !== newTypes || path.length >= DEEPEST || paths.length > MOST_FIELDS) continue;
    const [oldFields, newFields] = [fieldsOf(was.shapes), fieldsOf(is.shapes)];
    const [oldRequired, newRequired] = [requiredOf(was.shapes), requiredOf(is.shapes)];
    if (typesOf(is.shapes)?.includes('array')) paths.push([...path, '0']);
    for (const field of new Set([...oldFields, ...newFields])) {
      const name = quote([...path, field].join('.'));
      const need = newRequired.includes(field) ? 'required' : 'optional';
      if (!newFields.includes(field)) changes.push(`${name} is gone`);
      else if (!oldFields.includes(field)) changes.push(`${name} is new and ${need}`);
      else {
        if (oldRequired.includes(field) !== newRequired.includes(field)) changes.push(`${name} is now ${need}`);
        paths.push([...path, field]);
      }
    }
  }
  return changes;
}
