import { expect, onTestFinished, test, vi } from 'vitest';
import { Connections } from '../../src/connections.ts';
import { Database } from '../../src/database.ts';
import { commit, note } from '../support/commits.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();

const FILL = `
  DELETE FROM runs;
  INSERT INTO runs (id, namespace, workflow_id, plan_hash, semantics, input, started_by, state, due_at)
  SELECT gen_random_uuid(), 'default', 'w', 'h', 1, '{}', 't',
    (ARRAY['ready', 'leased', 'parked', 'ended', 'ended'])[n % 5 + 1]::run_state,
    CASE WHEN n % 5 < 3 THEN now() + interval '1 day' END
  FROM generate_series(1, 100000) n;
  INSERT INTO journal (run_id, seq, namespace, events, records) SELECT id, 1, 'default', '', '' FROM runs LIMIT 20000;
  INSERT INTO inbox (run_id, seq, namespace, event) SELECT id, 1, 'default', '' FROM runs LIMIT 20000;
  INSERT INTO snapshots (run_id, namespace, seq, state) SELECT id, 'default', 1, '' FROM runs LIMIT 20000;
  INSERT INTO tasks (id, namespace, run_id, context_id, caller, skill)
  SELECT id, 'default', id, 'c', 't', 's' FROM runs LIMIT 2000;
  INSERT INTO work_items (id, namespace, run_id, number, kind, status, request)
  SELECT id, 'default', id, 1, 'input', 'completed', '' FROM runs LIMIT 20000`;

/** The store's own statements, seen as it sends them. */
async function hotStatements() {
  const lease = await db.leaseRun();
  const query = vi.spyOn(Database.prototype, 'query');
  await db.journal.claim([lease], 1000);
  await db.journal.append([commit(lease)]);
  await db.journal.renew([lease], 1000);
  await db.journal.signal(lease, note('a'));
  await db.journal.readInbox(lease, 0);
  await db.journal.load(lease);
  await db.journal.sweep({ states: ['parked'], overdueMs: 0, limit: 1 });
  await db.store.runs.readLatest(lease);
  await db.store.runs.status(lease);
  await db.store.runs.history(lease, 0);
  const statements = query.mock.calls.map(([statement, values]) => ({ ...statement, parameters: values.length }));
  query.mockRestore();
  return statements;
}

function* nodesOf(node: { Plans?: object[] }): Generator<Record<string, string>> {
  yield node as Record<string, string>;
  for (const child of node.Plans ?? []) yield* nodesOf(child);
}

const BY_KEY = /^(\w+_pkey|(work_items|tasks)_run_id_idx): \(+(run_)?id = |^runs_due_idx: \(\(state = .*due_at <= /;
const statements = await hotStatements();

/** Used one query at a time, the pool stays on one session. */
async function prepareAll() {
  const connections = new Connections(db.url);
  const session = new Database(connections, 'requests');
  onTestFinished(() => connections.close());
  const run = (text: string) => session.query({ name: '', text }, []);
  for (const { name, text } of statements) await run(`PREPARE "${name}" AS ${text}`);

  async function unkeyedScans() {
    const scans = [];
    for (const { name, parameters } of statements) {
      const [row] = await run(`EXPLAIN (FORMAT JSON) EXECUTE "${name}"(${Array(parameters).fill('NULL').join()})`);
      for (const node of nodesOf(row!['QUERY PLAN'][0].Plan)) {
        if (node['Node Type'] !== 'Seq Scan' && !node['Index Name']) continue;
        scans.push({ name, scan: `${node['Index Name'] ?? node['Relation Name']}: ${node['Index Cond'] ?? 'all'}` });
      }
    }
    expect(new Set(scans.map(({ name }) => name)).size).toBe(statements.length);
    return scans.filter(({ scan }) => !BY_KEY.test(scan));
  }
  return { run, unkeyedScans };
}

test('statements that were planned on tiny tables soon find their rows by key once the tables are large', async () => {
  for (const table of ['runs', 'journal', 'inbox', 'snapshots', 'work_items', 'tasks']) {
    await db.sql(`ALTER TABLE ${table} SET (autovacuum_enabled = off)`);
  }
  const early = await prepareAll();
  await db.sql('VACUUM ANALYZE');
  await early.unkeyedScans();

  await db.pool.query(FILL);
  for (let sent = 0; sent < 100; sent++) await early.run('SELECT');
  expect(await early.unkeyedScans()).toEqual([]);

  await db.sql('ANALYZE');
  expect(await (await prepareAll()).unkeyedScans()).toEqual([]);
});
