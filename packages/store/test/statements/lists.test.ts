import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TASK_HEAD, TASK_STATE } from '../../src/sql/read-tasks.ts';
import { commit, END } from '../support/commits.ts';
import { rowsReadBy } from '../support/rows-read.ts';
import { openTestStore, storeForFile } from '../support/test-store.ts';

const HISTORY = 4000;
const LIVE = 24;
const PAGE = 5;
const COUNT_UP_TO = 30;
/** A few rows for each entry of a page and for each live run, and far fewer than the history has. */
const MOST_ROWS = 500;

const START = Date.parse('2020-01-01T00:00:00Z');
/** The time of row `n`. Three rows share each time, so that pages end among equals. */
const timeOf = (n: number) => new Date(START + Math.floor(n / 3) * 1000);

/** Rows 1 to `LIVE` are unfinished. They are the oldest, and so the hardest to find. Every other value is rare. */
const fill = (namespace: string, count: number) => `
  CREATE TEMP TABLE made AS
    SELECT md5('${namespace}' || n)::uuid AS id, '${namespace}' AS namespace, n, n > ${LIVE} AS ended,
      '${timeOf(0).toISOString()}'::timestamptz + n / 3 * interval '1 second' AS at,
      CASE WHEN n <= ${LIVE} THEN (ARRAY['queued', 'running', 'waiting', 'cancelling'])[n % 4 + 1]
        WHEN n < 60 THEN (ARRAY['completed', 'failed', 'cancelled'])[n % 3 + 1] ELSE 'completed' END::run_status AS status,
      CASE WHEN n < 60 AND n % 5 < 2 THEN 'rare' ELSE 'usual' END AS one,
      CASE WHEN n < 60 AND n % 7 < 3 THEN 'rare' ELSE 'usual' END AS other
    FROM generate_series(1, ${count}) n;
  INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, semantics, input, started_by, status, state, created_at, ended_at)
    SELECT id, namespace, one, CASE WHEN other = 'rare' THEN 1 END, '', 1, '{}', '', status,
      CASE WHEN ended THEN 'ended' ELSE 'parked' END::run_state, at, CASE WHEN ended THEN at + n % 4 * interval '1 second' END
    FROM made;
  INSERT INTO tasks (id, namespace, run_id, caller, context_id, skill) SELECT id, namespace, id, one, other, 's' FROM made;
  INSERT INTO task_messages (namespace, key, task_id, message, created_at) SELECT namespace, id, id, '', at + interval '9 seconds' FROM made;
  INSERT INTO push_configs (task_id, id, namespace, config, finished) SELECT id, '', namespace, '', ended FROM made;
  INSERT INTO work_items (id, namespace, run_id, ancestors, number, kind, status, request, created_at, completed_at, noticed)
    SELECT id, namespace, id, CASE WHEN n BETWEEN 30 AND 45 THEN ARRAY[md5(namespace || 2)::uuid] ELSE '{}' END, 1, 'input',
      CASE status WHEN 'waiting' THEN 'open' WHEN 'failed' THEN 'expired' ELSE 'completed' END::work_item_status, '', at,
      CASE WHEN status <> 'waiting' THEN at END, true
    FROM made;
  INSERT INTO api_keys (id, namespace, name, hash, created_by, revoked_at)
    SELECT id, namespace, '', id, '', CASE WHEN ended THEN at END FROM made;
  INSERT INTO workflows (namespace, id, revision, summary, deleted)
    SELECT namespace, CASE WHEN n = 1 THEN 'usual' ELSE id::text END, 1, '', ended FROM made;
  INSERT INTO workflow_revisions (namespace, workflow_id, revision, plan_hash, trusted, revives, created_by)
    SELECT namespace, 'usual', n, id, true, false, '' FROM made;
  INSERT INTO plans (namespace, hash, plan, source, created_at, saved_at) VALUES ('${namespace}', 'old', '', '', '2019-01-01', '2019-01-01');
  DROP TABLE made`;

/** Every way to pick one value for each field. */
function combinations(choices: Record<string, unknown[]>) {
  return Object.entries(choices).reduce(
    (all, [field, values]) => all.flatMap((chosen) => values.map((value) => ({ ...chosen, [field]: value }))),
    [{}],
  );
}

const idsOf = (rows) => rows.map(({ id }) => id);
const is = (wanted, value) => wanted === undefined || wanted === value;

async function cheaply<Result>(what: unknown, work: () => Promise<Result>): Promise<Result> {
  const { result, rows, searches } = await rowsReadBy(work);
  expect(rows, JSON.stringify(what)).toBeLessThan(MOST_ROWS);
  // A search that leaves out a middle column walks the whole index, and yet may count as reading no row.
  expect(searches.filter((search) => /^(runs|tasks)_list_(?!.*listed_as = )/s.test(search))).toEqual([]);
  return result;
}

