import type { CallOutcome, Spending } from '@belay/engine';
import type { Model } from '../model-names.ts';

/** Is told of each request that a call makes to a model. */
export interface ModelMeter {
  /** Gives the call's outcome if a budget does not allow the request. A `free` request needs no price. */
  admit(model: Model, free?: boolean): Promise<CallOutcome | undefined>;
  /** Gives the function to call once, when the request has ended. It resolves when the budgets have been charged. */
  start(request: ModelRequestFacts): (reply: ModelReplyFacts) => Promise<void>;
}

/** Neither this nor `ModelReplyFacts` holds anything that was said. */
export interface ModelRequestFacts {
  readonly model: Model;
  readonly operation: 'chat' | 'moderation';
  readonly maxTokens?: number | undefined;
  readonly temperature?: number | undefined;
  readonly topP?: number | undefined;
  readonly wantsJson?: boolean;
}

export interface ModelReplyFacts {
  /** As the provider reported them. */
  readonly tokens?: TokenCounts | undefined;
  readonly finishReason?: string | undefined;
  /** With estimates in place of what the provider did not report. */
  readonly spent: Spending;
  /** The code or the kind of the failure, if it failed. */
  readonly failure?: string | undefined;
}

export interface TokenCounts {
  /** All of the input, with what was read from a cache or written to one. */
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}
