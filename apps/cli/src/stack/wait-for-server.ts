import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { refuseIfStopping, stopRequested, stopSignal } from './stop-signal.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;
const REMIND_MS = 30_000;
const PASSING = new Set(['database_unavailable', 'redis_unavailable']);

/**
 * Tries `open` until Postgres or Redis is there, and says what it is waiting for. An error that waiting cannot mend is
 * thrown at once, and any error after `mostMs`. A request to stop ends the wait, even in the middle of a try.
 */
export async function waitForServer<Opened>(
  open: () => Promise<Opened>,
  logger: Logger,
  mostMs: number,
): Promise<Opened> {
  const startedAt = performance.now();
  let told: { message: string; at: number } | undefined;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    try {
      const done = await Promise.race([open().then((opened) => ({ opened })), stopRequested().then(() => undefined)]);
      if (done && told) logger.info({}, 'Connected, so the start goes on');
      if (done) return done.opened;
    } catch (error) {
      const now = performance.now();
      if (!(error instanceof BelayError && PASSING.has(error.code)) || now - startedAt > mostMs) throw error;
      if (error.message !== told?.message || now - told.at > REMIND_MS) {
        told = { message: error.message, at: now };
        logger.warn({}, `${error.message} Belay is waiting for it, and tries again every few seconds.`);
      }
    }
    await sleep(pauseMs, undefined, { signal: stopSignal() }).catch(() => undefined);
    refuseIfStopping();
  }
}
