import { type Findings, Report } from '../diagnostics/report.ts';
import { type DocumentLimits, resolveLimits } from '../document/limits.ts';
import { type ReadOptions, readInto } from '../document/read-document.ts';
import type { Plan } from '../plan/plan.ts';
import type { Checking } from '../shape/check-shape.ts';
import { reportTools, type ServiceBindings, type ToolCatalog } from '../tools/check-tools.ts';
import type { Json } from '../values/json.ts';
import { detectFormat, FORMATS_HINT } from './detect-format.ts';
import { compileGraph } from './graph/compile.ts';
import { compileSteps } from './steps/compile.ts';

export interface CompileOptions extends ReadOptions {
  /** Makes unknown keys errors. */
  readonly strict?: boolean;
  /** Without it, servers, tools and their arguments are not checked. */
  readonly catalog?: ToolCatalog;
  /** The services that the settings bind. They matter only with a catalog. */
  readonly services?: ServiceBindings;
}

export interface Compilation extends Findings {
  /** Null when there are errors. */
  readonly plan: Plan | null;
  /** What could be built despite the errors. It is good only for finding more. */
  readonly draft?: Plan;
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
  const unknownKeys = options.strict ? 'error' : 'warning';
  const plan = document && compileDocument({ document, report, unknownKeys }, rules.limits);
  if (plan && options.catalog) reportTools(report, plan, options.catalog, options.services);
  const built = report.failed ? { plan: null, ...(plan && { draft: plan }) } : { plan };
  return { ...built, ...report.findings(), source: text, definition: document?.value ?? null };
}

/** After an error the plan is partial, and good only for finding more errors. */
function compileDocument(checking: Checking, limits: DocumentLimits): Plan | null {
  const { document, report } = checking;
  const format = detectFormat(document.value);
  if (format === 'graph') return compileGraph(checking);
  if (format === 'steps') return compileSteps(checking, limits);
  if (typeof format !== 'string') {
    report.error(document.locate([]), format);
    return null;
  }
  report.error(document.locate([]), {
    code: 'not_supported',
    message:
      'This document is in the guide format (it has a "name" but no "nodes" and no "steps" list). This version of Belay does not run that format.',
    hint: FORMATS_HINT,
  });
  return null;
}
