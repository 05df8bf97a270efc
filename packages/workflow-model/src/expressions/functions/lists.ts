import { BelayError } from '../../belay-error.ts';
import type { ListFunction } from '../../plan/expression.ts';
import { canonicalJson, isJsonList, isJsonObject, type Json, jsonEquals } from '../../values/json.ts';
import { DEEPEST_VALUE } from '../../values/weigh.ts';
import { readPath, splitPath } from '../read-path.ts';
import {
  eager,
  needCount,
  needList,
  needObject,
  needText,
  opened,
  type PureFunction,
  type ValueRules,
  wrongType,
} from './arguments.ts';
import type { SortKey } from './ordering.ts';

export const LISTS: Readonly<Record<ListFunction, PureFunction>> = {
  as_list: eager((value) => (isJsonList(value) ? value : value === null ? [] : [value])),
  split: eager(split),
  pluck: eager((list, path, rules) =>
    needList(list, 'take a field of each item', rules).map(reader(needText(path, 'follow a path'), rules)),
  ),
  select: eager((list, wanted, rules) => needList(list, 'select items', rules).filter(matcher(wanted, rules))),
  reject: eager((list, unwanted, rules) => {
    const fits = matcher(unwanted, rules);
    return needList(list, 'reject items', rules).filter((item) => !fits(item));
  }),
  first: eager((list, count, rules) =>
    needList(list, 'take the first items', rules).slice(0, needCount(count, 'count items off')),
  ),
  last: eager((list, count, rules) => {
    const items = needList(list, 'take the last items', rules);
    return items.slice(Math.max(0, items.length - needCount(count, 'count items off')));
  }),
  flatten: eager((list, depth, rules) =>
    flatten(needList(list, 'flatten', rules), needCount(depth, 'flatten to that depth')),
  ),
  compact: eager(compact),
  unique: eager((list, _, rules) => unique(needList(list, 'drop repeated items', rules))),
  reverse: eager((list, _, rules) => needList(list, 'reverse', rules).toReversed()),
  sort: eager((list, path, rules) => sort(needList(list, 'sort', rules), reader(path, rules), rules)),
  sum: eager((list, path, rules) => rules.sum(needList(list, 'add up', rules).map(reader(path, rules)))),
  count: eager(countOf),
  length: eager((value, _, rules) => {
    const content = opened(value, rules);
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
function reader(path: Json, rules: ValueRules): (item: Json) => Json {
  const segments = path === null ? [] : splitPath(needText(path, 'follow a path'));
  return (item) => {
    const result = readPath(item, segments, rules.parse);
    return result.found ? result.value : null;
  };
}

function matcher(wanted: Json, rules: ValueRules): (item: Json) => boolean {
  const tests = Object.entries(needObject(wanted, 'match items', rules)).map(([path, value]) => ({
    read: reader(path, rules),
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

function compact(value: Json, _: Json, rules: ValueRules): Json {
  const content = opened(value, rules);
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

/** A stable sort. Items with no value to sort by come last. */
function sort(list: readonly Json[], read: (item: Json) => Json, rules: ValueRules): Json[] {
  const keys: SortKey[] = [];
  const keyed: Json[] = [];
  const lacking: Json[] = [];
  for (const item of list) {
    const key = read(item);
    if (key === null) {
      lacking.push(item);
      continue;
    }
    if (typeof key === 'object') {
      // If the earlier keys cannot be compared with each other, this throws that error first.
      rules.sortOrder(keys);
      throw wrongType('sort', 'numbers or texts to go by', key);
    }
    keys.push(key);
    keyed.push(item);
  }
  return [...[...keys.keys()].toSorted(rules.sortOrder(keys)).map((index) => keyed[index] ?? null), ...lacking];
}

/**
 * Finds the list in a tool's result. A structured result is always an object, so the list is usually the only field
 * that holds one.
 */
function onlyList(value: Json, _: Json, rules: ValueRules): Json {
  const content = opened(value, rules);
  const [list = null, other] = (isJsonObject(content) ? Object.values(content) : [content]).filter(isJsonList);
  return other === undefined ? list : null;
}

function countOf(value: Json, _: Json, rules: ValueRules): number {
  const content = opened(value, rules);
  if (isJsonList(content)) return content.length;
  if (isJsonObject(content)) return Object.keys(content).length;
  throw wrongType('count', 'a list or an object', content);
}
