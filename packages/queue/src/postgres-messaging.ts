import type { EventEmitter } from 'node:events';
import type { Logger } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import { createPostgresBackend, type PostgresConnectionOptions } from 'bullmq';
import { openWakeQueue } from './bull-wake-queue.ts';
import { LocalBus } from './local-bus.ts';
import type { Messaging } from './messaging.ts';

export async function openPostgresMessaging(databaseUrl: string, logger: Logger): Promise<Messaging> {
  const connection = {
    connectionString: databaseUrl,
    application_name: 'belay-queue',
    connectionTimeoutMillis: 5000,
    // Without a listener, a connection's error would end the process. It can be ignored here, because the connection's
    // query fails too.
    onConnect: (client: EventEmitter) => void client.on('error', () => undefined),
  };
  const queue = await openWakeQueue<PostgresConnectionOptions>(
    {
      factory: createPostgresBackend,
      producer: { ...connection, max: 2, migrate: true },
      consumer: { ...connection, max: 6 },
    },
    logger,
  ).catch((error) => {
    throw new BelayError('database_unavailable', `Cannot set up the queue in the database: ${messageOf(error)}`, {
      cause: error,
    });
  });
  return { queue, bus: new LocalBus(logger), close: () => queue.close() };
}
