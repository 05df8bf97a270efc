import type { Stores } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { Database, type OnConnect } from './database.ts';
import { checkIdentity } from './identity.ts';
import { migrate } from './migrate.ts';
import { openPrisma } from './prisma.ts';
import { readBacklog } from './sql/read-backlog.ts';
import { deliveryStore } from './stores/delivery-store.ts';
import { guideSessionStore } from './stores/guide-session-store.ts';
import { idempotencyStore } from './stores/idempotency-store.ts';
import { itemStore } from './stores/item-store.ts';
import { journalStore } from './stores/journal-store.ts';
import { keyStore } from './stores/key-store.ts';
import { noticeStore } from './stores/notice-store.ts';
import { planStore } from './stores/plan-store.ts';
import { poolStore } from './stores/pool-store.ts';
import { pushStore } from './stores/push-store.ts';
import { quarantineStore } from './stores/quarantine-store.ts';
import { retentionStore } from './stores/retention-store.ts';
import { runStore } from './stores/run-store.ts';
import { scheduleStore } from './stores/schedule-store.ts';
import { signingStore } from './stores/signing-store.ts';
import { taskStore } from './stores/task-store.ts';
import { workflowStore } from './stores/workflow-store.ts';

export interface PostgresStore extends Stores {
  /** The same in every process on this database. */
  readonly installationId: string;
  /** Writes nothing, but fails where a write would: after a failover, a standby still answers reads. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** Connects, and applies pending migrations. */
export async function openStore(url: string, { losslessFailover = false } = {}): Promise<PostgresStore> {
  const check = (client: pg.ClientBase) => checkIdentity(client, losslessFailover);
  const installationId = await setUp(url, check);
  const database = new Database(url, check);
  const prisma = openPrisma(url, check);
  return {
    installationId,
    journal: journalStore(database),
    runs: runStore(prisma, database),
    pools: poolStore(database),
    quarantine: quarantineStore(database),
    plans: planStore(prisma, database),
    items: itemStore(prisma, database),
    workflows: workflowStore(prisma, database),
    schedules: scheduleStore(database),
    keys: keyStore(prisma, database),
    idempotency: idempotencyStore(prisma, database),
    guideSessions: guideSessionStore(prisma),
    signing: signingStore(prisma, database),
    tasks: taskStore(prisma, database),
    push: pushStore(prisma, database),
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

async function setUp(url: string, check: OnConnect): Promise<string> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000 });
  client.on('error', () => undefined);
  try {
    await client.connect();
    const encoding = (await client.query<{ server_encoding: string }>('SHOW server_encoding')).rows[0]?.server_encoding;
    if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII')
      throw new Error(`its encoding is ${encoding}, and Belay needs UTF8`);
    await migrate(client);
    await check(client);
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
