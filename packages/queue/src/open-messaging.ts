import type { Logger } from '@belay/runtime';
import type { Messaging, QueueDatabase } from './messaging.ts';

export interface MessagingOptions {
  /** For the queue, if there is no Redis. */
  readonly database: QueueDatabase;
  readonly redisUrl: string | undefined;
  readonly installationId: string;
  readonly logger: Logger;
}

/** Loads only the backend in use, which saves start-up time and memory. */
export async function openMessaging({
  database,
  redisUrl,
  installationId,
  logger,
}: MessagingOptions): Promise<Messaging> {
  if (redisUrl === undefined) return (await import('./postgres-messaging.ts')).openPostgresMessaging(database, logger);
  return (await import('./redis-messaging.ts')).openRedisMessaging(redisUrl, installationId, logger);
}
