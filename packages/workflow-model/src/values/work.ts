// A count of the work done by the few operations whose cost does not follow from the size of a text: aliases, schemas
// and patterns. It uses no clock, so the same input always gives the same result. A unit is very roughly 0.1 µs.

import { BelayError } from '../belay-error.ts';

let left = Number.POSITIVE_INFINITY;

/** Counts work that is about to be done. Inside `withinWork`, it throws once the allowance is used up. */
export function spend(units: number): void {
  left -= units;
  if (left < 0) throw new BelayError('too_costly', 'This takes too much work.');
}

/**
 * Gives the task's result, or undefined if it needs more than `units`. That holds even if the task catches what `spend`
 * throws. Calls may nest, and the work of an inner one counts for the outer one too.
 */
export function withinWork<Result>(units: number, task: () => Result): { result: Result } | undefined {
  const outer = left;
  const allowed = Math.min(units, outer);
  left = allowed;
  try {
    const result = task();
    return left < 0 ? undefined : { result };
  } catch (error) {
    if (left < 0) return undefined;
    throw error;
  } finally {
    left = Number.isFinite(outer) ? outer - (allowed - left) : outer;
  }
}
