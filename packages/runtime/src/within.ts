import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Settles as `work` does, or rejects after `ms` with an error that says that `who` did not answer. The work itself is
 * not stopped.
 */
export async function within<Result>(ms: number, work: Promise<Result>, who = 'It'): Promise<Result> {
  const { promise: expired, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`${who} did not answer within ${ms / 1000} seconds`)), ms);
  try {
    return await Promise.race([work, expired]);
  } finally {
    clearTimeout(timer);
  }
}

/** Gives undefined if the work takes longer. The work goes on, and the wait keeps no process alive. */
export function waitAtMost<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
