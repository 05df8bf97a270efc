import type { ObjectFunction } from '../../plan/expression.ts';
import { schemaOfMissing } from '../../schemas/missing-fields.ts';
import { isJsonList, type Json, type JsonObject } from '../../values/json.ts';
import { readPath } from '../read-path.ts';
import { eager, needList, needObject, needText, type PureFunction } from './arguments.ts';

/** Spreading and `fromEntries` define their keys, so `__proto__` stays an ordinary field. */
export const OBJECTS: Readonly<Record<ObjectFunction, PureFunction>> = {
  /** A field or an index whose name is itself a value. Null if there is none. */
  field: eager((holder, name) => {
    const result = typeof name === 'object' ? undefined : readPath(holder, [String(name)]);
    return result?.found ? result.value : null;
  }),
  keys: eager((object) => Object.keys(needObject(object, 'list the keys'))),
  values: eager((object) => Object.values(needObject(object, 'list the values'))),
  pick: eager((object, names) => {
    const picked = namesIn(names);
    return keep(needObject(object, 'pick fields'), (key) => picked.has(key));
  }),
  omit: eager((object, names) => {
    const omitted = namesIn(names);
    return keep(needObject(object, 'omit fields'), (key) => !omitted.has(key));
  }),
  omit_prefixed: eager((object, prefix) => {
    const start = needText(prefix, 'name a field');
    return keep(needObject(object, 'omit fields'), (key) => !key.startsWith(start));
  }),
  pick_in_order: eager((object, names) => {
    const fields = needObject(object, 'pick fields');
    const present = [...namesIn(names)].filter((name) => Object.hasOwn(fields, name));
    return Object.fromEntries(present.map((name) => [name, fields[name] ?? null]));
  }),
  has_path: eager(
    (value, path) =>
      readPath(
        value,
        needList(path, 'follow a path').map((segment) => needText(segment, 'follow a path')),
      ).found,
  ),
  /** Takes a JSON Schema, the names of the fields that are given, and those that are wanted though it may not require them. */
  schema_of_missing(given, evaluate) {
    const [schema = null, present = [], wanted = []] = given.map((argument) => evaluate(argument));
    return schemaOfMissing(needObject(schema, 'read a schema'), [...namesIn(present)], [...namesIn(wanted)]);
  },
  merge: eager((object, more) => ({ ...needObject(object, 'merge'), ...needObject(more, 'merge') })),
};

function namesIn(names: Json): Set<string> {
  return new Set((isJsonList(names) ? names : [names]).map((name) => needText(name, 'name a field')));
}

function keep(object: JsonObject, wanted: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => wanted(key)));
}
