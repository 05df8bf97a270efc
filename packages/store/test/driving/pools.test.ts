import { soloMessaging } from '@belay/queue';
import { NO_TELEMETRY, PlanCache, PoolWorker, SecretMask } from '@belay/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { call, planOf } from '../support/plans.ts';
import { postCall } from '../support/pool-calls.ts';
import { ledgerForFile } from '../support/stack.ts';
import { storeForFile } from '../support/test-store.ts';
import { until } from '../support/until.ts';

const [ledger, db] = [await ledgerForFile(), await storeForFile()];

test("a full worker makes no more calls than it has places, and one server's backlog does not keep them", async () => {
  const plans = new PlanCache(db.store.plans);
  const run = await db.createRun({ planHash: await plans.save('default', planOf(call('any')), '') });
  const servers = ['one', 'two', 'three'];
  for (const server of servers)
    for (let n = 0; n < 6; n++)
      await postCall(db, run, server, `${server}.${n}`, { values: { label: server, delay_ms: 20 } });
  const worker = new PoolWorker({
    ...soloMessaging(),
    plans,
    poolStore: db.store.pools,
    connector: ledger.connector,
    signals: { send: async () => true },
    telemetry: NO_TELEMETRY,
    logger: console,
    secrets: new SecretMask([]),
    env: {},
    limits: { valueBytes: 1e6 },
    callTimeoutMs: 600_000,
    leaseMs: 600_000,
    servers: new Map(servers.map((name) => [name, { pool: 'eu', tools: new Map() }])),
    pools: ['eu'],
    maxCalls: 1,
    roots: null,
  });
  worker.start();
  onTestFinished(() => worker.stop(0));
  await until(() => ledger.entries().length === 36);

  expect(ledger.entries().map(({ event }) => event)).toEqual(ledger.calls().flatMap(() => ['started', 'finished']));
  const order = ledger.calls().map(({ label }) => label);
  expect(new Set(order.slice(0, 9))).toEqual(new Set(servers));
});
