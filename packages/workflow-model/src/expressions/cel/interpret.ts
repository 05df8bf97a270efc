import { quote } from '../../diagnostics/wording.ts';
import type { Json } from '../../values/json.ts';
import { Arguments } from './arguments.ts';
import { sortBy } from './functions.ts';
import { type Bounds, expressionError, Fault, Meter, reserveText } from './meter.ts';
import { compare, operate } from './operators.ts';
import { type Access, type Comprehension, parseExpression, type Term } from './parse.ts';
import { MILLISECOND, Timestamp } from './time.ts';
import {
  describe,
  fieldOf,
  isFields,
  isList,
  keyOf,
  keysOf,
  missing,
  Optional,
  objectOf,
  opened,
  toJson,
  type Value,
  wrongType,
} from './values.ts';

export interface EvaluateOptions {
  /** What `now` stands for, in milliseconds since 1970. Without it there is no such name. */
  readonly now?: number;
  /** The longest text and the largest result, in bytes. Default: 16 MiB. */
  readonly maxSize?: number;
  /** Expressions that share a meter share one allowance of work. */
  readonly meter?: Meter | undefined;
  /** The fields of `input` that are null if it lacks them. */
  readonly optionalInputs?: readonly string[] | undefined;
  /** Other fields that are null if they are absent, each as `name.field`. */
  readonly optionalFields?: readonly string[] | undefined;
  /** The result must be true or false. */
  readonly isCondition?: boolean | undefined;
}

export const DEFAULT_MAX_SIZE = 16 * 1024 * 1024;
/** Making and catching an error is slow. */
const WORK_PER_FAULT = 300;

/** The value of an expression. Any failure is a `BelayError` with the code `expression_error`. */
export function interpret(source: string, lookUp: (name: string) => Json | undefined, options: EvaluateOptions): Json {
  const { term, problems } = parseExpression(source);
  if (!term) throw expressionError(source, problems[0]?.message.replace(/^T/, 't').replace(/\.$/, '') ?? '');
  const evaluation = new Evaluation(lookUp, options);
  try {
    // This pays for parsing, whether or not the cache had the expression.
    evaluation.meter.spend(20 + source.length);
    const value = evaluation.valueOf(term);
    if (options.isCondition && typeof value !== 'boolean') {
      throw new Fault(`a condition must give true or false, and this gave ${describe(value)}`);
    }
    return toJson(value, evaluation);
  } catch (error) {
    throw error instanceof Fault ? expressionError(source, error.message) : error;
  }
}

class Evaluation implements Bounds {
  readonly meter: Meter;
  readonly maxSize: number;
  readonly #lookUp: (name: string) => Json | undefined;
  readonly #options: EvaluateOptions;
  readonly #names = new Map<string, Value>();
  readonly #locals: Value[] = [];

  constructor(lookUp: (name: string) => Json | undefined, options: EvaluateOptions) {
    this.meter = options.meter ?? new Meter();
    this.maxSize = options.maxSize ?? DEFAULT_MAX_SIZE;
    this.#lookUp = lookUp;
    this.#options = options;
  }

  valueOf(term: Term): Value {
    this.meter.spend(1);
    switch (term.kind) {
      case 'value':
        return term.value;
      case 'name':
        return this.#named(term.name);
      case 'local':
        return this.#locals[term.slot] ?? null;
      case 'access':
        return this.#access(term, false);
      case 'has':
        return this.#has(term.access);
      case 'list':
        return term.items.map((item) => this.valueOf(item));
      case 'object':
        return this.#object(term.fields);
      case 'not':
        return !this.#test(term.operand, '"!"');
      case 'negate':
        return operate('*', this.valueOf(term.operand), -1, this);
      case 'logic':
        return this.#decide(term.operands, term.operator === '||', (side) => this.#test(side, `"${term.operator}"`));
      case 'binary':
        return operate(term.operator, this.valueOf(term.left), this.valueOf(term.right), this);
      case 'choice':
        return this.valueOf(this.#test(term.test, '"?"') ? term.ifTrue : term.ifFalse);
      case 'call':
        return this.#call(term);
      case 'bind':
        this.#locals[term.slot] = this.valueOf(term.value);
        return this.valueOf(term.body);
      case 'comprehension':
        return this.#comprehend(term);
    }
  }

  #named(name: string): Value {
    const known = this.#names.get(name);
    if (known !== undefined) return known;
    const { now } = this.#options;
    const value =
      name === 'now' && now !== undefined ? new Timestamp(BigInt(Math.floor(now)) * MILLISECOND) : this.#lookUp(name);
    if (value === undefined) throw new Fault(`there is no name ${quote(name)}`);
    this.#names.set(name, value);
    return value;
  }

