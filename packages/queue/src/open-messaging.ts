import type { Logger } from '@belay/runtime';
import type { Messaging } from './messaging.ts';

export interface MessagingOptions {
  readonly databaseUrl: string;
  readonly redisUrl: string | undefined;
  readonly installationId: string;
  readonly logger: Logger;
}

/** Loads only the backend in use, which saves start-up time and memory. */
export async function openMessaging({
  databaseUrl,
  redisUrl,
  installationId,
  logger,
}: MessagingOptions): Promise<Messaging> {
  if (redisUrl === undefined)
    return (await import('./postgres-messaging.ts')).openPostgresMessaging(databaseUrl, logger);
  return (await import('./redis-messaging.ts')).openRedisMessaging(redisUrl, installationId, logger);
}
