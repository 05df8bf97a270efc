import { isNetworkFault, type Logger } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { Connections, type OnConnect } from './connections.ts';
import { Database } from './database.ts';
import { checkHealth } from './health.ts';
import { checkIdentity } from './identity.ts';
import { migrate } from './migrate.ts';
import { isOutageReport } from './outages.ts';
import { openPrisma } from './prisma.ts';
import { AnswerLinkStore } from './stores/answer-link-store.ts';
import { auditStore } from './stores/audit-store.ts';
import { BacklogStore } from './stores/backlog-store.ts';
import { connectionStore } from './stores/connection-store.ts';
import { consentStore } from './stores/consent-store.ts';
import { CredentialStore } from './stores/credential-store.ts';
import { DeliveryStore } from './stores/delivery-store.ts';
import { eventStore } from './stores/event-store.ts';
import { GuideSessionStore } from './stores/guide-session-store.ts';
import { idempotencyStore } from './stores/idempotency-store.ts';
import { itemStore } from './stores/item-store.ts';
import { journalStore } from './stores/journal-store.ts';
import { keyStore } from './stores/key-store.ts';
import { MessageStore } from './stores/message-store.ts';
import { NoticeStore } from './stores/notice-store.ts';
import { oauthStore } from './stores/oauth-store.ts';
import { planStore } from './stores/plan-store.ts';
import { PoolStore } from './stores/pool-store.ts';
import { PushStore } from './stores/push-store.ts';
import { QuarantineStore } from './stores/quarantine-store.ts';
import { RetentionStore } from './stores/retention-store.ts';
import { runStore } from './stores/run-store.ts';
import { ScheduleStore } from './stores/schedule-store.ts';
import { signingStore } from './stores/signing-store.ts';
import { TaskStore } from './stores/task-store.ts';
import { ToolCallStore } from './stores/tool-call-store.ts';
import { workflowStore } from './stores/workflow-store.ts';

interface StoreOptions {
  readonly losslessFailover?: boolean;
  readonly logger?: Logger;
}

/**
 * Connects, and applies pending migrations. It rejects with `database_unavailable` if waiting may help, and otherwise
 * with `bad_settings`.
 */
export async function openStore(url: string, { losslessFailover = false, logger }: StoreOptions = {}) {
  const check = (client: pg.ClientBase) => checkIdentity(client, losslessFailover);
  const connections = new Connections(url, logger);
  const installationId = await setUp(connections, check);
  const leases = new Database(connections, 'leases', check);
  const work = new Database(connections, 'work', check);
  const database = new Database(connections, 'requests', check);
  const prisma = openPrisma(connections, check);
  return {
    /** The same in every process on this database. */
    installationId,
    journal: journalStore(leases, work, database),
    runs: runStore(prisma, database),
    pools: new PoolStore(leases, work),
    callerConnections: connectionStore(work),
    oauth: oauthStore(work),
    quarantine: new QuarantineStore(database),
    plans: planStore(prisma, database),
    items: itemStore(prisma, database),
    events: eventStore(database),
    workflows: workflowStore(prisma, database),
    schedules: new ScheduleStore(database),
    keys: keyStore(prisma, database),
    audit: auditStore(database),
    idempotency: idempotencyStore(prisma, database),
    guideSessions: new GuideSessionStore(prisma, database),
    toolCalls: new ToolCallStore(database),
    signing: signingStore(prisma, database),
    tasks: new TaskStore(prisma, database),
    push: new PushStore(prisma, database),
    notices: new NoticeStore(database),
    messages: new MessageStore(database),
    consents: consentStore(database),
    answerLinks: new AnswerLinkStore(database),
    retention: new RetentionStore(database),
    credentials: new CredentialStore(database),
    deliveries: new DeliveryStore(database),
    backlog: new BacklogStore(database),
    /** For a process that will hold leases. */
    reserveConnections: () => leases.reserve(),
    /** For a queue that keeps its jobs in this database. */
    queueDatabase: { schema: connections.schema ?? 'public', openPool: connections.pool.bind(connections) },
    ping: () => checkHealth(connections, work),
    async close() {
      await prisma.$disconnect();
      await connections.close();
    },
  };
}

export type PostgresStore = Awaited<ReturnType<typeof openStore>>;

async function setUp(connections: Connections, check: OnConnect): Promise<string> {
  try {
    return await connections.withFirst(async (client) => {
      const encoding = (await client.query<{ server_encoding: string }>('SHOW server_encoding')).rows[0]
        ?.server_encoding;
      if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII')
        throw new Error(`its encoding is ${encoding}, and Belay needs UTF8`);
      await migrate(client);
      await check(client);
      const [installation] = (await client.query<{ id: string }>('SELECT id FROM installation')).rows;
      if (!installation) throw new Error('the table "installation" has lost its row');
      return installation.id;
    });
  } catch (error) {
    if (error instanceof BelayError) throw error;
    const { code, advice } = judge(error);
    const reason = messageOf(error)
      .replace(/^SASL: .*client password must be.*/, 'it wants a password, and none is given')
      .replace(/; if the root CA .*/, '');
    throw new BelayError(code, `Cannot use the database at ${connections.place}: ${reason}. ${advice}`, {
      cause: error,
    });
  }
}

/** A wrong password or database, or a connection limit of the role or the database, stays so however long one waits. */
function judge(error: unknown): { code: string; advice: string } {
  const mayPass = { code: 'database_unavailable', advice: 'Check DATABASE_URL, and that Postgres is running.' };
  const refused = (advice: string) => ({ code: 'bad_settings', advice });
  if (!(error instanceof pg.DatabaseError)) {
    const isBreak =
      isNetworkFault(error) || /^(Connection terminated|timeout expired)|did not answer/.test(messageOf(error));
    const isAboutTls = /SSL|TLS|cert/i.test(messageOf(error));
    return isBreak ? mayPass : refused(`Check ${isAboutTls ? 'sslmode and sslrootcert in ' : ''}DATABASE_URL.`);
  }
  if (error.message.startsWith('too many connections for'))
    return refused("Raise its CONNECTION LIMIT, best to 24 for each of Belay's processes.");
  if (error.code === '42P07' || error.code === '42710')
    return refused('Something else has that name. Give Belay a schema of its own, with ?schema=belay in DATABASE_URL.');
  if (/unsupported startup parameter|SSL required/.test(error.message))
    return refused('Check the parameters of DATABASE_URL. A pooler takes no options=, so name a schema with ?schema=.');
  if (/^(28|3D|42)/.test(error.code ?? '') || /authentication failed|no such (user|database)/.test(error.message))
    return refused('Check the user, the password and the database in DATABASE_URL, and what that user may do.');
  return isOutageReport(error) ? mayPass : refused('Check DATABASE_URL.');
}
