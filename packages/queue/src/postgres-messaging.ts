import type { Logger } from '@belay/runtime';
import { BelayError, errorCode, messageOf } from '@belay/workflow-model';
import { createPostgresBackend, DEFAULT_SCHEMA, type PostgresConnectionOptions, runMigrations } from 'bullmq';
import type { ClientBase, Pool } from 'pg';
import { openWakeQueue } from './bull-wake-queue.ts';
import { LocalBus } from './local-bus.ts';
import type { Messaging, OpenPool } from './messaging.ts';

const NOT_ALLOWED = '42501';

/** Rejects with `database_unavailable` if waiting may help, and otherwise with `bad_settings`. */
export async function openPostgresMessaging(openPool: OpenPool, logger: Logger): Promise<Messaging> {
  const producer = openPool('producer', useQueueSchema);
  try {
    await migrate(producer);
    const queue = await openWakeQueue<PostgresConnectionOptions>(
      {
        factory: createPostgresBackend,
        producer,
        consumer: () => openPool('consumer', useQueueSchema),
        waitSeconds: 5,
      },
      logger,
    );
    return { queue, bus: new LocalBus(logger), close: () => queue.close() };
  } catch (error) {
    void producer.end();
    const isFinal = errorCode(error) === NOT_ALLOWED || (error instanceof Error && /Version/.test(error.name));
    const message = `Cannot set up the queue in the database: ${messageOf(error)}`;
    throw new BelayError(isFinal ? 'bad_settings' : 'database_unavailable', message, { cause: error });
  }
}

/** BullMQ's statements name no schema. */
async function useQueueSchema(client: ClientBase): Promise<void> {
  await client.query(`SET search_path = ${DEFAULT_SCHEMA}`);
}

async function migrate(pool: Pool): Promise<void> {
  const client = await pool.connect();
  await runMigrations(client, DEFAULT_SCHEMA).finally(() => client.release());
}
