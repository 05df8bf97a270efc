import { BelayError, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { Database, type OnConnect } from './database.ts';
import { checkIdentity } from './identity.ts';
import { migrate } from './migrate.ts';
import { openPrisma } from './prisma.ts';
import { BacklogStore } from './stores/backlog-store.ts';
import { DeliveryStore } from './stores/delivery-store.ts';
import { GuideSessionStore } from './stores/guide-session-store.ts';
import { idempotencyStore } from './stores/idempotency-store.ts';
import { itemStore } from './stores/item-store.ts';
import { journalStore } from './stores/journal-store.ts';
import { keyStore } from './stores/key-store.ts';
import { NoticeStore } from './stores/notice-store.ts';
import { planStore } from './stores/plan-store.ts';
import { PoolStore } from './stores/pool-store.ts';
import { PushStore } from './stores/push-store.ts';
import { QuarantineStore } from './stores/quarantine-store.ts';
import { RetentionStore } from './stores/retention-store.ts';
import { runStore } from './stores/run-store.ts';
import { ScheduleStore } from './stores/schedule-store.ts';
import { signingStore } from './stores/signing-store.ts';
import { TaskStore } from './stores/task-store.ts';
import { workflowStore } from './stores/workflow-store.ts';

/** Connects, and applies pending migrations. */
export async function openStore(url: string, { losslessFailover = false } = {}) {
  const check = (client: pg.ClientBase) => checkIdentity(client, losslessFailover);
  const installationId = await setUp(url, check);
  const database = new Database(url, check);
  const prisma = openPrisma(url, check);
  return {
    /** The same in every process on this database. */
    installationId,
    journal: journalStore(database),
    runs: runStore(prisma, database),
    pools: new PoolStore(database),
    quarantine: new QuarantineStore(database),
    plans: planStore(prisma, database),
    items: itemStore(prisma, database),
    workflows: workflowStore(prisma, database),
    schedules: new ScheduleStore(database),
    keys: keyStore(prisma, database),
    idempotency: idempotencyStore(prisma, database),
    guideSessions: new GuideSessionStore(prisma, database),
    signing: signingStore(prisma, database),
    tasks: new TaskStore(prisma, database),
    push: new PushStore(prisma, database),
    notices: new NoticeStore(database),
    retention: new RetentionStore(database),
    deliveries: new DeliveryStore(database),
    backlog: new BacklogStore(database),
    /** Writes nothing, but fails where a write would: after a failover, a standby still answers reads. */
    async ping() {
      await database.query({ name: 'ping', text: 'UPDATE installation SET id = id WHERE false' }, []);
    },
    async close() {
      await Promise.all([database.close(), prisma.$disconnect()]);
    },
  };
}

export type PostgresStore = Awaited<ReturnType<typeof openStore>>;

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
