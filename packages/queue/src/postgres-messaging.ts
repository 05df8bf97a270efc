import type { Logger } from '@belay/runtime';
import { BelayError, errorCode, messageOf } from '@belay/workflow-model';
import {
  type BackendFactory,
  DEFAULT_SCHEMA,
  type IQueueBackend,
  PostgresConnection,
  type PostgresConnectionOptions,
  PostgresQueueBackend,
  runMigrations,
} from 'bullmq';
import pg from 'pg';
import { openWakeQueue } from './bull-wake-queue.ts';
import { LocalBus } from './local-bus.ts';
import type { Messaging, QueueDatabase } from './messaging.ts';

/** For a pool that it is given, BullMQ would look for its tables under its default schema. Belay has set them up already. */
class MigratedConnection extends PostgresConnection {
  override async waitUntilReady(): Promise<void> {}
}

const factory: BackendFactory<IQueueBackend, PostgresConnectionOptions> = (name, options) =>
  new PostgresQueueBackend(new MigratedConnection(options.connection), name, options, true);

/** Rejects with `database_unavailable` if waiting may help, and otherwise with `bad_settings`. */
export async function openPostgresMessaging(database: QueueDatabase, logger: Logger): Promise<Messaging> {
  // An installation with a schema of its own keeps everything there. Its role may have no right to any other.
  const schema = database.schema === 'public' ? DEFAULT_SCHEMA : database.schema;
  const openPool = (name: 'producer' | 'consumer') =>
    database.openPool(name, async (client) => {
      await client.query(`SET search_path = ${pg.escapeIdentifier(schema)}`);
    });
  const producer = openPool('producer');
  try {
    await migrate(producer, schema === database.schema);
    const backend = { factory, producer, consumer: () => openPool('consumer'), waitSeconds: 5 };
    const queue = await openWakeQueue<PostgresConnectionOptions>(backend, logger);
    return { queue, bus: new LocalBus(logger), close: () => queue.close() };
  } catch (error) {
    void producer.end();
    const isFinal = errorCode(error)?.startsWith('42') || (error instanceof Error && error.name.includes('Version'));
    const advice = isFinal
      ? ' Give Belay a schema of its own, with ?schema=belay in DATABASE_URL, or set REDIS_URL.'
      : '';
    const message = `Cannot set up the queue in the schema "${schema}": ${messageOf(error)}.${advice}`;
    throw new BelayError(isFinal ? 'bad_settings' : 'database_unavailable', message, { cause: error });
  }
}

/**
 * BullMQ's migration begins by creating its schema "if not exists", which Postgres refuses to a role that may not create
 * schemas, even if it exists. So in Belay's own schema, the statements that create and enter BullMQ's are left out.
 */
async function migrate(pool: pg.Pool, staysInSchema: boolean): Promise<void> {
  const client = await pool.connect();
  const query = (text: string, values?: unknown[]) =>
    client.query(staysInSchema && /^(CREATE SCHEMA|SET LOCAL search_path)/.test(text) ? 'SELECT' : text, values);
  await runMigrations({ query }, DEFAULT_SCHEMA).finally(() => client.release());
}
