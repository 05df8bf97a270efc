import { z } from 'zod';
import { type DocumentPath, type Problem, Report, type Site } from '../../diagnostics/report.ts';
import { kindOf, quote } from '../../diagnostics/wording.ts';
import { asText } from '../../expressions/evaluate.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import { asList } from '../../shape/forgive.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

/** A line of a guide makes many blocks of its plan, so the limits on a document's size are not enough. */
const MOST = { 'list entries': 10_000, steps: 2000, references: 5000 };

/** Reads a guide's parts. What only strict validation refuses is a warning in light validation. */
export class PartReader {
  readonly checking: Checking;
  /** Each such problem so far, in a sentence that says where it is. */
  readonly faults: string[] = [];
  readonly #counts = new Map<string, number>();

  constructor(checking: Checking) {
    this.checking = checking;
  }

  fault(at: DocumentPath, problem: Problem): void {
    this.#fault(this.checking.document.locate(at), problem);
  }

  /** Counts one more of a kind. Past its limit, that is an error. */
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
      if (found.code === 'unknown_key') this.checking.report.error(found, problem);
      else this.#fault(found, problem);
    }
    for (const found of warnings) this.checking.report.warn(found, { ...found, hint: found.hint ?? undefined });
    return result;
  }

  /** A guide in which one of these is not a mapping has no sound structure. */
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

/** A safeguard whose value cannot be read counts as set, so that no slip lifts it. */
export function withSafeguards<T extends { dangerous?: boolean | undefined; requires_approval?: boolean | undefined }>(
  read: T,
  written: JsonObject,
): T {
  const unread = (['dangerous', 'requires_approval'] as const).filter(
    (key) => read[key] === undefined && !isEmpty(written[key]),
  );
  return { ...read, ...Object.fromEntries(unread.map((key) => [key, true])) };
}