  #access({ holder: holderTerm, key: keyTerm, isOptional, written }: Access, isTest: boolean): Value {
    const outer = this.valueOf(holderTerm);
    const mayBeMissing = isTest || isOptional || outer instanceof Optional;
    const holder = opened(outer instanceof Optional ? (outer.value ?? null) : outer, this.meter);
    const given = this.valueOf(keyTerm);
    const key = typeof given === 'string' ? given : keyOf(given, this);
    this.meter.spendOnText(key.length);
    const item = isList(holder) && typeof given === 'number' ? holder[given] : undefined;
    const value = isFields(holder) ? fieldOf(holder, key) : item;
    if (mayBeMissing) return new Optional(value);
    if (value !== undefined) return value;
    if (holderTerm.kind === 'name') {
      const { optionalInputs, optionalFields } = this.#options;
      if (holderTerm.name === 'input' && optionalInputs?.includes(key)) return null;
      if (optionalFields?.includes(`${holderTerm.name}.${key}`)) return null;
    }
    throw missing(written, holder, key, this.meter);
  }

  #has(access: Access): boolean {
    const found = this.#access(access, true);
    return found instanceof Optional && found.value !== undefined;
  }

  #object(fields: readonly (readonly [Term, Term])[]): Value {
    this.meter.spend(2 * fields.length);
    const entries = fields.map(([key, value]) => [keyOf(this.valueOf(key), this), this.valueOf(value)] as const);
    const object = objectOf(entries, this.meter);
    if (Object.keys(object).length < entries.length) throw new Fault('an object is given the same key twice');
    return object;
  }

  #call({ name, run, given }: Extract<Term, { kind: 'call' }>): Value {
    this.meter.spend(2);
    const result = run(
      new Arguments(
        name,
        given.map((term) => this.valueOf(term)),
        this,
      ),
    );
    if (typeof result === 'string') reserveText(this, result.length);
    return result;
  }

  #test(term: Term, subject: string): boolean {
    const value = this.valueOf(term);
    if (typeof value !== 'boolean') throw wrongType(subject, 'true or false', value);
    return value;
  }

  /** As in CEL, an item whose test gives the deciding answer settles the matter, even if another's test failed. */
  #decide<Item>(items: readonly Item[], deciding: boolean, test: (item: Item) => boolean): boolean {
    let failure: Fault | undefined;
    for (const item of items) {
      try {
        if (test(item) === deciding) return deciding;
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        this.meter.spend(WORK_PER_FAULT);
        failure ??= error;
      }
    }
    if (failure) throw failure;
    return !deciding;
  }

  #comprehend({ name, over, slot, filter, body }: Comprehension): Value {
    const subject = `${name}()`;
    const source = opened(this.valueOf(over), this.meter);
    const items = isFields(source) ? keysOf(source, this.meter) : source;
    if (!isList(items)) throw wrongType(subject, 'a list or an object', items);
    const passes = (item: Value, test = body) => {
      this.#locals[slot] = item;
      return this.#test(test, subject);
    };
    const valueFor = (item: Value) => {
      this.#locals[slot] = item;
      return this.valueOf(body);
    };
    switch (name) {
      case 'all':
      case 'exists':
        return this.#decide(items, name === 'exists', passes);
      case 'exists_one':
        return items.filter((item) => passes(item)).length === 1;
      case 'filter':
        return items.filter((item) => passes(item));
      case 'map':
        return (filter ? items.filter((item) => passes(item, filter)) : items).map(valueFor);
      case 'sortBy': {
        const keyed = items.map((item) => ({ item, key: valueFor(item) }));
        return sortBy(keyed, (a, b) => {
          this.meter.spend(2);
          return compare(a.key, b.key, this.meter);
        }).map(({ item }) => item);
      }
    }
  }
}
