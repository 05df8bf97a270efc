import type { Stores } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { Database } from './database.ts';
import { migrate } from './migrate.ts';
import { openPrisma } from './prisma.ts';
import { keyQueries } from './queries/api-keys.ts';
import { guideSessionQueries } from './queries/guide-sessions.ts';
import { idempotencyQueries } from './queries/idempotency-keys.ts';
import { planQueries } from './queries/plans.ts';
import { pushQueries } from './queries/push-configs.ts';
import { runQueries } from './queries/runs.ts';
import { signingQueries } from './queries/signing.ts';
import { taskQueries } from './queries/tasks.ts';
import { itemQueries } from './queries/work-items.ts';
import { workflowQueries } from './queries/workflows.ts';
import { deliveryStore } from './sql/deliveries.ts';
import { journalStore } from './sql/journal-store.ts';
import { noticeStore } from './sql/notices.ts';
import { poolStore } from './sql/pools/pool-store.ts';
import { readBacklog } from './sql/read-backlog.ts';
import { retentionStore } from './sql/retention/retention-store.ts';
import { scheduleStore } from './sql/schedules.ts';

export interface PostgresStore extends Stores {
  /** The same in every process on this database. */
  readonly installationId: string;
  /** Writes nothing, but fails where a write would: after a failover, a standby still answers reads. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** Connects, and applies pending migrations. */
export async function openStore(url: string): Promise<PostgresStore> {
  const installationId = await setUp(url);
  const database = new Database(url);
  const prisma = openPrisma(url);
  return {
    installationId,
    journal: journalStore(database),
    runs: runQueries(prisma, database),
    pools: poolStore(database),
    plans: planQueries(prisma, database),
    items: itemQueries(prisma, database),
    workflows: workflowQueries(prisma, database),
    schedules: scheduleStore(database),
    keys: keyQueries(prisma, database),
    idempotency: idempotencyQueries(prisma, database),
    guideSessions: guideSessionQueries(prisma),
    signing: signingQueries(prisma, database),
    tasks: taskQueries(prisma, database),
    push: pushQueries(prisma, database),
    notices: noticeStore(database),
    retention: retentionStore(database),
    deliveries: deliveryStore(database),
    backlog: { read: () => readBacklog(database) },
    async ping() {
      await database.query({ name: 'ping', text: 'UPDATE installation SET id = id WHERE false' }, []);
    },
    async close() {
      await Promise.all([database.close(), prisma.$disconnect()]);
    },
  };
}

async function setUp(url: string): Promise<string> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000 });
  client.on('error', () => undefined);
  try {
    await client.connect();
    const encoding = (await client.query<{ server_encoding: string }>('SHOW server_encoding')).rows[0]?.server_encoding;
    if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII')
      throw new Error(`its encoding is ${encoding}, and Belay needs UTF8`);
    await migrate(client);
    const [installation] = (await client.query<{ id: string }>('SELECT id FROM installation')).rows;
    if (!installation) throw new Error('the table "installation" has lost its row');
    return installation.id;
  } catch (error) {
    if (error instanceof BelayError) throw error;
    const place = `${client.host}:${client.port}/${client.database}`;
    const message = `Cannot use the database at ${place}: ${messageOf(error)}. Check DATABASE_URL, and that Postgres is running.`;
    throw new BelayError('database_unavailable', message, { cause: error });
  } finally {
    await client.end();
  }
}
