import { setTimeout as sleep } from 'node:timers/promises';
import { isOutage } from '@belay/runtime';

/** Tries until the database is back, or until the process gives up. The attempt must be safe to repeat. */
export async function throughOutages<Result>(attempt: () => Promise<Result>, givenUp: AbortSignal): Promise<Result> {
  for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, 1000)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isOutage(error) || givenUp.aborted) throw error;
      await sleep(delayMs);
    }
  }
}
