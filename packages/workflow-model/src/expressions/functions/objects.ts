import { BelayError } from '../../belay-error.ts';
import type { ObjectFunction } from '../../plan/expression.ts';
import { schemaOfMissing } from '../../schemas/missing-fields.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { explainMissing } from '../missing-values.ts';
import { readPath } from '../read-path.ts';
import { eager, needList, needObject, needText, type PureFunction, type ValueRules } from './arguments.ts';

const MOST_REPORTED = 5;
const FILE_FIELDS = ['raw', 'url', 'filename', 'mediaType', 'metadata'];

function isFilePart(part: Json): boolean {
  if (!isJsonObject(part) || typeof (part.raw ?? part.url) !== 'string') return false;
  return Object.keys(part).every((name) => FILE_FIELDS.includes(name));
}

/** Spreading and `fromEntries` define their keys, so `__proto__` stays an ordinary field. */
export const OBJECTS: Readonly<Record<ObjectFunction, PureFunction>> = {
  /** Reads a field or an index whose name is worked out at run time. Null if there is none. */
  field: eager((holder, name, rules) => {
    const result = typeof name === 'object' ? undefined : readPath(holder, [String(name)], rules.parse);
    return result?.found ? result.value : null;
  }),
  /** A prompt, followed as JSON by the A2A file parts in a list. A model is shown them as files. */
  with_files: eager((prompt, files) => {
    const parts = isJsonList(files) ? files.filter(isFilePart).map((part) => JSON.stringify(part)) : [];
    return parts.length === 0 ? prompt : [needText(prompt, 'add files'), ...parts].join('\n\n');
  }),
  keys: eager((object, _, rules) => Object.keys(needObject(object, 'list the keys', rules))),
  values: eager((object, _, rules) => Object.values(needObject(object, 'list the values', rules))),
  pick: eager((object, names, rules) => {
    const picked = namesIn(names);
    const fields = needObject(object, 'pick fields', rules);
    reportAbsent(fields, picked, rules);
    return keep(fields, (key) => picked.has(key));
  }),
  omit: eager((object, names, rules) => {
    const omitted = namesIn(names);
    const fields = needObject(object, 'omit fields', rules);
    reportAbsent(fields, omitted, rules);
    return keep(fields, (key) => !omitted.has(key));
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

function reportAbsent(object: JsonObject, names: ReadonlySet<string>, { onMissing, warn }: ValueRules): void {
  const absent = onMissing && [...names].filter((name) => !Object.hasOwn(object, name));
  for (const name of absent?.slice(0, MOST_REPORTED) ?? []) {
    const problem = explainMissing('The object', name, object);
    if (onMissing === 'fail') throw new BelayError('missing_value', problem);
    warn?.(problem);
  }
}

function keep(object: JsonObject, wanted: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => wanted(key)));
}
