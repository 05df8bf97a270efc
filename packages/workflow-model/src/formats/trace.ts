import type { DocumentPath } from '../diagnostics/report.ts';
import type { CallTarget } from '../plan/blocks.ts';
import type { Expression } from '../plan/expression.ts';

/**
 * The tool that a call goes to. `named` is a guide's one-word name, which `resolveToolName` splits into a server and a
 * tool.
 */
export type ToolTarget =
  Extract<CallTarget, { kind: 'tool' | 'service' }> | { readonly kind: 'named'; readonly name: string };

export interface TracedCall {
  /** Null for a tool that the workflow defines for its agents. */
  readonly step: string | null;
  readonly target: ToolTarget;
  readonly arguments: Expression;
  /** Where the arguments are written. */
  readonly at: DocumentPath;
}

/** A reference into the result of a call. */
export interface TracedRead {
  readonly step: string;
  /** The text that holds it. */
  readonly at: DocumentPath;
  readonly written: readonly string[];
  /** For a read in an expression: where it is in the text. */
  readonly offset?: number | undefined;
  /** The calls whose result it may read. */
  readonly sources: readonly ToolTarget[];
  /** False if it may also read something else, and so cannot be shown to be wrong. */
  readonly isCertain: boolean;
  /** Within the result. */
  readonly path: readonly string[];
}

/** What a compiler notes beside the plan, in the same form for every format. No run needs it, so it is not stored. */
export interface Trace {
  readonly calls: TracedCall[];
  readonly reads: TracedRead[];
  /** The booleans that are spelt in another way, such as `yes`. */
  readonly booleans: { readonly at: DocumentPath; readonly value: boolean }[];
}

/**
 * The most steps that a reference is checked against. Few variables are set by more, and with no limit the check would
 * be quadratic.
 */
export const MOST_SOURCES = 32;
