const PATIENCE_MS = 3000;

/** Clients of a server that is down tend to wait for it for ever, and nothing here is worth that. */
export async function within<Result>(work: Promise<Result>, who: string): Promise<Result> {
  const { promise: expired, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => reject(new Error(`${who} did not answer within ${PATIENCE_MS / 1000} seconds`)),
    PATIENCE_MS,
  );
  try {
    return await Promise.race([work, expired]);
  } finally {
    clearTimeout(timer);
  }
}
