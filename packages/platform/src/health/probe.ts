const PATIENCE_MS = 2000;

/**
 * For asking a server that may hang. Each caller waits two seconds at most, and one question is in flight however
 * many ask, so probes cannot use up the database's connections.
 */
export function probe<Answer>(ask: () => Promise<Answer>): () => Promise<Answer> {
  let asking: Promise<Answer> | undefined;
  return () => {
    asking ??= ask().finally(() => {
      asking = undefined;
    });
    const { promise: silence, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(new Error(`No answer within ${PATIENCE_MS / 1000} seconds.`)), PATIENCE_MS);
    return Promise.race([asking, silence]).finally(() => clearTimeout(timer));
  };
}
