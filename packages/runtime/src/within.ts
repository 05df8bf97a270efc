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
