import type { ObjectFunction } from '../../plan/expression.ts';
import { isJsonList, type Json, type JsonObject } from '../../values/json.ts';
import { readPath } from '../read-path.ts';
import { eager, needObject, needText, type PureFunction } from './arguments.ts';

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
  merge: eager((object, more) => ({ ...needObject(object, 'merge'), ...needObject(more, 'merge') })),
};

function namesIn(names: Json): Set<string> {
  return new Set((isJsonList(names) ? names : [names]).map((name) => needText(name, 'name a field')));
}

function keep(object: JsonObject, wanted: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => wanted(key)));
}
