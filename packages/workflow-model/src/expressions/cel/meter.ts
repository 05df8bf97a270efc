import { BelayError } from '../../belay-error.ts';

/** A unit is very roughly 0.1 µs. Changing this, or what an operation costs, changes how stored runs replay. */
export const MOST_EXPRESSION_WORK = 2_000_000;

/** Why an expression has no value. The evaluator adds the expression's text to the message. */
export class Fault extends Error {
  override readonly name = 'Fault';
}

/**
 * Counts the work of the expressions that share it, with no clock, so that a replay ends in the same way. Once the
 * allowance is used up every later count throws too, so `||` and `exists` cannot swallow the failure.
 */
export class Meter {
  used = 0;

  spend(units: number): void {
    this.used += units;
    if (this.used > MOST_EXPRESSION_WORK) {
      throw new Fault('it takes too much work. Use shorter lists, or spread the work over the rounds of a loop');
    }
  }

  /** For reading or copying this many characters. */
  spendOnText(length: number): void {
    this.spend(length >>> 4);
  }
}

/** What bounds one evaluation. */
export interface Bounds {
  readonly meter: Meter;
  /** The longest text, and the largest result, that it may build. */
  readonly maxSize: number;
}

/** Call this before building a text of that length. */
export function reserveText({ meter, maxSize }: Bounds, length: number): void {
  if (length > maxSize) throw new Fault(`a value grew past ${maxSize} bytes (limits.result_size)`);
  meter.spendOnText(length);
}

export function expressionError(source: string, cause: string): BelayError {
  const shown = source.trim().replace(/\s+/g, ' ');
  const quoted = JSON.stringify(shown.length > 120 ? `${shown.slice(0, 120)}...` : shown);
  return new BelayError(
    'expression_error',
    `The expression ${quoted} failed: ${cause}${cause.endsWith('?') ? '' : '.'}`,
  );
}
