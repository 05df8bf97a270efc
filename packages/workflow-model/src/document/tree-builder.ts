import { BelayError } from '../belay-error.ts';
import { formatPath, type Problem, type Report, type Site } from '../diagnostics/report.ts';
import { quote } from '../diagnostics/wording.ts';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';
import { isNumeric, readNumber } from '../values/numbers.ts';
import { spend } from '../values/work.ts';
import { type DocumentLimits, tooDeep, tooManyNodes, tooManyValues } from './limits.ts';
import type { Lines } from './lines.ts';

/** About what it takes to read one value and compile it. */
export const WORK_PER_VALUE = 100;

/** A value, and where it and its parts were written. */
export interface Tree {
  readonly value: Json;
  readonly offset: number;
  readonly keyOffset: number;
  readonly items?: readonly Tree[];
  readonly fields?: ReadonlyMap<string, Tree>;
  /** How a number or boolean was spelled, which a text field needs: version 1.10 is not version 1.1. */
  readonly written?: string;
}

interface Key {
  readonly name: string;
  readonly offset: number;
  readonly merges: boolean;
}

interface OpenList {
  readonly value: Json[];
  readonly items: Tree[];
  readonly offset: number;
  readonly most: number;
}

interface OpenMapping {
  readonly value: Record<string, Json>;
  readonly fields: Map<string, Tree>;
  readonly offset: number;
  key?: Key;
  merged?: Tree[];
}

export interface TreeRules {
  readonly limits: DocumentLimits;
  /** The top-level lists that `limits.nodes` bounds. */
  readonly countedLists: readonly string[];
}

/** Turns the events of either parser into a tree, so that JSON and YAML obey the same rules. */
export class TreeBuilder {
  root: Tree | undefined;
  readonly rules: TreeRules;
  readonly #lines: Lines;
  readonly #report: Report;
  readonly #open: (OpenList | OpenMapping)[] = [];
  #values = 0;

  constructor(rules: TreeRules, lines: Lines, report: Report) {
    this.rules = rules;
    this.#lines = lines;
    this.#report = report;
  }

  get depth(): number {
    return this.#open.length;
  }

  get expectsKey(): boolean {
    const top = this.#open.at(-1);
    return top !== undefined && 'fields' in top && top.key === undefined;
  }

  openList(offset: number): void {
    const counted = this.depth === 1 && this.rules.countedLists.includes(this.#key()?.name ?? '');
    this.#push({ value: [], items: [], offset, most: counted ? this.rules.limits.nodes : Number.POSITIVE_INFINITY });
  }

  openMapping(offset: number): void {
    this.#push({ value: {}, fields: new Map(), offset });
  }

  key(name: string, offset: number, merges = false): void {
    const top = this.#open.at(-1);
    if (top === undefined || 'items' in top) return;
    top.key = { name, offset, merges };
    const first = top.fields.get(name);
    if (first === undefined) return;
    const { line } = this.#lines.positionOf(first.keyOffset);
    this.fault(offset, {
      code: 'duplicate_key',
      message: `Duplicate key ${quote(name)}: it is already on line ${line}.`,
      hint: 'Remove one of the two, or rename it.',
    });
  }

  scalar(given: Json, offset: number, written?: string): Tree {
    this.#count(offset);
    const value = typeof given === 'number' && written !== undefined ? this.#readNumber(given, offset, written) : given;
    return this.#attach({ value, offset, keyOffset: this.#key()?.offset ?? offset, written });
  }

  /** Adds a finished tree again, for a YAML alias. The value is shared, not copied. */
  repeat(tree: Tree, offset: number): void {
    this.#count(offset);
    this.#attach({ ...tree, offset, keyOffset: this.#key()?.offset ?? offset });
  }

  close(): Tree | undefined {
    const top = this.#open.pop();
    if (top === undefined) return undefined;
    const { value, offset } = top;
    const keyOffset = this.#key()?.offset ?? offset;
    if ('items' in top) return this.#attach({ value, offset, keyOffset, items: top.items });
    // A mapping's own keys win over merged ones, and an earlier merge over a later one.
    for (const source of top.merged ?? []) {
      for (const [name, tree] of source.fields ?? []) if (!top.fields.has(name)) setField(top, name, tree);
    }
    return this.#attach({ value, offset, keyOffset, fields: top.fields });
  }

  /** Records an error after which reading can go on. */
  fault(offset: number, problem: Problem): void {
    if (this.#report.isFull()) this.stop(offset, problem);
    this.#report.error(this.#site(offset), problem);
  }

  /** Records an error and unwinds the parser. */
  stop(offset: number, problem: Problem): never {
    this.#report.error(this.#site(offset), problem);
    throw new BelayError(problem.code, problem.message);
  }

  #count(offset: number): void {
    spend(WORK_PER_VALUE);
    if (++this.#values > this.rules.limits.values) this.stop(offset, tooManyValues(this.rules.limits));
  }

  #push(open: OpenList | OpenMapping): void {
    this.#count(open.offset);
    if (this.depth >= this.rules.limits.nesting) this.stop(open.offset, tooDeep(this.rules.limits));
    this.#open.push(open);
  }

  #attach(tree: Tree): Tree {
    const top = this.#open.at(-1);
    if (top === undefined) {
      this.root = tree;
    } else if ('items' in top) {
      if (top.items.length >= top.most) this.stop(tree.offset, tooManyNodes(this.rules.limits));
      top.items.push(tree);
      top.value.push(tree.value);
    } else if (top.key !== undefined) {
      if (top.key.merges) this.#merge(top, tree);
      else setField(top, top.key.name, tree);
      top.key = undefined;
    }
    return tree;
  }

  #merge(into: OpenMapping, tree: Tree): void {
    for (const source of isJsonList(tree.value) ? (tree.items ?? []) : [tree]) {
      if (isJsonObject(source.value)) (into.merged ??= []).push(source);
      else this.fault(source.offset, { code: 'bad_merge', message: '"<<" merges only mappings.', hint: MERGE_HINT });
    }
  }

  #readNumber(value: number, offset: number, written: string): Json {
    if (isNumeric(written)) return readNumber(written);
    // Only YAML's own forms remain: hexadecimal and octal integers, .inf and .nan.
    if (/\d/.test(written)) return Number.isSafeInteger(value) ? value : written;
    const hint = 'Put it in quotes to keep it as text.';
    this.fault(offset, { code: 'bad_number', message: 'This number is not finite, so JSON cannot hold it.', hint });
    return value;
  }

  #key(): Key | undefined {
    const top = this.#open.at(-1);
    return top !== undefined && 'fields' in top ? top.key : undefined;
  }

  #site(offset: number): Site {
    const path = this.#open.flatMap<string | number>((open) =>
      'items' in open ? open.items.length : (open.key?.name ?? []),
    );
    return { ...this.#lines.positionOf(offset), path: formatPath(path) };
  }
}

const MERGE_HINT = 'Write "<<: *name", where "&name" marks a mapping.';

function setField({ value, fields }: OpenMapping, name: string, tree: Tree): void {
  fields.set(name, tree);
  // Assigning to `__proto__` would replace the prototype instead of adding a field.
  if (name !== '__proto__') value[name] = tree.value;
  else Object.defineProperty(value, name, { value: tree.value, enumerable: true, writable: true, configurable: true });
}
