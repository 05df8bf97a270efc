import { z } from 'zod';
import type { DocumentPath, Report } from '../diagnostics/report.ts';
import type { Document } from '../document/document.ts';
import type { Trace } from '../formats/trace.ts';
import { isJsonList, isJsonObject, type Json, ownField } from '../values/json.ts';
import { coerce } from './coerce.ts';
import { explainIssue, explainUnknownKey } from './explain-issue.ts';
import { refuseIdleSafeguard, refuseLostSafeguard } from './safeguards.ts';

/** A document being checked, and where its problems go. */
export interface Checking {
  readonly document: Document;
  readonly report: Report;
  readonly unknownKeys: 'error' | 'warning' | 'ignore';
  /** See `ReadOptions`. */
  readonly isSaved?: boolean | undefined;
  readonly predatesExpressions?: boolean | undefined;
  readonly trace?: Trace | undefined;
  /** Collects what expressions read that a run is given only if its plan asks for it. */
  readonly reads?: Set<'run'>;
}

/** Fixing one value can uncover a problem inside it, so parsing is repeated. No schema is deeper than this. */
const MOST_PASSES = 12;

/**
 * Checks the value at a path against a schema, and reports every problem with its position. Schemas describe the normal
 * form, with `z.strictObject` for mappings. If a schema refuses a value whose meaning is clear, such as `yes` for true,
 * the value is coerced and parsed again. A bad optional key is reported and then left out. So getting a result does not
 * mean that there were no errors: it lets the caller go on and find the rest.
 */
export function checkShape<T>(
  checking: Checking,
  schema: z.ZodType<T>,
  value: Json,
  at: DocumentPath = [],
): T | undefined {
  const first = schema.safeParse(value, PARSING);
  if (first.success) return first.data;
  const repair = new Repair(checking, value, at);
  let { issues } = first.error;
  for (let pass = 1; repair.mend(issues, pass < MOST_PASSES); pass++) {
    const next = schema.safeParse(repair.draft.value, PARSING);
    if (next.success) return next.data;
    issues = next.error.issues;
  }
  return undefined;
}

/**
 * Zod's issue for an unknown key does not list the known keys, which a suggestion needs. This puts them in its message.
 */
const PARSING: z.core.ParseContext<z.core.$ZodIssue> = {
  error: ({ code, inst }) =>
    code === 'unrecognized_keys' && inst instanceof z.ZodObject ? Object.keys(inst.shape).join(' ') : undefined,
};

/** Where a value has the type of just one of a union's forms, its problems are those of that form. */
function insideUnion(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const [form, other] = issue.errors.filter((found) =>
    found.every(({ path, code }) => path.length > 0 || code === 'unrecognized_keys'),
  );
  // A gate is a flag or a mapping. Anything else is taken for a flag, so that `yes` is still read as true.
  const asFlag = issue.path.at(-1) === 'requires_approval' ? issue.errors[0]?.[0] : undefined;
  if (!form && asFlag) return [{ ...asFlag, path: issue.path }];
  if (!form || other) return [issue];
  return form.flatMap((inner) => insideUnion({ ...inner, path: [...issue.path, ...inner.path] }));
}

class Repair {
  readonly draft: Draft;
  readonly #checking: Checking;
  readonly #at: DocumentPath;
  readonly #reported = new Set<string>();

  constructor(checking: Checking, value: Json, at: DocumentPath) {
    this.draft = new Draft(value);
    this.#checking = checking;
    this.#at = at;
  }

  /** Whether the draft changed, and is worth parsing again. */
  mend(issues: readonly z.core.$ZodIssue[], mayCoerce: boolean): boolean {
    const seen = new Set<string>();
    let changed = false;
    for (const issue of issues.flatMap(insideUnion)) {
      if (this.#checking.report.isFull()) return false;
      const path = issue.path.filter((segment) => typeof segment !== 'symbol');
      const id = JSON.stringify(path);
      if (issue.code === 'unrecognized_keys') {
        for (const key of issue.keys) this.#dropUnknown(path, key, issue.message);
        changed = true;
      } else if (!seen.has(id) && !this.#reported.has(id)) {
        seen.add(id);
        changed = (mayCoerce && this.#coerce(issue, path)) || this.#refuse(issue, path, id) || changed;
      }
    }
    return changed && mayCoerce;
  }

  #coerce(issue: z.core.$ZodIssue, path: DocumentPath): boolean {
    const value = this.draft.get(path);
    if (value === undefined) return false;
    const meant = coerce(issue, value, this.#checking.document.spelling([...this.#at, ...path]));
    const isEmptyKey = (value === null || value === '') && typeof path.at(-1) === 'string';
    if (meant === undefined && !isEmptyKey) return false;
    if (typeof meant === 'boolean') this.#checking.trace?.booleans.push({ at: [...this.#at, ...path], value: meant });
    this.draft.set(path, meant);
    return true;
  }

  #refuse(issue: z.core.$ZodIssue, path: DocumentPath, id: string): boolean {
    const { document, report } = this.#checking;
    const whole = [...this.#at, ...path];
    const value = this.draft.get(path);
    report.error(document.locate(whole), explainIssue(issue, whole, value));
    this.#reported.add(id);
    if (value === undefined || typeof path.at(-1) !== 'string') return false;
    this.draft.set(path, undefined);
    return true;
  }

  #dropUnknown(path: DocumentPath, key: string, knownKeys: string): void {
    const { document, report, unknownKeys, isSaved } = this.#checking;
    const whole = [...this.#at, ...path, key];
    const known = knownKeys.split(' ');
    const refusal =
      unknownKeys === 'warning' && (refuseLostSafeguard(key, known) ?? (!isSaved && refuseIdleSafeguard(key, known)));
    if (refusal) {
      report.error(document.locate(whole, 'key'), refusal);
    } else if (whole.at(-2) === 'requires_approval' && !isSaved) {
      // Without the key, the gate would ask for less than its author meant.
      report.error(document.locate(whole, 'key'), explainUnknownKey(key, known));
    } else if (unknownKeys !== 'ignore' && !report.isFull(unknownKeys)) {
      report.add(unknownKeys, document.locate(whole, 'key'), explainUnknownKey(key, known));
    }
    this.draft.set([...path, key], undefined);
  }
}

/**
 * A value that is being coerced to fit a schema. It copies each part that it changes, because the original must stay as
 * written, and YAML aliases share its parts.
 */
class Draft {
  value: Json;
  readonly #copies = new Set<object>();

  constructor(value: Json) {
    this.value = value;
  }

  get(path: DocumentPath): Json | undefined {
    return path.reduce<Json | undefined>(childOf, this.value);
  }

  /** Undefined removes a key. */
  set(path: DocumentPath, value: Json | undefined): void {
    this.value = this.#replace(this.value, path, value) ?? null;
  }

  #replace(holder: Json | undefined, [head, ...rest]: DocumentPath, value: Json | undefined): Json | undefined {
    if (head === undefined) return value;
    if (typeof holder !== 'object' || holder === null) return holder;
    const copy = this.#copies.has(holder) ? holder : isJsonList(holder) ? [...holder] : { ...holder };
    this.#copies.add(copy);
    const child = this.#replace(childOf(holder, head), rest, value);
    if (child === undefined) Reflect.deleteProperty(copy, head);
    else Object.defineProperty(copy, head, { value: child, enumerable: true, writable: true, configurable: true });
    return copy;
  }
}

function childOf(holder: Json | undefined, segment: string | number): Json | undefined {
  if (isJsonList(holder)) return holder[Number(segment)];
  return isJsonObject(holder) ? ownField(holder, String(segment)) : undefined;
}
