import type { Logger } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { Metrics } from '../metrics/metrics.ts';
import type { Tracer } from '../tracing/open-tracer.ts';

/** Where all that a process notices goes. */
export interface Instruments {
  readonly settings: Settings;
  readonly logger: Logger;
  /** Lines for each step are not even put together unless they will be written. */
  readonly isVerbose: boolean;
  /** Null in a process that does not listen, since nobody could read them. */
  readonly metrics: Metrics | null;
  readonly tracer: Tracer | null;
}