describe.each(['missing', 'older than the history', 'fresh'])('with statistics that are %s', (statistics) => {
  let db;
  beforeAll(async () => {
    db = await openTestStore();
    for (const { tablename } of await db.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
      await db.sql(`ALTER TABLE ${tablename} SET (autovacuum_enabled = off)`);
    await db.pool.query(fill('small', 70));
    if (statistics === 'older than the history') await db.sql('ANALYZE');
    await db.pool.query(fill('big', HISTORY));
    if (statistics === 'fresh') await db.sql('ANALYZE');
  });
  afterAll(() => db.close());

  /** Compares the first two pages with the start of `expected`. */
  async function expectPages(filter, expected, list) {
    const first = await cheaply(filter, () => list({ ...filter, limit: PAGE }));
    expect(idsOf(first.items), JSON.stringify(filter)).toEqual(idsOf(expected.slice(0, PAGE)));
    expect(first.next !== null).toBe(expected.length > PAGE);
    if (first.next === null) return;
    const second = await cheaply(filter, () => list({ ...filter, limit: PAGE, after: first.next }));
    expect(idsOf(second.items), JSON.stringify(filter)).toEqual(idsOf(expected.slice(PAGE, 2 * PAGE)));
  }

  test('a list of runs reads none of the history, whatever its filters', async () => {
    const all = await db.sql('SELECT * FROM runs ORDER BY created_at DESC, id DESC');
    const filters = combinations({
      workflowId: [undefined, 'usual', 'rare'],
      statuses: [undefined, ['completed'], ['waiting'], ['failed', 'queued', 'cancelled', 'failed']],
    }).flatMap((filter) => [
      { ...filter, namespace: 'big' },
      { ...filter, namespace: 'big', createdAfter: timeOf(9), createdBefore: timeOf(HISTORY / 2) },
      { ...filter, namespace: 'small', createdBefore: timeOf(45) },
    ]);
    for (const filter of filters) {
      const { namespace, workflowId, statuses, createdAfter = timeOf(0), createdBefore = new Date() } = filter;
      const expected = all
        .filter((run) => run.namespace === namespace && is(workflowId, run.workflow_id))
        .filter((run) => workflowId !== 'usual' || run.revision !== null)
        .filter((run) => statuses?.includes(run.status) ?? true)
        .filter((run) => run.created_at >= createdAfter && run.created_at < createdBefore);
      await expectPages(filter, expected, (page) => db.store.runs.list(namespace, page));
    }
  });

  test('a list of tasks and its total read none of the history, whatever the filters', async () => {
    const all = await db.sql(`SELECT ${TASK_HEAD} FROM tasks t ${TASK_STATE} ORDER BY s.changed_at DESC, t.id DESC`);
    const filters = [
      ...combinations({
        namespace: ['big'],
        caller: [undefined, 'usual', 'rare'],
        contextId: [undefined, 'usual', 'rare'],
        state: [undefined, 'canceled', 'input-required'],
      }),
      ...combinations({
        namespace: ['big', 'small'],
        state: [undefined, 'completed', 'failed', 'working', 'submitted'],
        changedSince: [timeOf(42)],
      }),
    ];
    for (const filter of filters) {
      const { namespace, caller, contextId, state, changedSince = timeOf(0) } = filter;
      const expected = all
        .filter((task) => task.namespace === namespace && is(caller, task.caller) && is(contextId, task.contextId))
        .filter((task) => is(state, task.state) && task.changedAt >= changedSince);
      for (const from of new Set([0, Math.floor(expected.length / 2)])) {
        const page = { ...filter, after: expected[from - 1], limit: PAGE, countUpTo: COUNT_UP_TO };
        expect(await cheaply(page, () => db.store.tasks.list(namespace, page)), JSON.stringify(page)).toMatchObject({
          heads: expected.slice(from, from + PAGE),
          total: Math.min(expected.length, COUNT_UP_TO),
        });
      }
    }
    const task = all.find(({ namespace }) => namespace === 'big');
    expect(await cheaply('messages', () => db.store.tasks.messages(task, 100))).toHaveLength(1);
    expect(await cheaply('outcome', () => db.store.tasks.outcome('big', task.runId))).not.toBeNull();
    expect(await cheaply('push configurations', () => db.store.push.list(task))).toHaveLength(1);
  });

  test('a list of work items reads none of the history, whatever its filters', async () => {
    const all = await db.sql('SELECT * FROM work_items ORDER BY created_at, run_id, number');
    const [{ parent }] = await db.sql("SELECT md5('big2')::uuid AS parent");
    const choices = { namespace: ['big', 'small'], status: [undefined, 'open', 'completed', 'expired'] };
    for (const filter of combinations({ ...choices, runId: [undefined, parent] })) {
      const { namespace, status, runId } = filter;
      const expected = all
        .filter((item) => item.namespace === namespace && is(status, item.status))
        .filter((item) => is(runId, item.run_id) || item.ancestors.includes(runId));
      await expectPages(filter, expected, (page) => db.store.items.list(namespace, page));
    }
  });

  test('lists of keys, workflows and revisions read none of the history', async () => {
    const { keys, workflows } = db.store;
    for (const namespace of ['big', 'small', null])
      expect(await cheaply(['keys', namespace], () => keys.list(namespace, { limit: 100 }))).toHaveLength(
        namespace ? LIVE : 2 * LIVE,
      );
    expect((await cheaply('workflows', () => workflows.list('big', { limit: 100 }))).items).toHaveLength(LIVE);
    for (const after of [0, HISTORY / 2]) {
      const page = await cheaply('revisions', () => workflows.revisions({ namespace: 'big', id: 'usual' }, after, 101));
      expect(page.map(({ revision }) => revision)).toEqual(Array.from({ length: 101 }, (_, n) => after + n + 1));
    }
  });

  test('no periodic query reads the history', async () => {
    const { backlog, deliveries, notices, push, quarantine, retention, runs, schedules, workflows } = db.store;
    const queries = [
      () => backlog.read(),
      () => deliveries.claim(100, 1000),
      () => notices.unnoticed('run.failed', 100),
      () => notices.unnoticed('work_item.created', 100),
      () => push.changed(100),
      () => quarantine.read(),
      () => quarantine.runs(null, 100),
      () => runs.stranded(),
      () => schedules.due(100),
      () => workflows.fromFolders(),
      () => retention.expirePlans(1000, 100),
      () => retention.expireGuideSessions(1000, 100),
      () => retention.expireRuns(1000, PAGE),
    ];
    for (const query of queries) await cheaply(String(query), query);
  });

  test("rows are counted for hand-written statements and for Prisma's", async () => {
    const { tasks, keys } = db.store;
    expect((await rowsReadBy(() => tasks.list('big', { limit: 1, countUpTo: 1000 }))).rows).toBeGreaterThan(900);
    expect((await rowsReadBy(() => keys.list('big', { limit: 100 }))).rows).toBeGreaterThanOrEqual(LIVE);
  });
});

describe('as a run goes on', async () => {
  const db = await storeForFile();
  const { tasks, runs } = db.store;
  const finish = async (run, status) => {
    const [lease] = await db.journal.claim([run], 60_000);
    await db.journal.append([commit(lease!, { status, release: END })]);
  };

  test('a task is listed by the state of its current run', async () => {
    const task = { id: randomUUID(), namespace: 'tasks', contextId: 'c', caller: 'k', skill: 's' };
    const start = async (runId, replaces) => {
      const run = { runId, namespace: 'tasks', workflowId: 'w', revision: null, planHash: '', job: null };
      const message = { key: runId, taskId: task.id, itemId: null, message: '' };
      await tasks.start({ task, run: { ...run, input: '{}', startedBy: '' }, message, replaces });
      return run;
    };
    const totals = () =>
      Promise.all(
        (['working', 'completed', 'canceled'] as const).map(
          async (state) => (await tasks.list('tasks', { state, limit: 1, countUpTo: 9 })).total,
        ),
      );
    await finish(await start(task.id, null), 'cancelled');
    expect(await totals()).toEqual([0, 0, 1]);
    const second = await start(randomUUID(), task.id);
    expect(await totals()).toEqual([1, 0, 0]);
    await finish(second, 'completed');
    expect(await totals()).toEqual([0, 1, 0]);
    const { items } = await runs.list('tasks', { statuses: ['cancelled'], limit: 9 });
    expect(idsOf(items)).toEqual([task.id]);
  });

  test('a commit that changes the status of a live run adds to no index', async () => {
    const lease = await db.leaseRun();
    // Only an update that touches no index leaves the row as a heap-only tuple, which is this bit of its header.
    await db.sql('CREATE EXTENSION pageinspect');
    const isHeapOnly = `
      SELECT t_infomask2 & 32768 <> 0 AS yes FROM runs r, heap_page_items(get_raw_page('runs', (r.ctid::text::point)[0]::int))
      WHERE id = $1 AND lp = (r.ctid::text::point)[1]`;
    expect(await db.sql(isHeapOnly, lease.runId)).toEqual([{ yes: false }]);
    for (const [afterSeq, status] of (['running', 'waiting'] as const).entries()) {
      await db.journal.append([commit(lease, { afterSeq, status })]);
      expect(await db.sql(isHeapOnly, lease.runId)).toEqual([{ yes: true }]);
    }
  });
});
