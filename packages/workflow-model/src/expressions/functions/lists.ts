import { BelayError } from '../../belay-error.ts';
import type { ListFunction } from '../../plan/expression.ts';
import { canonicalJson, describeType, isJsonList, isJsonObject, type Json, jsonEquals } from '../../values/json.ts';
import { DEEPEST_VALUE } from '../../values/weigh.ts';
import { readPath, splitPath } from '../read-path.ts';
import {
  eager,
  needCount,
  needList,
  needObject,
  needText,
  numberIn,
  opened,
  type PureFunction,
  wrongType,
} from './arguments.ts';
import { compareAlike } from './comparisons.ts';

export const LISTS: Readonly<Record<ListFunction, PureFunction>> = {
  as_list: eager((value) => (isJsonList(value) ? value : value === null ? [] : [value])),
  split: eager(split),
  pluck: eager((list, path) =>
    needList(list, 'take a field of each item').map(reader(needText(path, 'follow a path'))),
  ),
  select: eager((list, wanted) => needList(list, 'select items').filter(matcher(wanted))),
  reject: eager((list, unwanted) => {
    const fits = matcher(unwanted);
    return needList(list, 'reject items').filter((item) => !fits(item));
  }),
  first: eager((list, count) => needList(list, 'take the first items').slice(0, needCount(count, 'count items off'))),
  last: eager((list, count) => {
    const items = needList(list, 'take the last items');
    return items.slice(Math.max(0, items.length - needCount(count, 'count items off')));
  }),
  flatten: eager((list, depth) => flatten(needList(list, 'flatten'), needCount(depth, 'flatten to that depth'))),
  compact: eager(compact),
  unique: eager((list) => unique(needList(list, 'drop repeated items'))),
  reverse: eager((list) => needList(list, 'reverse').toReversed()),
  sort: eager((list, path) => sort(needList(list, 'sort'), reader(path))),
  sum: eager((list, path) => sum(needList(list, 'add up').map(reader(path)))),
  count: eager(countOf),
  length: eager((value) => {
    const content = opened(value);
    return isJsonList(content) || typeof content === 'string' ? content.length : null;
  }),
  only_list: eager(onlyList),
};

/** Without a separator, it gives the lines that are not blank. */
function split(value: Json, separator: Json): string[] {
  const text = needText(value, 'split');
  if (separator === null) return text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const at = needText(separator, 'split at a separator');
  if (at === '') throw new BelayError('wrong_type', 'Cannot split at an empty separator.');
  return text === '' ? [] : text.split(at);
}

/** Without a path, it reads the item itself. */
function reader(path: Json): (item: Json) => Json {
  const segments = path === null ? [] : splitPath(needText(path, 'follow a path'));
  return (item) => {
    const result = readPath(item, segments);
    return result.found ? result.value : null;
  };
}

function matcher(wanted: Json): (item: Json) => boolean {
  const tests = Object.entries(needObject(wanted, 'match items')).map(([path, value]) => ({
    read: reader(path),
    value,
  }));
  return (item) => tests.every(({ read, value }) => jsonEquals(value, read(item)));
}

function flatten(list: readonly Json[], depth: number): Json[] {
  const flat: Json[] = [];
  const add = (items: readonly Json[], levels: number): void => {
    for (const item of items) {
      if (levels > 0 && isJsonList(item)) add(item, levels - 1);
      else flat.push(item);
    }
  };
  add(list, Math.min(depth, DEEPEST_VALUE));
  return flat;
}

function compact(value: Json): Json {
  const content = opened(value);
  if (isJsonList(content)) return content.filter((item) => item !== null);
  if (isJsonObject(content)) return Object.fromEntries(Object.entries(content).filter(([, item]) => item !== null));
  throw wrongType('drop nulls', 'a list or an object', content);
}

function unique(list: readonly Json[]): Json[] {
  const seen = new Set<string>();
  return list.filter((item) => {
    const { size } = seen;
    return seen.add(canonicalJson(item)).size > size;
  });
}

/** Stable, with the items that lack the value last. */
function sort(list: readonly Json[], read: (item: Json) => Json): Json[] {
  const keyed: { key: number | string | boolean; item: Json }[] = [];
  const lacking: Json[] = [];
  for (const item of list) {
    const key = read(item);
    if (key === null) {
      lacking.push(item);
      continue;
    }
    if (typeof key === 'object') throw wrongType('sort', 'numbers or texts to go by', key);
    const first = keyed[0]?.key ?? key;
    if (typeof first !== typeof key) throw wrongType('sort', `values of one type, here ${describeType(first)}`, key);
    keyed.push({ key, item });
  }
  return [...keyed.toSorted((a, b) => compareAlike(a.key, b.key)).map(({ item }) => item), ...lacking];
}

function sum(values: readonly Json[]): number {
  let total = 0;
  for (const value of values) {
    const number = value === null ? 0 : numberIn(value);
    if (number === undefined) throw wrongType('add up', 'numbers', value);
    total += number;
  }
  if (!Number.isFinite(total)) throw new BelayError('limit_exceeded', 'The sum is too large for a number.');
  return total;
}

/** A tool's structured result is an object, so a list usually comes as its one field that is a list. */
function onlyList(value: Json): Json {
  const content = opened(value);
  const [list = null, other] = (isJsonObject(content) ? Object.values(content) : [content]).filter(isJsonList);
  return other === undefined ? list : null;
}

function countOf(value: Json): number {
  const content = opened(value);
  if (isJsonList(content)) return content.length;
  if (isJsonObject(content)) return Object.keys(content).length;
  throw wrongType('count', 'a list or an object', content);
}
