import { once } from 'node:events';
import { soloMessaging } from '@belay/queue';
import { PlanCache } from '@belay/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { call, planOf } from '../../../packages/store/test/support/plans.ts';
import { postCall } from '../../../packages/store/test/support/pool-calls.ts';
import { storeForFile } from '../../../packages/store/test/support/test-store.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { RunCalls } from '../src/calls/run-calls.ts';
import { ClaimedCall } from '../src/pools/claimed-call.ts';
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

function startPoolWorker(server, plans, connector = ledger.connector, options = {}) {
  const { queue, bus } = soloMessaging(console);
  const outcomes = {};
  const send = async (_, { ticket, outcome }) => Boolean((outcomes[ticket] = outcome));
  const context = contextOf(
    { store: db.store, plans, signals: { send }, bus, connector },
    { servers: new Map([[server, { pool: 'eu', tools: new Map() }]]), pools: ['eu'], ...options },
  );
  const worker = new PoolWorker(context, db.store.pools, queue, { roots: null });
  worker.start();
  onTestFinished(() => worker.stop(0).then(() => context.giveUp()));
  return outcomes;
}

test.each([
  ['its plan is gone', 'plan_hash', 'gone'],
  ['its target cannot be read', 'target', '{'],
  ['its command cannot be read', 'send', '{'],
])('a pooled call fails alone when %s', async (server, column, value) => {
  const plans = new PlanCache(db.store.plans);
  const run = await db.createRun({ planHash: await plans.save('default', planOf(call('any')), '') });
  await postCall(db, run, server, 'bad');
  await postCall(db, run, server, 'good', { queueDelayMs: 1000 });
  await db.sql(`UPDATE pool_calls SET ${column} = $1 WHERE run_id = $2 AND ticket = 'bad'`, value, run.runId);
  const outcomes = startPoolWorker(server, plans);
  await until(() => outcomes.good);
  expect(outcomes).toMatchObject({ bad: { kind: 'refused', code: 'internal_error' }, good: { kind: 'result' } });
  await until(
    async () => (await db.sql("SELECT FROM pool_calls WHERE server = $1 AND status <> 'ended'", server)).length === 0,
  );
});

test("a namespace whose connection is slow to open does not hold up another's pooled calls", async () => {
  const plans = new PlanCache(db.store.plans);
  for (const namespace of ['a-slow', 'b-quick']) {
    const run = await db.createRun({ namespace, planHash: await plans.save(namespace, planOf(call('any')), '') });
    await postCall(db, run, 'shared', namespace);
  }
  const opened = Promise.withResolvers();
  const prepare = async (target, caller, signal) => {
    if (caller.namespace === 'a-slow') await opened.promise;
    return ledger.connector.prepare(target, caller, signal);
  };
  const outcomes = startPoolWorker('shared', plans, { prepare });
  await until(() => outcomes['b-quick']);
  opened.resolve();
  expect(await until(() => outcomes['a-slow'])).toMatchObject({ kind: 'result' });
});

test("a pooled call that waits for a person's answer gives up its turn at the server", async () => {
  const plans = new PlanCache(db.store.plans);
  const run = await db.createRun({ planHash: await plans.save('default', planOf(call('any')), '') });
  await postCall(db, run, 'curious', 'asks', { values: { asks: true } });
  await postCall(db, run, 'curious', 'next', { queueDelayMs: 1000 });
  const send = async ({ arguments: { asks }, ask, signal }) => {
    const question = { kind: 'input', prompt: 'Well?', schema: {}, data: null };
    if (asks) await Promise.race([ask(question), once(signal, 'abort')]);
    return { kind: 'result', value: null };
  };
  const prepare = async () => ({ kind: 'prepared', policy: {}, send });
  const outcomes = startPoolWorker('curious', plans, { prepare }, { maxCallsPerServer: 1 });
  expect(await until(() => outcomes.next)).toMatchObject({ kind: 'result' });
  expect(outcomes.asks).toBeUndefined();
});

test('a pooled call is not written once its claim has run out', async () => {
  const context = contextOf({ store: db.store, bus: soloMessaging(console).bus, connector: ledger.connector }, {});
  const sender = {
    runId: 'run',
    namespace: 'default',
    plan: planOf(call('any')),
    secrets: { text: String, value: (it) => it },
  };
  const target = { kind: 'tool', server: 'ledger', tool: 'effect' };
  const command = { path: 'pay', ticket: '1', arguments: { label: 'lapsed' }, envSlots: [] };
  const outcomes = [];
  for (const age of [context.settings.worker.leaseMs, 0]) {
    const prepared = await ledger.connector.prepare(target, sender, new AbortController().signal);
    const claimed = new ClaimedCall(context, sender, command, async ({ outcome }) => outcomes.push(outcome.kind));
    claimed.noteHeld(performance.now() - age);
    await claimed.make(target, prepared, { end() {} });
  }
  expect([outcomes, ledger.calls('lapsed').length]).toEqual([['not_sent', 'result'], 1]);
});

test("a probe's result is not taken as checked if the pool does not list the tool", async () => {
  const prepare = async () => ({ kind: 'prepared', policy: {}, readSchemas: async () => undefined });
  const context = contextOf({ store: db.store, connector: { prepare } }, {});
  const reports = [];
  const sender = { runId: 'run', namespace: 'default', plan: planOf(call('any')) };
  const calls = new RunCalls(context, sender, 1, { report: (signal) => reports.push(signal), dropped() {} });
  await calls.prepare({
    path: 'pay',
    target: { kind: 'tool', server: 'crm', tool: 'pay' },
    typed: { result: 1, probe: {} },
  });
  expect(reports).toMatchObject([{ type: 'call_ended', outcome: { kind: 'not_sent' } }]);
});
