import { randomUUID } from 'node:crypto';
import type { RunKey } from '@belay/runtime';
import { createDatabase } from '@belay/testkit';
import pg from 'pg';
import { afterAll } from 'vitest';
import { openStore } from '../../src/open-store.ts';

export type TestStore = Awaited<ReturnType<typeof openTestStore>>;

/** A store on a new database, with plain SQL beside it to look at what was written. */
export async function openTestStore(serverUrl?: string) {
  const database = await createDatabase(serverUrl);
  const store = await openStore(database.url);
  const pool = new pg.Pool({ connectionString: database.url });
  pool.on('error', () => undefined);
  const sql = async (text: string, ...values: unknown[]) => (await pool.query(text, values)).rows;

  async function createRun({ planHash = 'none', input = '{}', namespace = 'default', ...more } = {}): Promise<RunKey> {
    const run = { runId: randomUUID(), namespace };
    await store.runs.create({
      ...run,
      workflowId: 'test',
      revision: null,
      planHash,
      job: null,
      input,
      startedBy: 'test',
      ...more,
    });
    return run;
  }

  const row = async ({ runId }: RunKey) => (await sql('SELECT * FROM runs WHERE id = $1', runId))[0];
  const rowsIn = (table: string, { runId }: RunKey) =>
    sql(`SELECT * FROM ${table} WHERE run_id = $1 ORDER BY ${table === 'work_items' ? 'number' : 'seq'}`, runId);

  return {
    url: database.url,
    store,
    journal: store.journal,
    pool,
    sql,
    createRun,
    row,
    rowsIn,
    async leaseRun() {
      const [lease] = await store.journal.claim([await createRun()], 60_000);
      return lease!;
    },
    async makeDue({ runId }: RunKey, agoMs = 1) {
      await sql("UPDATE runs SET due_at = now() - $2 * interval '1 millisecond' WHERE id = $1", runId, agoMs);
    },
    async everythingOf(run: RunKey) {
      const tables = ['journal', 'snapshots', 'work_items', 'inbox'];
      const [journal, snapshots, items, inbox] = await Promise.all(tables.map((table) => rowsIn(table, run)));
      return { run: await row(run), journal, snapshots, items, inbox };
    },
    async close() {
      await Promise.all([store.close(), pool.end()]);
      await database.drop();
    },
  };
}

/** One store for all the tests of a file. */
export async function storeForFile(): Promise<TestStore> {
  const db = await openTestStore();
  afterAll(() => db.close());
  return db;
}
