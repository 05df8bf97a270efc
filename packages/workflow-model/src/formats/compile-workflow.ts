import { type Findings, Report } from '../diagnostics/report.ts';
import { resolveLimits } from '../document/limits.ts';
import { type ReadOptions, readInto } from '../document/read-document.ts';
import type { Plan } from '../plan/plan.ts';
import type { Checking } from '../shape/check-shape.ts';
import { reportTools, type ToolCatalog } from '../tools/check-tools.ts';
import type { Json } from '../values/json.ts';
import { detectFormat, GRAPH_HINT } from './detect-format.ts';
import { compileGraph } from './graph/compile.ts';

export interface CompileOptions extends ReadOptions {
  /** Makes unknown keys errors. */
  readonly strict?: boolean;
  /** Without it, servers, tools and their arguments are not checked. */
  readonly catalog?: ToolCatalog;
}

export interface Compilation extends Findings {
  /** Null when there are errors. */
  readonly plan: Plan | null;
  /** The decoded text, which positions refer to. */
  readonly source: string;
  /** The document as it was written, or null if it could not be read. */
  readonly definition: Json;
}

/** Any input gives a plan or errors, never an exception. */
export function compileWorkflow(source: string | Uint8Array, options: CompileOptions = {}): Compilation {
  const report = new Report(options.file);
  const rules = { limits: resolveLimits(options.limits), countedLists: ['nodes', 'steps'] };
  const { text, document } = readInto(report, source, rules);
  const plan = document && compileDocument({ document, report, unknownKeys: options.strict ? 'error' : 'warning' });
  if (plan && options.catalog) reportTools(report, plan, options.catalog);
  return { plan: report.failed ? null : plan, ...report.findings(), source: text, definition: document?.value ?? null };
}

/** After an error the plan is partial, and good only for finding more errors. */
function compileDocument(checking: Checking): Plan | null {
  const { document, report } = checking;
  const format = detectFormat(document.value);
  if (format === 'graph') return compileGraph(checking);
  if (typeof format !== 'string') {
    report.error(document.locate([]), format);
    return null;
  }
  const sign = format === 'steps' ? 'it has a "steps" list' : 'it has a "name" but no "nodes"';
  report.error(document.locate([]), {
    code: 'not_supported',
    message: `This document is in the ${format} format (${sign}). This version of Belay does not run that format.`,
    hint: GRAPH_HINT,
  });
  return null;
}
