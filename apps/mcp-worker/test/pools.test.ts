import { soloMessaging } from '@belay/queue';
import { PlanCache } from '@belay/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { call, planOf } from '../../../packages/store/test/support/plans.ts';
import { postCall } from '../../../packages/store/test/support/pool-calls.ts';
import { storeForFile } from '../../../packages/store/test/support/test-store.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { PoolWorker } from '../src/pools/pool-worker.ts';
import { contextOf, ledgerForFile } from './stack.ts';

const [ledger, db] = [await ledgerForFile(), await storeForFile()];

test("a full worker makes no more calls than it has slots, and one server's backlog does not keep them", async () => {
  const plans = new PlanCache(db.store.plans);
  const run = await db.createRun({ planHash: await plans.save('default', planOf(call('any')), '') });
  const servers = ['one', 'two', 'three'];
  for (const server of servers)
    for (let n = 0; n < 6; n++)
      await postCall(db, run, server, `${server}.${n}`, { values: { label: server, delay_ms: 20 } });
  const { queue, bus } = soloMessaging(console);
  const context = contextOf(
    { store: db.store, plans, signals: { send: async () => true }, bus, connector: ledger.connector },
    { servers: new Map(servers.map((name) => [name, { pool: 'eu', tools: new Map() }])), pools: ['eu'], maxRuns: 1 },
  );
  const worker = new PoolWorker(context, db.store.pools, queue, { roots: null });
  worker.start();
  onTestFinished(() => worker.stop(0).then(() => context.giveUp()));
  await until(() => ledger.entries().length === 36);

  expect(ledger.entries().map(({ event }) => event)).toEqual(ledger.calls().flatMap(() => ['started', 'finished']));
  const order = ledger.calls().map(({ label }) => label);
  expect(new Set(order.slice(0, 9))).toEqual(new Set(servers));
});
