import { z } from 'zod';
import { type DocumentPath, type Problem, Report, type Site } from '../../diagnostics/report.ts';
import { kindOf, quote } from '../../diagnostics/wording.ts';
import { asText } from '../../expressions/evaluate.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import { asList } from '../../shape/coerce.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

/** One line of a guide compiles to many blocks, so a guide needs these limits as well as those on a document's size. */
const MOST = { 'list entries': 10_000, steps: 2000, references: 5000 };

/** Reads a guide's parts. What only strict validation refuses is a warning in light validation. */
export class PartReader {
  readonly checking: Checking;
  /** The problems so far that only strict validation refuses, each as a sentence that says where it is. */
  readonly faults: string[] = [];
  readonly #counts = new Map<string, number>();

  constructor(checking: Checking) {
    this.checking = checking;
  }

  /** `offset` is a place in the text at `at`. */
  fault(at: DocumentPath, problem: Problem, offset?: number): void {
    this.#fault(this.checking.document.locateInText(at, offset), problem);
  }

  /** Counts one more entry, step or reference, and reports an error when that passes its limit. */
  admits(kind: keyof typeof MOST, at: DocumentPath): boolean {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    if (count === MOST[kind] + 1) {
      const message = `The guide has more than ${MOST[kind]} ${kind}.`;
      this.checking.report.error(this.checking.document.locate(at), {
        code: 'limit_exceeded',
        message,
        hint: 'Split it.',
      });
    }
    return count <= MOST[kind];
  }

  /** A bad optional key is left out of the result. */
  read<T>(schema: z.ZodType<T>, value: Json | undefined, at: DocumentPath): T | undefined {
    if (value === undefined) return undefined;
    const report = new Report();
    const result = checkShape({ ...this.checking, report }, schema, value, at);
    const { errors, warnings } = report.findings();
    for (const found of errors) {
      const problem = { ...found, hint: found.hint ?? undefined };
      // Outside strict validation, an unknown key is an error only if it looks like a safeguard.
      // So is a bad value inside a gate, which would otherwise ask for less than its author meant.
      const weakensGate = !this.checking.isSaved && found.path.includes('requires_approval.');
      if (found.code === 'unknown_key' || weakensGate) this.checking.report.error(found, problem);
      else this.#fault(found, problem);
    }
    for (const found of warnings) this.checking.report.warn(found, { ...found, hint: found.hint ?? undefined });
    return result;
  }

  /** Reads a part that must be a mapping, or empty. Anything else is an error even in light validation. */
  mapping(value: Json | undefined, at: DocumentPath, what: string): JsonObject {
    if (isJsonObject(value)) return value;
    if (isEmpty(value)) return {};
    const message = `${what} must be a mapping of keys to values, but is ${kindOf(value ?? null)}.`;
    this.checking.report.error(this.checking.document.locate(at), { code: 'bad_value', message });
    return {};
  }

  /** Reads each mapping of a list. */
  entries<T>(
    value: Json | undefined,
    at: DocumentPath,
    read: (written: JsonObject, at: DocumentPath) => T,
  ): readonly T[] {
    return asList(value).flatMap((item, index) => {
      if (this.checking.report.isFull() || !this.admits('list entries', at)) return [];
      const path = [...at, index];
      return [read(this.mapping(item, path, `Item ${index + 1} of ${quote(String(at.at(-1)))}`), path)];
    });
  }

  /** An item that is not text is kept as text, since `- Note: be careful` is a mapping to YAML. */
  texts(value: Json | undefined, at: DocumentPath): string[] {
    return asList(value).flatMap((item, index) => {
      if (item === null || !this.admits('list entries', at)) return [];
      const read = this.read(z.string(), item, [...at, index]);
      if (read !== undefined || !isJsonObject(item)) return [read ?? asText(item)];
      return Object.entries(item).map(([key, said]) => `${key}: ${asText(said)}`);
    });
  }

  /** Reports the keys that the schema lists as required, and the mapping lacks. */
  require(schema: z.ZodType, written: JsonObject, at: DocumentPath): void {
    for (const key of z.array(z.string()).parse(schema.meta()?.required)) {
      if (!isEmpty(written[key])) continue;
      const message = `${quote(key)} is required, but is missing or empty.`;
      this.fault([...at, key], { code: 'missing_key', message, hint: 'Add it here.' });
    }
  }

  requireToolOrAction({ tool, action }: JsonObject, at: DocumentPath): void {
    if (isEmpty(tool) !== isEmpty(action)) return;
    const has = isEmpty(tool) ? 'neither "tool" nor "action"' : 'both "tool" and "action"';
    this.fault(at, { code: 'tool_or_action', message: `The step has ${has}.`, hint: 'Give it exactly one of them.' });
  }

  #fault(site: Site, problem: Problem): void {
    const { report, unknownKeys } = this.checking;
    report.add(unknownKeys === 'error' ? 'error' : 'warning', site, problem);
    this.faults.push(`Line ${site.line}: ${problem.message}`);
  }
}

export function isEmpty(value: Json | undefined): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

/**
 * If `dangerous` or `requires_approval` has a value that cannot be read, it counts as true, so that a typo never turns
 * it off.
 */
export function withSafeguards<T extends { dangerous?: boolean | undefined; requires_approval?: unknown }>(
  read: T,
  written: JsonObject,
): T {
  const unread = (['dangerous', 'requires_approval'] as const).filter(
    (key) => read[key] === undefined && !isEmpty(written[key]),
  );
  return { ...read, ...Object.fromEntries(unread.map((key) => [key, true])) };
}
