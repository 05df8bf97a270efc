// Belay prepares statements and sets parameters for a session. A pooler that gives each transaction any session would
// hand those to other programs, so it is looked for before anything is set.
import { within } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type pg from 'pg';

const ROUNDS = 5;
const SECOND_SESSION_MS = 10_000;

async function backendOf(client: pg.Client): Promise<number | undefined> {
  return (await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')).rows[0]?.pid;
}

/** Postgres tells a client its session's process id as it connects. A pooler makes one up. */
export async function isBehindPooler(client: pg.Client): Promise<boolean> {
  return !('processID' in client) || client.processID !== (await backendOf(client));
}

/** Throws unless two clients of the pooler each keep a session of their own. `second` is not yet connected. */
export async function requireSessionPooling(first: pg.Client, second: pg.Client): Promise<void> {
  const sample = async () => {
    await second.connect();
    const [ofFirst, ofSecond] = [new Set<unknown>(), new Set<unknown>()];
    for (let round = 0; round < ROUNDS; round++) {
      ofFirst.add(await backendOf(first)).add(await backendOf(first));
      ofSecond.add(await backendOf(second));
    }
    return ofFirst.size === 1 && ofSecond.size === 1 && new Set([...ofFirst, ...ofSecond]).size === 2;
  };
  const keepsSessions = await within(SECOND_SESSION_MS, sample(), 'the pooler, asked for a second session,').finally(
    () => void second.end(),
  );
  if (keepsSessions) return;
  throw new BelayError(
    'bad_settings',
    "DATABASE_URL leads to a pooler that shares sessions among its clients, as PgBouncer does in transaction mode. Belay needs sessions of its own, and has changed nothing. Connect to Postgres directly, or give Belay's database pool_mode=session.",
  );
}
