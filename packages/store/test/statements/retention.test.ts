import { randomUUID } from 'node:crypto';
import { PlanCache } from '@belay/runtime';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { planOf } from '../support/plans.ts';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { retention } = db.store;
const DAY = 86_400_000;
const TABLES = [
  'runs',
  'journal',
  'snapshots',
  'inbox',
  'work_items',
  'tasks',
  'task_messages',
  'push_configs',
  'tool_calls',
  'budgets',
  'budget_charges',
];

beforeEach(() => db.sql(`TRUNCATE ${TABLES.join()}, plans, workflow_revisions, guide_sessions`));

const ENDED = "state = 'ended', status = 'completed', due_at = NULL, ended_at = now() - interval '2 days'";
const change = (id: string, set: string) => db.sql(`UPDATE runs SET ${set} WHERE id = $1`, id);
const left = async () => new Set((await db.sql('SELECT id FROM runs')).map(({ id }) => id));
const expire = (limit = 100) => retention.expireRuns(DAY, limit);

/** With a row in every table that belongs to a run. */
async function run(...changes: string[]) {
  const { runId: id } = await db.createRun();
  for (const set of changes) await change(id, set);
  await db.sql(`
    INSERT INTO journal (run_id, seq, namespace, events, records) VALUES ('${id}', 1, 'default', '', '');
    INSERT INTO snapshots (run_id, namespace, seq, state) VALUES ('${id}', 'default', 1, '');
    INSERT INTO inbox (run_id, seq, namespace, event) VALUES ('${id}', 1, 'default', '');
    INSERT INTO work_items (id, namespace, run_id, number, kind, status, request)
      VALUES ('${id}', 'default', '${id}', 1, 'input', 'completed', '');
    INSERT INTO tasks (id, namespace, run_id, context_id, caller, skill) VALUES ('${id}', 'default', '${id}', '', '', '');
    INSERT INTO task_messages (namespace, key, task_id, message) VALUES ('default', '${id}', '${id}', '');
    INSERT INTO budgets (run_id, namespace) VALUES ('${id}', 'default');
    INSERT INTO budget_charges VALUES ('${id}', '${id}');
    INSERT INTO tool_calls VALUES ('${id}', 'default', '', '', NULL, false);
    INSERT INTO push_configs (task_id, id, namespace, config, finished) VALUES ('${id}', '', 'default', '', true)`);
  return id;
}

const under = (...ancestors: string[]) => `parent_call = '{}', ancestors = '{${ancestors.join()}}'`;

async function retry(of: string) {
  const runId = randomUUID();
  const facts = { workflowId: 'test', revision: null, planHash: 'none', job: null, input: '{}', startedBy: 'test' };
  await db.store.runs.startRetry({ runId, namespace: 'default', ...facts, retry: { of, inheritance: '[]' } });
  return runId;
}

test('an old run goes with all its rows, and one that is live, young or has something left to tell stays', async () => {
  await run(ENDED);
  await run(ENDED, "error = '{}', noticed = true");
  const kept = [
    await run("created_at = now() - interval '1 year', state = 'parked', due_at = NULL"),
    await run(ENDED, 'ended_at = now()'),
    await run(ENDED, "state = 'leased', due_at = now()"),
    await run(ENDED, "error = '{}'"),
  ];
  expect([await expire(), await left()]).toEqual([2, new Set(kept)]);
  for (const table of TABLES) expect([table, (await db.sql(`SELECT FROM ${table}`)).length]).toEqual([table, 4]);
});

test("a run stays until its task's end has been queued for each push configuration", async () => {
  await run(ENDED);
  await db.sql('UPDATE push_configs SET finished = false');
  expect(await expire()).toBe(0);
  await db.sql('UPDATE push_configs SET finished = true');
  expect([await expire(), await left()]).toEqual([1, new Set()]);
});

test('a family goes together, once all of it has ended', async () => {
  const parent = await run();
  const child = await run(ENDED, under(parent));
  const grandchild = await run(under(parent, child));
  expect(await expire()).toBe(0);
  await change(parent, ENDED);
  expect(await expire()).toBe(0);
  await change(grandchild, ENDED);
  expect([await expire(), await left()]).toEqual([1, new Set()]);
});

test('a line of retries goes together, with its children, once the last is old', async () => {
  const first = await run(ENDED);
  await run(ENDED, under(first));
  const second = await retry(first);
  await change(second, ENDED);
  const third = await retry(second);
  expect([await expire(), (await left()).size]).toEqual([0, 4]);
  await change(third, ENDED);
  expect([await expire(), await left()]).toEqual([1, new Set()]);
});

test('a retry that comes while its run is being removed is not created', async () => {
  const id = await run(ENDED);
  const letGo = await holdOpen(db, 'SELECT FROM journal FOR UPDATE');
  const expiring = expire();
  await untilBlocked(db, 1);
  const retrying = retry(id);
  await untilBlocked(db, 2);
  await letGo();
  await retrying;
  expect([await expiring, await left()]).toEqual([1, new Set()]);
});

