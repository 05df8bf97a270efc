import type { Document } from '../document/document.ts';
import type { Plan } from '../plan/plan.ts';
import { type Compilation, type CompileOptions, compileTracing } from './compile-workflow.ts';
import type { Trace } from './trace.ts';

/** A plan with its document, for the checks that must say where in it a result is read. */
export interface Inspection {
  readonly file?: string | undefined;
  /** A draft, if the document has errors. */
  readonly plan: Plan;
  readonly document: Document;
  readonly trace: Trace;
}

/** Compiles as `compileWorkflow` does. The inspection is null if not even a draft could be built. */
export function inspectWorkflow(
  source: string | Uint8Array,
  options: CompileOptions = {},
): Compilation & { readonly inspection: Inspection | null } {
  const trace: Trace = { calls: [], reads: [], booleans: [] };
  const { compiled, document } = compileTracing(source, options, trace);
  const plan = compiled.plan ?? compiled.draft;
  if (!plan || !document) return { ...compiled, inspection: null };
  // Remove duplicates. The compiler can visit one reference twice: once for a condition, and once for what a judgement
  // is shown.
  const reads = [...new Map(trace.reads.map((read) => [JSON.stringify([read.at, read.written]), read])).values()];
  return { ...compiled, inspection: { file: options.file, plan, document, trace: { ...trace, reads } } };
}
