import type { Ajv } from 'ajv';
import { readPath } from '../expressions/read-path.ts';
import { canonicalJson, isJsonList, type Json, jsonEquals } from '../values/json.ts';
import { compareNumbers, isMultipleOf, isNumeric, type Numeric } from '../values/numbers.ts';
import { weigh } from '../values/weigh.ts';
import { spend } from '../values/work.ts';
import { BOUNDS } from './long-numbers.ts';

/** What a validator with these keywords takes as `this`. */
export interface Original {
  /** The original value, before its long numbers were replaced by the nearest doubles. */
  readonly value: Json;
}

type Bound = readonly [wanted: string, holds: (value: Numeric, limit: Numeric) => boolean];

const BOUND_TESTS: Readonly<Record<(typeof BOUNDS)[number], Bound>> = {
  minimum: ['>=', (value, limit) => compare(value, limit) >= 0],
  maximum: ['<=', (value, limit) => compare(value, limit) <= 0],
  exclusiveMinimum: ['>', (value, limit) => compare(value, limit) > 0],
  exclusiveMaximum: ['<', (value, limit) => compare(value, limit) < 0],
  multipleOf: ['multiple of', isMultipleOf],
};

/**
 * Ajv knows only doubles, so it is shown the nearest one in place of each long number. This replaces the keywords
 * that look at a number's value with ones that look at the original.
 */
export function useExactKeywords(ajv: Pick<Ajv, 'addKeyword' | 'removeKeyword'>): void {
  function replace(keyword: string, type: 'number' | undefined, fault: (value: Json, given: Json) => string | false) {
    ajv.removeKeyword(keyword);
    ajv.addKeyword({
      keyword,
      ...(type && { type }),
      compile(given: Json) {
        spend(1500);
        const work = 5 + weigh(given) / 16;
        function validate(this: Original, shown: Json, place?: { instancePath: string }): boolean {
          // Under `propertyNames`, what is checked is a key and not what is at the path.
          const value = typeof shown === 'string' ? shown : valueAt(this.value, place?.instancePath ?? '');
          spend(work + (typeof value === 'object' ? weigh(value) : 0));
          const message = fault(value, given);
          Object.assign(validate, { errors: message ? [{ keyword: 'exact', message, params: {} }] : [] });
          return !message;
        }
        return validate;
      },
    });
  }

  for (const keyword of BOUNDS) {
    const [wanted, holds] = BOUND_TESTS[keyword];
    replace(
      keyword,
      'number',
      (value, limit) => isNumeric(value) && isNumeric(limit) && !holds(value, limit) && `must be ${wanted} ${limit}`,
    );
  }
  replace('const', undefined, (value, only) => !isSame(value, only) && 'must be equal to constant');
  replace('enum', undefined, (value, all) => {
    const isListed = isJsonList(all) && all.some((one) => isSame(value, one));
    return !isListed && `must be one of ${JSON.stringify(all)}`;
  });
  replace('uniqueItems', undefined, (value, isAsked) => {
    const hasRepeats = isAsked === true && isJsonList(value) && new Set(value.map(canonicalJson)).size < value.length;
    return hasRepeats && 'must NOT have duplicate items';
  });
}

/**
 * A server's tool list is parsed into doubles, so a large number in its schemas may have been rounded, and can be
 * compared only approximately.
 */
function isRounded(limit: Json): limit is number {
  return typeof limit === 'number' && Math.abs(limit) > Number.MAX_SAFE_INTEGER;
}

function compare(value: Numeric, limit: Numeric): number {
  return compareNumbers(isRounded(limit) ? Number(value) : value, limit);
}

function isSame(value: Json, wanted: Json): boolean {
  return isRounded(wanted) && isNumeric(value) ? compare(value, wanted) === 0 : jsonEquals(value, wanted);
}

function valueAt(whole: Json, pointer: string): Json {
  const path = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const result = readPath(whole, path.slice(1));
  return result.found ? result.value : null;
}
