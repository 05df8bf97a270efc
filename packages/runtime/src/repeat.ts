import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@belay/workflow-model';
import { isOutage } from './outage.ts';
import type { Logger } from './ports/telemetry.ts';

export interface Repetition {
  /** Waits for the round in progress. */
  stop(): Promise<void>;
}

/** Does a round of background work again and again. A round that gives true has left more to do at once. */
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
