import { ChildRuns, PoolWatch, Sweeper } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { expect, onTestFinished, test } from 'vitest';
import { call } from '../support/plans.ts';
import { ledgerForFile, skipAhead, startStack } from '../support/stack.ts';
import { openTestStore } from '../support/test-store.ts';
import { until } from '../support/until.ts';

const ledger = await ledgerForFile();
const OUTAGE = new BelayError('database_unavailable', 'The connection broke.');

test('an outage of Postgres uses up none of the tries of a step that starts a child', async () => {
  const stack = await startStack(ledger);
  let asked = 0;
  const head = (key) => (++asked <= 3 ? Promise.reject(OUTAGE) : stack.store.workflows.head(key));
  stack.startWorker({ children: new ChildRuns({ stores: { ...stack.store, workflows: { head } }, deepest: 1 }) });
  const run = await stack.launch({ ...call('child'), target: { kind: 'workflow', workflow: 'absent' } });

  // Only a database that answers can say that there is no such workflow.
  await until(async () => (await stack.row(run)).ended_at);
  expect(JSON.parse((await stack.row(run)).error)).toMatchObject({ code: 'unknown_workflow' });
  expect((await stack.records(run)).filter(({ type }) => type === 'step_retrying')).toEqual([]);
});

test('after an outage, workers get half a lease to renew before their runs are taken', async () => {
  const db = await openTestStore();
  onTestFinished(() => db.close());
  const lease = await db.leaseRun();
  await db.makeDue(lease);
  let sweeps = 0;
  const ignore = () => undefined;
  const sweeper = new Sweeper({
    store: { sweep: (request) => (++sweeps <= 2 ? Promise.reject(OUTAGE) : db.journal.sweep(request)) },
    queue: { add: async () => undefined, backlogMs: async () => 0 },
    logger: { info: ignore, warn: ignore },
    pools: new PoolWatch(db.store.pools, null, []),
    leaseMs: 600_000,
  });
  sweeper.start();
  onTestFinished(() => sweeper.stop());

  await until(() => sweeps > 5);
  expect(await db.row(lease)).toMatchObject({ state: 'leased' });
  skipAhead(300_000);
  await until(async () => (await db.row(lease)).state === 'ready');
});
