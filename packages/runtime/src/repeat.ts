import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@belay/workflow-model';
import { isOutage } from './outage.ts';
import type { Logger } from './ports/telemetry.ts';

export interface Repetition {
  /** Waits for the round in progress. */
  stop(): Promise<void>;
}

/**
 * Runs `round` in a loop, pausing for `everyMs` between rounds. A round that gives true has more work, and the next
 * starts at once. Errors are logged.
 */
export function repeat(
  what: string,
  everyMs: number,
  logger: Logger,
  round: (signal: AbortSignal) => Promise<boolean>,
): Repetition {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = async () => {
    while (!signal.aborted) {
      const hasMore = await round(signal).catch((error: unknown) => {
        logger[isOutage(error) ? 'debug' : 'error']({ reason: messageOf(error) }, `${what} failed, and is tried again`);
        return false;
      });
      if (!hasMore) await sleep(everyMs, undefined, { signal }).catch(() => undefined);
    }
  };
  const done = loop();
  return {
    stop() {
      stopping.abort();
      return done;
    },
  };
}
