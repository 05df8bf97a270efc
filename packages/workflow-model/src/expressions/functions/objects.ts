import type { ObjectFunction } from '../../plan/expression.ts';
import { schemaOfMissing } from '../../schemas/missing-fields.ts';
import { isJsonList, type Json, type JsonObject } from '../../values/json.ts';
import { readPath } from '../read-path.ts';
import { eager, needList, needObject, needText, type PureFunction } from './arguments.ts';

/** Spreading and `fromEntries` define their keys, so `__proto__` stays an ordinary field. */
export const OBJECTS: Readonly<Record<ObjectFunction, PureFunction>> = {
  /** Reads a field or an index whose name is worked out at run time. Null if there is none. */
  field: eager((holder, name, rules) => {
    const result = typeof name === 'object' ? undefined : readPath(holder, [String(name)], rules.parse);
    return result?.found ? result.value : null;
  }),
  keys: eager((object, _, rules) => Object.keys(needObject(object, 'list the keys', rules))),
  values: eager((object, _, rules) => Object.values(needObject(object, 'list the values', rules))),
  pick: eager((object, names, rules) => {
    const picked = namesIn(names);
    return keep(needObject(object, 'pick fields', rules), (key) => picked.has(key));
  }),
  omit: eager((object, names, rules) => {
    const omitted = namesIn(names);
    return keep(needObject(object, 'omit fields', rules), (key) => !omitted.has(key));
  }),
  omit_prefixed: eager((object, prefix, rules) => {
    const start = needText(prefix, 'name a field');
    return keep(needObject(object, 'omit fields', rules), (key) => !key.startsWith(start));
  }),
  pick_in_order: eager((object, names, rules) => {
    const fields = needObject(object, 'pick fields', rules);
    const present = [...namesIn(names)].filter((name) => Object.hasOwn(fields, name));
    return Object.fromEntries(present.map((name) => [name, fields[name] ?? null]));
  }),
  has_path: eager(
    (value, path, rules) =>
      readPath(
        value,
        needList(path, 'follow a path', rules).map((segment) => needText(segment, 'follow a path')),
        rules.parse,
      ).found,
  ),
  /**
   * Gives the schema of the fields that are still missing. It takes a JSON Schema, the names of the fields that are
   * given, and the names of optional fields to treat as required.
   */
  schema_of_missing(given, evaluate, rules) {
    const [schema = null, present = [], wanted = []] = given.map((argument) => evaluate(argument));
    return schemaOfMissing(needObject(schema, 'read a schema', rules), [...namesIn(present)], [...namesIn(wanted)]);
  },
  merge: eager((object, more, rules) => ({
    ...needObject(object, 'merge', rules),
    ...needObject(more, 'merge', rules),
  })),
};

function namesIn(names: Json): Set<string> {
  return new Set((isJsonList(names) ? names : [names]).map((name) => needText(name, 'name a field')));
}

function keep(object: JsonObject, wanted: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => wanted(key)));
}
