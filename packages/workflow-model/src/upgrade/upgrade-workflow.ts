import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Site } from '../diagnostics/report.ts';
import { type ReadOptions, readDocument } from '../document/read-document.ts';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import { type Inspection, inspectWorkflow } from '../formats/inspect-workflow.ts';
import type { Plan } from '../plan/plan.ts';
import { isJsonObject, type Json } from '../values/json.ts';
import { keyById } from './lists-by-id.ts';
import { convertSections } from './sections/convert-sections.ts';
import { addVersion, renameTargetAgents, spellBooleans } from './spellings.ts';
import { applyEdits, type Rewrite, Syntax } from './syntax.ts';

/** Its position is in the text as it was. */
export interface Change extends Site {
  /** `not_carried` is a part of the old layout that has no place in the new one, and is now a comment. */
  readonly kind: 'changed' | 'not_carried';
  readonly message: string;
}

export interface Upgrade {
  readonly source: string;
  readonly changes: readonly Change[];
  /** Older spellings that stay, since they cannot be rewritten without changing what the workflow does. */
  readonly kept: readonly Omit<Change, 'kind'>[];
  /** What is wrong with `source`. Only the old layout is converted in spite of errors. */
  readonly errors: readonly Diagnostic[];
}

/** Each trial compiles the whole document. */
const MOST_TRIALS = 100;

/** Rewrites a document to the current schema, and keeps its comments. */
export function upgradeWorkflow(written: string | Uint8Array, options: ReadOptions = {}): Upgrade {
  const { source, errors, plan, inspection } = inspectWorkflow(written, options);
  if (plan && inspection) return { ...respell(source, inspection, options), errors };
  const { document } = readDocument(source, options);
  const converted = document && errors.some(({ code }) => code === 'old_layout') && convertSections(new Syntax(source));
  if (!converted) return { source, changes: [], kept: [], errors };
  const changes = converted.notes.map(({ at, ...note }) => ({ ...document.locate(at, 'key'), ...note }));
  const next = inspectWorkflow(converted.source, options);
  const last = next.plan && next.inspection ? respell(next.source, next.inspection, options) : undefined;
  const later = last?.changes.map((change) => ({ ...change, line: 1, column: 1 })) ?? [];
  const all = [...later, ...changes].toSorted((a, b) => a.line - b.line);
  return { source: last?.source ?? next.source, changes: all, kept: [], errors: next.errors };
}

function respell(source: string, { plan, document, trace }: Inspection, options: ReadOptions): Omit<Upgrade, 'errors'> {
  const syntax = new Syntax(source);
  const steps = plan.format === 'steps' && isJsonObject(document.value) ? document.value.steps : undefined;
  const wanted = [
    ...addVersion(syntax),
    ...(steps === undefined ? [] : ['agents', 'tools'].flatMap((key) => keyById(syntax, key))),
    ...renameTargetAgents(syntax, steps, ['steps']),
    ...spellBooleans(syntax, trace.booleans),
  ];
  const meaning = meaningOf(plan);
  const rewritten = (rewrites: readonly Rewrite[]) =>
    applyEdits(
      source,
      rewrites.flatMap(({ edits }) => edits ?? []),
    );
  let trials = 0;
  // A rewrite is kept only if the plan stays the same. For example, an anchor can share a `yes` between a boolean field
  // and a text field.
  const safeAmong = (rewrites: readonly Rewrite[], done: readonly Rewrite[]): readonly Rewrite[] => {
    if (rewrites.length === 0 || ++trials > MOST_TRIALS) return done;
    const after = compileWorkflow(rewritten([...done, ...rewrites]), options).plan;
    if (after && meaningOf(after) === meaning) return [...done, ...rewrites];
    if (rewrites.length === 1) return done;
    const half = rewrites.length >> 1;
    return safeAmong(rewrites.slice(half), safeAmong(rewrites.slice(0, half), done));
  };
  const made = new Set(
    safeAmong(
      wanted.filter(({ edits }) => edits !== null),
      [],
    ),
  );
  const placed = (rewrites: readonly Rewrite[]) =>
    rewrites.map(({ at, message }) => ({ ...document.locate(at, 'key'), message })).toSorted((a, b) => a.line - b.line);
  const why = 'Left as it is, since rewriting it could change what the workflow does. It still loads.';
  return {
    source: rewritten([...made]),
    changes: placed([...made]).map((change) => ({ ...change, kind: 'changed' })),
    kept: placed(wanted.filter((rewrite) => !made.has(rewrite))).map((site) => ({ ...site, message: why })),
  };
}

/**
 * A plan as text, without source positions, for comparing two plans. A job's `fault` is left out too, since it names a
 * position. Literal values are kept whole.
 */
function meaningOf(plan: Plan): string {
  return JSON.stringify(plan, (key, value: Json) => {
    if (key === 'fault') return true;
    if (!isJsonObject(value)) return value;
    if (value.kind === 'literal') return [JSON.stringify(value)];
    return typeof value.line === 'number' && typeof value.column === 'number' ? null : value;
  });
}