test('a run whose retry is being created is not removed', async () => {
  const id = await run(ENDED);
  const commit = await holdOpen(db, 'UPDATE runs SET retried = true');
  expect(await expire()).toBe(0);
  await commit();
  expect([await expire(), await left()]).toEqual([0, new Set([id])]);
});

test('a batch is bounded by its runs and by their journals', async () => {
  for (const entries of [1, 1, 6000, 6000, 50_000]) await run(ENDED, `journal_seq = ${entries}`);
  expect([await expire(1), await expire(), await expire(), await expire()]).toEqual([1, 3, 1, 0]);
});

const agePlans = () =>
  db.sql("UPDATE plans SET created_at = now() - interval '9 days', saved_at = now() - interval '5 days'");

test('a plan goes once no run or revision pins it and nobody has saved it lately', async () => {
  const save = (hash: string) => db.store.plans.save('default', hash, '', '');
  for (const hash of ['unused', 'of a run', 'of a revision', 'saved again']) await save(hash);
  await agePlans();
  await save('saved again');
  await run("plan_hash = 'of a run', created_at = now() - interval '5 days' + interval '1 hour'");
  await db.sql(`
    INSERT INTO workflow_revisions (namespace, workflow_id, revision, plan_hash, trusted, revives, created_by)
    VALUES ('default', 'w', 1, 'of a revision', true, true, '')`);
  expect([await retention.expirePlans(DAY, 100), await retention.expirePlans(DAY, 100)]).toEqual([3, 0]);
  const hashes = (await db.sql('SELECT hash FROM plans')).map(({ hash }) => hash);
  expect(new Set(hashes)).toEqual(new Set(['of a run', 'of a revision', 'saved again']));
});

test('a process that remembers a plan which has been removed saves it again', async () => {
  const [plans, plan] = [new PlanCache(db.store.plans), planOf({ kind: 'flow', id: '', nodes: [] })];
  const hash = await plans.save('default', plan, '');
  await agePlans();
  await retention.expirePlans(DAY, 100);
  expect(await db.store.plans.read('default', hash)).toBeNull();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + DAY / 12);
  onTestFinished(() => clock.mockRestore());
  await plans.save('default', plan, '');
  expect(JSON.parse(await db.store.plans.read('default', hash))).toMatchObject(plan);
});

test("an idle guide session goes, unless a call's run is still there to be joined", async () => {
  const save = (caller: string, runId: string) =>
    db.store.guideSessions.replace({ namespace: 'n', guideId: 'g', caller }, 0, JSON.stringify({ held: [{ runId }] }));
  await save('idle', randomUUID());
  await save('holding', await run());
  await db.sql("UPDATE guide_sessions SET updated_at = now() - interval '2 days'");
  await save('young', randomUUID());
  await retention.expireGuideSessions(DAY, 100);
  const callers = await db.sql('SELECT caller FROM guide_sessions ORDER BY caller');
  expect(callers).toEqual([{ caller: 'holding' }, { caller: 'young' }]);
});

test('a tool call outlives its run only if nobody said what its outcome was', async () => {
  const open = await run(ENDED, "status = 'cancelled'");
  await run(ENDED, "status = 'failed'");
  await db.sql("UPDATE work_items SET kind = 'unknown_outcome'");
  await db.sql("UPDATE work_items SET status = 'cancelled' WHERE run_id = $1", open);
  await expire();
  expect([await left(), await db.sql('SELECT run_id FROM tool_calls')]).toEqual([new Set(), [{ run_id: open }]]);
  await run();
  expect(await retention.expireToolCalls(DAY, 100)).toBe(0);
  await db.sql("UPDATE tool_calls SET run_deleted_at = run_deleted_at - interval '2 days'");
  expect([await retention.expireToolCalls(DAY, 100), (await db.sql('SELECT FROM tool_calls')).length]).toEqual([1, 1]);
});

test('a thread goes with its entries once it has been idle for that long, unless a step has it', async () => {
  await db.sql(`
    INSERT INTO threads SELECT gen_random_uuid(), 'default', 'w', true, name, 1, now() - interval '9 days', now() - idle::interval
    FROM (VALUES ('idle', '2 days'), ('held', '2 days'), ('recent', '1 hour')) given(name, idle);
    INSERT INTO thread_entries (thread_id, position, namespace, key, seen, run_id, path, body, created_at)
    SELECT id, 1, namespace, id, 0, id, 'ask', name, created_at FROM threads;
    INSERT INTO thread_holds (id, namespace, thread_id, name, run_id, holder, path)
    SELECT id, namespace, id, name, id, 'ask', 'ask/thread' FROM threads WHERE name = 'held'`);
  expect([await retention.expireThreads(DAY, 100), await retention.expireThreads(DAY, 100)]).toEqual([1, 0]);
  const kept = await db.sql('SELECT name, body FROM threads FULL JOIN thread_entries ON thread_id = id ORDER BY body');
  expect(kept).toEqual(['held', 'recent'].map((name) => ({ name, body: name })));
});
