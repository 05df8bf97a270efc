import type { JsonObject } from '../values/json.ts';

export const REASONING_LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** What an agent passes through to its model. */
export type Sampling = {
  readonly temperature?: number;
  readonly top_p?: number;
  readonly reasoning?: (typeof REASONING_LEVELS)[number];
  /** More fields of the request, by the name or the type of a provider. */
  readonly provider_options?: Readonly<Record<string, JsonObject>>;
};
