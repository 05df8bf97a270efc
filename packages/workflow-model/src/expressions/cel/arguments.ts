import { type Exact, Fraction } from './arithmetic.ts';
import type { Bounds, Meter } from './meter.ts';
import { type Fields, isExact, isFields, isList, opened, type Value, wrongType } from './values.ts';

/** `x.f(y)` and `f(x, y)` are the same call, so a method's receiver is its first argument. */
export interface Definition {
  /** How it is usually written. `?` marks an argument that may be left out, and `...` any number of them. */
  readonly signature: string;
  readonly description: string;
  readonly run: (given: Arguments) => Value;
}

/** The arguments of one call. Each reader checks its argument's type, and counts the work of going through it. */
export class Arguments {
  readonly values: readonly Value[];
  readonly bounds: Bounds;
  readonly meter: Meter;
  readonly #name: string;

  constructor(name: string, values: readonly Value[], bounds: Bounds) {
    this.#name = name;
    this.values = values;
    this.bounds = bounds;
    this.meter = bounds.meter;
  }

  has(index: number): boolean {
    return index < this.values.length;
  }

  any(index: number): Value {
    return this.values[index] ?? null;
  }

  text(index: number): string {
    const value = this.any(index);
    if (typeof value !== 'string') throw this.refuse('text', value);
    this.meter.spendOnText(value.length);
    return value;
  }

  number(index: number): Exact {
    return this.needNumber(this.any(index));
  }

  needNumber(value: Value): Exact {
    if (!isExact(value))
      throw this.refuse(typeof value === 'string' ? 'a number (double() reads one from text)' : 'a number', value);
    return value;
  }

  whole(index: number, fallback?: number): number {
    const value = this.has(index) ? this.any(index) : (fallback ?? null);
    if (typeof value === 'number' && Number.isInteger(value)) return value;
    throw this.refuse(
      typeof value === 'number' || value instanceof Fraction ? 'a number with no fraction' : 'a number',
      value,
    );
  }

  list(index: number): readonly Value[] {
    const value = opened(this.any(index), this.meter);
    if (!isList(value)) throw this.refuse('a list', value);
    this.meter.spend(value.length >>> 2);
    return value;
  }

  fields(index: number): Fields {
    const value = opened(this.any(index), this.meter);
    if (!isFields(value)) throw this.refuse('an object', value);
    return value;
  }

  refuse(wanted: string, value: Value): Error {
    return wrongType(`${this.#name}()`, wanted, value);
  }
}

export function define(signature: string, description: string, run: Definition['run']): Definition {
  return { signature, description, run };
}
