import { BelayError } from '../../belay-error.ts';
import { quote, shorten } from '../../diagnostics/wording.ts';
import type { ListFunction } from '../../plan/expression.ts';
import { canonicalJson, isJsonList, isJsonObject, type Json } from '../../values/json.ts';
import { DEEPEST_VALUE } from '../../values/weigh.ts';
import { explainMissing } from '../missing-values.ts';
import { readPath, splitPath } from '../read-path.ts';
import {
  areEqual,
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
    return needList(list, 'reject items', rules).filter((item, index, items) => !fits(item, index, items));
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
  some_item_has: eager(someItemHas),
};

/** Without a separator, it gives the lines that are not blank. */
function split(value: Json, separator: Json): string[] {
  const text = needText(value, 'split');
  if (separator === null) return text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const at = needText(separator, 'split at a separator');
  if (at === '') throw new BelayError('wrong_type', 'Cannot split at an empty separator.');
  return text === '' ? [] : text.split(at);
}

type ItemReader = (item: Json, index: number) => Json;

/**
 * Without a path, it reads the item itself. In a transform, one item that lacks the path fails the step, since a total
 * or a selection that left the item out would look right and be wrong. A field of null is null, as in any path.
 */
function reader(path: Json, rules: ValueRules, mayBeMissing = false): ItemReader {
  const segments = path === null ? [] : splitPath(needText(path, 'follow a path'));
  return (item, index) => {
    const result = readPath(item, segments, rules.parse);
    if (result.found) return result.value;
    if (!rules.onMissing || mayBeMissing || result.holder === null) return null;
    const holder = [`Item ${index}`, ...segments.slice(0, result.depth)].join('.');
    const problem = explainMissing(holder, segments[result.depth] ?? '', result.holder);
    const advice = `To leave out the items that lack it, put "reject: {${shorten(segments.join('.'))}: null}" first.`;
    throw new BelayError('missing_value', `${problem} ${advice}`);
  };
}

type ItemTest = (item: Json, index: number, items: readonly Json[]) => boolean;

/** Matching a path with null is how one asks which items lack it. If all do, it may be misspelt, which gets a warning. */
function matcher(wanted: Json, rules: ValueRules): ItemTest {
  const tests = Object.entries(needObject(wanted, 'match items', rules)).map(([path, value]) => ({
    path,
    read: reader(path, rules, value === null),
    value,
  }));
  return (item, index, items) => {
    for (const { path, value } of index === 0 && rules.warn ? tests : []) {
      if (value === null && !someItemHas(items, path, rules)) rules.warn?.(`No item has the field ${quote(path)}.`);
    }
    return tests.every(({ read, value }) => areEqual(value, read(item, index), rules));
  };
}

function someItemHas(list: Json, path: Json, rules: ValueRules): boolean {
  const segments = splitPath(needText(path, 'follow a path'));
  return needList(list, 'look at the items', rules).some((item) => readPath(item, segments, rules.parse).found);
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
function sort(list: readonly Json[], read: ItemReader, rules: ValueRules): Json[] {
  const keys: SortKey[] = [];
  const keyed: Json[] = [];
  const lacking: Json[] = [];
  for (const [index, item] of list.entries()) {
    const key = read(item, index);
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
