import { type Findings, Report } from '../diagnostics/report.ts';
import type { Document } from '../document/document.ts';
import { type DocumentLimits, resolveLimits } from '../document/limits.ts';
import { type ReadOptions, readInto } from '../document/read-document.ts';
import type { Plan } from '../plan/plan.ts';
import type { Checking } from '../shape/check-shape.ts';
import type { ToolCatalog } from '../tools/catalog.ts';
import { reportTools } from '../tools/check-tools.ts';
import type { ServiceBindings } from '../tools/tool-uses.ts';
import type { Json } from '../values/json.ts';
import { detectFormat } from './detect-format.ts';
import { compileGraph } from './graph/compile.ts';
import { compileGuide } from './guide/compile.ts';
import { withRunKeys } from './run-keys.ts';
import { compileSteps } from './steps/compile.ts';
import type { Trace } from './trace.ts';
import { withTriggers } from './triggers.ts';

export interface CompileOptions extends ReadOptions {
  /** Makes errors of unknown keys, and of a guide's wrong types, missing keys and unknown tools. */
  readonly strict?: boolean;
  /** Without it, servers, tools and their arguments are not checked. */
  readonly catalog?: ToolCatalog;
  /** The services that the settings bind. They matter only with a catalog. */
  readonly services?: ServiceBindings;
}

export interface Compilation extends Findings {
  /** Null when there are errors. */
  readonly plan: Plan | null;
  /**
   * The partial plan that could be built despite the errors. It must not be run, and is only for finding more errors.
   */
  readonly draft?: Plan;
  /** The decoded text, which positions refer to. */
  readonly source: string;
  /** The document as it was written, or null if it could not be read. */
  readonly definition: Json;
}

/** Any input gives a plan or errors, never an exception. */
export function compileWorkflow(source: string | Uint8Array, options: CompileOptions = {}): Compilation {
  return compileTracing(source, options).compiled;
}

export function compileTracing(
  source: string | Uint8Array,
  options: CompileOptions,
  trace?: Trace,
): { compiled: Compilation; document: Document | null } {
  const report = new Report(options.file);
  const rules = { limits: resolveLimits(options.limits), countedLists: ['nodes', 'steps'] };
  const { text, document } = readInto(report, source, rules);
  const unknownKeys = options.strict ? 'error' : 'warning';
  const { isSaved, predatesExpressions } = options;
  const checking: Checking | null = document && {
    document,
    report,
    unknownKeys,
    trace,
    isSaved,
    predatesExpressions,
    reads: new Set(),
  };
  const bare = checking && compileDocument(checking, rules.limits);
  const needs = checking?.reads?.has('run') && ({ readsRun: true } as const);
  const plan = bare && withRunKeys(checking, withTriggers(checking, { ...bare, ...needs, longNumbers: true }));
  if (plan && options.catalog) reportTools(report, plan, options.catalog, options.services, options.strict);
  const built = report.failed ? { plan: null, ...(plan && { draft: plan }) } : { plan };
  return { compiled: { ...built, ...report.findings(), source: text, definition: document?.value ?? null }, document };
}

/** After an error the plan is partial, and good only for finding more errors. */
function compileDocument(checking: Checking, limits: DocumentLimits): Plan | null {
  const { document, report } = checking;
  const format = detectFormat(document.value);
  if (format === 'graph') return compileGraph(checking);
  if (format === 'steps') return compileSteps(checking, limits);
  if (format === 'guide') return compileGuide(checking);
  report.error(document.locate([]), format);
  return null;
}
