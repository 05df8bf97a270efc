import { type Entry, entriesOf, type Keyed } from '../file/test-case.ts';

/** A call or a work item, as a case may name it. */
export interface Visit {
  readonly path: string;
  /** The step's id, or `step.tool` for an agent's tool. */
  readonly name: string;
}

/**
 * Hands out a case's mocks or answers in order. An entry for a path is used in place of one for the step's name, and
 * does not use up any of that one's list.
 */
export class CaseEntries<Value> {
  readonly #keyed: Keyed<Value>;
  readonly #taken = new Map<Entry<Value>, number>();

  constructor(keyed: Keyed<Value>) {
    this.#keyed = keyed;
  }

  entryFor({ path, name }: Visit): Entry<Value> | undefined {
    return this.#keyed.byPath.get(path) ?? this.#keyed.byName.get(name);
  }

  take(visit: Visit): { key: string; value: Value } | undefined {
    const entry = this.entryFor(visit);
    if (!entry) return undefined;
    const taken = this.#taken.get(entry) ?? 0;
    const value = entry.values[entry.isList ? taken : 0];
    if (value === undefined) return undefined;
    this.#taken.set(entry, taken + 1);
    return { key: entry.key, value };
  }

  /** Whether `next` has a value of its own, rather than none or the one that `taken` was given. */
  hasAnother(taken: Visit, next: Visit): boolean {
    const entry = this.entryFor(next);
    if (!entry) return false;
    return entry.isList ? (this.#taken.get(entry) ?? 0) < entry.values.length : entry !== this.entryFor(taken);
  }

  leftOver(): { key: string; used: number; given: number }[] {
    return entriesOf(this.#keyed)
      .map((entry) => ({ key: entry.key, used: this.#taken.get(entry) ?? 0, given: entry.values.length }))
      .filter(({ used, given }) => used < given);
  }
}
