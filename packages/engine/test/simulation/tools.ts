import type { CallOptions } from '@belay/workflow-model';
import type { CallPolicy } from '../../src/events.ts';

export interface Tool {
  readonly step?: CallOptions;
  readonly policy?: CallPolicy;
  /** The truth that the engine is judged by. It is stated here, not worked out by the engine's own rule. */
  readonly repeatable?: true;
  readonly gated?: true;
}

/** The tools that generated plans call: one for each way in which a call becomes repeatable, or needs approval. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  unannotated: {},
  unsafeBySettings: { policy: { repeatable: false, annotatedSafe: true }, step: { repeatable: true } },
  unsafeByStep: { policy: { annotatedSafe: true }, step: { repeatable: false } },
  safeBySettings: { policy: { repeatable: true }, repeatable: true },
  safeByAnnotation: { policy: { annotatedSafe: true }, repeatable: true },
  gatedByStep: { step: { requiresApproval: true }, gated: true },
  gatedBySettings: { policy: { requiresApproval: true }, gated: true },
  gatedAndSafe: { policy: { requiresApproval: true }, step: { repeatable: true }, repeatable: true, gated: true },
};
