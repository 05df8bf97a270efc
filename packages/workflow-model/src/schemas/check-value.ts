import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { messageOf } from '../belay-error.ts';
import type { Plan } from '../plan/plan.ts';
import { isJsonObject, type Json } from '../values/json.ts';
import { widthOfPattern, workToCompile } from '../values/pattern.ts';
import { weigh } from '../values/weigh.ts';
import { spend, withinWork } from '../values/work.ts';
import { useCountedKeywords } from './counted-keywords.ts';
import { type Original, useExactKeywords } from './exact-keywords.ts';
import { holdsLongNumber, nearestNumber, replaceLongNumbers } from './long-numbers.ts';

const MOST_PROBLEMS = 5;
const MOST_CACHED = 200;

/** A check may take this much work, and some more for each byte of the value, since it must at least read that. */
const CHECK_WORK = { base: 3_000_000, perByte: 4 };
const COMPILE_WORK = 15_000_000;
const WORK_PER_INSTANCE = 10_000;
const WORK_PER_PATTERN = 10_000;

/**
 * Patterns come from users, so they are run by an engine that takes linear time. Ajv caches each pattern under its
 * text.
 */
const regExp = Object.assign(
  (pattern: string) => {
    spend(WORK_PER_PATTERN + workToCompile(pattern));
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    const width = widthOfPattern(pattern, compiled);
    const test = (text: string) => {
      spend(5 + text.length * (1 + Math.min(width, text.length) / 32));
      return compiled.test(text);
    };
    return { test, toString: () => pattern };
  },
  { code: 're2js' },
);

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  validateFormats: false,
  // These keep the generated code, and the time to generate it, in proportion to the schema's keywords.
  inlineRefs: false,
  loopEnum: 8,
  loopRequired: 8,
  code: { regExp, optimize: false },
};
const validators = new Map<string, ValidateFunction | string>();

/** Why a JSON Schema cannot be used, if it cannot. */
export function schemaFault(schema: Json): string | undefined {
  const validator = validatorFor(schema, holdsLongNumber(schema));
  return typeof validator === 'string' ? validator : undefined;
}

/**
 * How a value, called `name` in the messages, fails a JSON Schema. A schema that cannot be used fails every value.
 * A long number's text counts as a number. The engine passes the run's plan, which says whether that holds for it.
 */
export function schemaProblems(
  schema: Json,
  value: Json,
  name: string,
  plan: Pick<Plan, 'longNumbers'> = { longNumbers: true },
): string[] {
  const isExact = plan.longNumbers === true && (holdsLongNumber(value) || holdsLongNumber(schema));
  const validator = validatorFor(schema, isExact);
  if (typeof validator === 'string') return [`the schema cannot be used: ${validator}`];
  const fits = (shown: Json) => validator.call({ value } satisfies Original, shown);
  // Where a schema allows both text and a number, either reading of a long number may be the one that fits.
  const readings = isExact ? [nearestNumber, unlessTextFits] : [];
  const bytes = weigh(value);
  try {
    const checked = withinWork(
      CHECK_WORK.base + CHECK_WORK.perByte * (Number.isFinite(bytes) ? bytes : 0),
      () => fits(value) || readings.some((reading) => fits(replaceLongNumbers(value, schema, reading))),
    );
    if (!checked) return [`checking ${name} against the schema takes too much work. Simplify the schema`];
    if (checked.result) return [];
  } catch (error) {
    return [`the schema cannot be used: ${messageOf(error)}`];
  }
  return (validator.errors ?? []).slice(0, MOST_PROBLEMS).map((error) => describe(error, name));
}

function unlessTextFits(text: string, takesText: boolean): Json {
  return takesText ? text : nearestNumber(text);
}

function validatorFor(schema: Json, isExact: boolean): ValidateFunction | string {
  const key = JSON.stringify([schema, isExact]);
  const validator =
    validators.get(key) ??
    withinWork(COMPILE_WORK, () => compile(schema, isExact))?.result ??
    'it is too large, or its patterns repeat too much';
  // If it was the caller's own allowance that ran out, this throws, and the schema is not remembered as faulty.
  spend(0);
  if (validators.size >= MOST_CACHED && !validators.has(key)) validators.clear();
  validators.set(key, validator);
  return validator;
}

/** Each schema gets its own Ajv instance, so that one user's `$id` cannot collide with or resolve to another's. */
function compile(schema: Json, isExact: boolean): ValidateFunction | string {
  spend(WORK_PER_INSTANCE);
  if (typeof schema === 'boolean') return new Ajv(OPTIONS).compile(schema);
  if (!isJsonObject(schema)) return 'it is not an object';
  const { $schema: dialect, $async: _, ...rest } = schema;
  const older = typeof dialect === 'string' && dialect.includes('draft-0');
  const ajv = new (older ? Ajv : Ajv2020)({ ...OPTIONS, meta: false, validateSchema: false, passContext: isExact });
  if (isExact) useExactKeywords(ajv);
  useCountedKeywords(ajv);
  try {
    return ajv.compile(rest);
  } catch (error) {
    return error instanceof RangeError ? 'it is too large' : messageOf(error);
  }
}

function describe({ instancePath, keyword, params, message }: ErrorObject, name: string): string {
  const place = name + instancePath.replaceAll('/', '.');
  if (keyword === 'additionalProperties')
    return `${place} has the unknown field ${JSON.stringify(params.additionalProperty)}`;
  if (keyword === 'enum') return `${place} must be one of ${JSON.stringify(params.allowedValues)}`;
  return `${place} ${message ?? 'is not valid'}`;
}
