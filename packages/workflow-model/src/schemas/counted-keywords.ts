// A short schema can ask for any amount of work: forty `anyOf`s that each refer twice to the next make 2^40 checks.
// Values are checked inside the engine, which cannot pause, so each keyword counts its work before it does it.

import { _, type Ajv, type KeywordCxt, Name } from 'ajv';
import { canonicalJson, isJsonList, isJsonObject, type Json } from '../values/json.ts';
import { weigh } from '../values/weigh.ts';
import { spend } from '../values/work.ts';

/** Ajv generates code for each keyword and subschema, which takes far longer than running it. */
const MOST_PARTS = 10_000;
const WORK_PER_PART = 1000;
/** Ajv keeps the errors of each failed alternative until one fits, so these bound a check's memory. */
const MOST_ERRORS = 250_000;
/** The variable in which Ajv's generated code counts its errors. */
const ERRORS = new Name('errors');

const READS_EVERY_MEMBER = new Set([
  'items',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'uniqueItems',
  'additionalProperties',
  'unevaluatedProperties',
  'patternProperties',
  'propertyNames',
  'minProperties',
  'maxProperties',
  'minLength',
  'maxLength',
]);
const HOLDS_SUBSCHEMAS = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems', 'properties', 'patternProperties']);
const HOLDS_LISTS = new Set(['dependencies', 'dependentRequired', 'dependentSchemas']);

/** Makes the validators that this instance compiles call `spend`, and refuses to compile a schema that is too large. */
export function useCountedKeywords(ajv: Pick<Ajv, 'RULES' | 'getKeyword'>): void {
  let parts = 0;
  // All the counters are reached through one function, since Ajv slows down with each value that its code refers to.
  const counters: ReturnType<typeof counterFor>[] = [];
  const count = (index: number, value: Json, errors: number) => counters[index]?.(value, errors);
  for (const keyword of Object.keys(ajv.RULES.all)) {
    const definition = ajv.getKeyword(keyword);
    if (typeof definition !== 'object' || !('code' in definition)) continue;
    const { code } = definition;
    definition.code = (context, ruleType) => {
      const { gen, data } = context;
      const given: Json = context.schema;
      const added = 1 + partsOf(keyword, given);
      parts += added;
      if (parts > MOST_PARTS) throw new Error(`it has more than ${MOST_PARTS} keywords and subschemas`);
      spend(added * WORK_PER_PART);
      const index = counters.push(counterFor(keyword, given)) - 1;
      gen.code(_`${gen.scopeValue('func', { ref: count })}(${index}, ${data}, ${ERRORS})`);
      if (keyword === 'uniqueItems' && given === true && !hasScalarItems(context)) checkUnique(context);
      else code(context, ruleType);
    };
  }
}

function partsOf(keyword: string, given: Json): number {
  if (HOLDS_LISTS.has(keyword) && isJsonObject(given))
    return Object.values(given).reduce<number>((sum, list) => sum + 1 + widthOf(list), 0);
  return HOLDS_SUBSCHEMAS.has(keyword) || (keyword === 'items' && isJsonList(given)) ? widthOf(given) : 0;
}

function counterFor(keyword: string, given: Json): (value: Json, errors: number) => void {
  const isComparison = keyword === 'enum' || keyword === 'const';
  const own = 1 + (isComparison ? weigh(given) / 128 : Math.max(partsOf(keyword, given), widthOf(given)) / 8);
  let passes = READS_EVERY_MEMBER.has(keyword) ? 1 : 0;
  if (isComparison) passes = [given].flat().filter((one) => typeof one === 'object' && one !== null).length;
  // After a reference fails, Ajv copies all the errors so far. That is cheap until there are many.
  const perError = keyword.toLowerCase().endsWith('ref') ? 1 : 0;
  return (value, errors) => {
    if (errors > MOST_ERRORS) spend(Number.MAX_SAFE_INTEGER);
    spend(own + Math.max(errors - 1000, 0) * perError + (passes === 0 ? 0 : passes * widthOf(value)));
  };
}

function widthOf(value: Json): number {
  if (typeof value === 'string') return value.length >> 3;
  if (typeof value !== 'object' || value === null) return 0;
  return isJsonList(value) ? value.length : Object.keys(value).length;
}

/** For such a list Ajv's own check takes linear time. For any other it compares each pair of items. */
function hasScalarItems({ parentSchema }: KeywordCxt): boolean {
  const items: Json | undefined = parentSchema.items;
  const types = isJsonObject(items) ? [items.type ?? []].flat() : [];
  return types.length > 0 && !types.includes('object') && !types.includes('array');
}

function checkUnique(context: KeywordCxt): void {
  const { gen, data } = context;
  const pair = gen.const('pair', _`${gen.scopeValue('func', { ref: lastRepeat })}(${data})`);
  context.setParams({ j: _`${pair}[0]`, i: _`${pair}[1]` });
  context.fail(pair);
}

/** The indexes of the two equal items that Ajv's own check would name. */
function lastRepeat(items: readonly Json[]): [number, number] | undefined {
  spend(2 * weigh(items));
  const seen = new Map<string, number>();
  let pair: [number, number] | undefined;
  for (const [index, item] of items.entries()) {
    const text = typeof item === 'object' ? canonicalJson(item) : JSON.stringify(item);
    const earlier = seen.get(text);
    if (earlier !== undefined) pair = [earlier, index];
    seen.set(text, index);
  }
  return pair;
}
