import { randomUUID } from 'node:crypto';
import { openMessaging, soloMessaging } from '@belay/queue';
import { PlanCache, SecretMask } from '@belay/runtime';
import { everythingServer, sharedRedisUrl } from '@belay/testkit';
import { Logger } from '@nestjs/common';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  caller,
  isRunning,
  open,
  openLedger,
  pidOf,
  request,
  stdio,
  until,
} from '../../../packages/connectors/test/harness.ts';
import { call as callBlock, planOf } from '../../../packages/store/test/support/plans.ts';
import { storeForFile } from '../../../packages/store/test/support/test-store.ts';
import { WorkerService } from '../src/worker.service.ts';
import { startStack } from './stack.ts';

Logger.overrideLogger(false);
const db = await storeForFile();
const LOST = { kind: 'refused', code: 'connection_lost' };

/** Workers that share one server that keeps state. `pid` makes a call, and gives the process that got it. */
function cluster({ idleMs, most = 10, env = {} } = {}) {
  const [ledger, installationId] = [openLedger(), randomUUID()];
  const secrets = new SecretMask(Object.entries(env).map(([name, value]) => ({ name, value })));
  const start = (mailboxes) => {
    const callers = { store: db.store.callerConnections, mailboxes, idleMs, env, secretsOf: async () => secrets };
    const { connectors } = open(stdio(ledger.stdioWith({ revision: '2025-11-25' })), {
      name: 'ledger',
      perRun: true,
      connectors: { callers, connectedRuns: most },
    });
    const prepare = (who, tool, namespace = 'default') => {
      const run = {
        ...caller(namespace, { callerConnections: true }),
        claimed: { startedBy: who, startedById: installationId + who },
      };
      return connectors.prepare({ kind: 'tool', server: 'ledger', tool }, run, new AbortController().signal);
    };
    const call = async (who, tool, values = {}, { namespace, ...rest } = {}) => {
      const prepared = await prepare(who, tool, namespace);
      return prepared.kind === 'prepared' ? prepared.send(request(values, rest)) : prepared;
    };
    const pid = async (who, namespace?) => {
      const label = randomUUID();
      expect(await call(who, 'effect', { label }, { namespace })).toMatchObject({ kind: 'result' });
      return pidOf(ledger, label);
    };
    return { connectors, prepare, call, pid };
  };
  const overRedis = async () => {
    const messaging = await openMessaging({ redisUrl: sharedRedisUrl(), installationId, logger: console });
    onTestFinished(() => messaging.close());
    return { ...start(messaging.bus), bus: messaging.bus };
  };
  return { ledger, overRedis, alone: () => start(soloMessaging(console).bus) };
}

test('a caller reaches one process from every worker, and shares it with nobody', async () => {
  const { overRedis } = cluster();
  const [one, two] = await Promise.all([overRedis(), overRedis()]);
  const anns = await Promise.all([one, two, one, two].map(({ pid }) => pid('ann')));
  expect(new Set(anns).size).toBe(1);
  const pids = [anns[0], await two.pid('bob'), await one.pid('ann', 'other')];
  expect(new Set(pids).size).toBe(3);
  expect(await one.pid('bob')).toBe(pids[1]);
  await Promise.all([one.connectors.close(), two.connectors.close()]);
  expect(pids.filter(isRunning)).toEqual([]);
});

test("progress, questions, cancels and the lease's check reach the worker that holds the connection", async () => {
  const { ledger, overRedis } = cluster();
  const [holder, other] = await Promise.all([overRedis(), overRedis()]);
  await holder.pid('ann');
  const steps = [];
  await other.call('ann', 'progress', {}, { onProgress: ({ message }) => steps.push(message) });
  expect(steps).toEqual(['Step 1', 'Step 2']);
  const asked = await other.call('ann', 'ask', { label: 'ask' }, { ask: async () => ({ answer: 'blue' }) });
  expect(JSON.stringify(asked)).toContain('blue');
  expect((await other.call('ann', 'effect', { label: 'late' }, { mayWrite: () => false })).kind).toBe('not_sent');
  expect(ledger.calls('late')).toEqual([]);

  const stop = new AbortController();
  const slow = other.call('ann', 'effect', { label: 'slow', delay_ms: 600_000 }, { signal: stop.signal });
  await until(() => ledger.calls('slow').length > 0);
  stop.abort();
  expect(await slow).toMatchObject({ kind: 'interrupted', message: expect.stringContaining('was stopped') });
});

test('no secret passes between workers, in arguments, results, progress or questions', async () => {
  const env = { TOKEN: 'a-very-secret-value', STEP: 'Step 2' };
  const { ledger, overRedis } = cluster({ env });
  const [holder, other] = await Promise.all([overRedis(), overRedis()]);
  await holder.pid('ann');
  const spies = [holder, other].map(({ bus }) => vi.spyOn(bus, 'deliver'));
  const slotOf = (name) => ({ envSlots: [{ path: ['label'], parts: [{ env: name }] }] });
  const made = await other.call('ann', 'effect', { label: env.TOKEN }, slotOf('TOKEN'));
  expect(ledger.calls(env.TOKEN)).toHaveLength(1);
  expect(JSON.stringify(made)).toContain('[secret:TOKEN]');
  const ask = async () => ({ answer: 'blue' });
  expect((await other.call('ann', 'ask', { label: env.TOKEN }, { ...slotOf('TOKEN'), ask })).kind).toBe('result');
  const steps = [];
  await other.call('ann', 'progress', {}, { onProgress: ({ message }) => steps.push(message) });
  expect(steps).toEqual(['Step 1', '[secret:STEP]']);
  expect(JSON.stringify(spies.map(({ mock }) => mock.calls))).not.toContain(env.TOKEN);
  expect(await other.call('ann', 'effect', { label: '' }, slotOf('UNSET'))).toMatchObject({ code: 'missing_variable' });
});

test('a caller is told of a lost connection even after all idempotency keys have expired', async () => {
  const { alone } = cluster();
  const first = alone();
  await first.pid('ann');
  await first.connectors.close();
  await db.sql('DELETE FROM idempotency_keys');
  expect(await alone().call('ann', 'effect')).toMatchObject(LOST);
});

test("when the worker that holds a caller's connection is cut off, its call is unknown and the next one fails", async () => {
  const { ledger, overRedis } = cluster();
  const [holder, other] = await Promise.all([overRedis(), overRedis()]);
  const first = await holder.pid('ann');
  const slow = other.call('ann', 'effect', { label: 'slow', delay_ms: 600_000 });
  await until(() => ledger.calls('slow').length > 0);
  await holder.bus.close();
  expect((await slow).kind).toBe('interrupted');
  expect(await other.call('ann', 'effect', { label: 'told' })).toMatchObject(LOST);
  expect(await other.pid('ann')).not.toBe(first);
  expect([ledger.calls('slow').length, ledger.calls('told').length]).toEqual([1, 0]);
});

test('workers that cannot reach each other never go on against different state in silence', async () => {
  const { alone } = cluster();
  const [one, two] = [alone(), alone()];
  await one.pid('ann');
  const preparedBefore = await one.prepare('ann', 'effect');
  expect(await two.call('ann', 'effect')).toMatchObject(LOST);
  await two.pid('ann');
  expect(await preparedBefore.send(request({}))).toMatchObject(LOST);
});

test('a caller whose server has exited is told once, and one who had no state is not', async () => {
  const { alone } = cluster();
  const worker = alone();
  await worker.prepare('bob', 'effect');
  expect((await worker.call('ann', 'crash')).kind).toBe('interrupted');
  expect(await worker.call('ann', 'effect')).toMatchObject(LOST);
  expect(await worker.pid('ann')).toBe(await worker.pid('ann'));
  await worker.connectors.close();
  await alone().pid('bob');
});

test('the connection that has been idle longest makes room, and one in use never does', async () => {
  const { ledger, alone } = cluster({ most: 2 });
  const { pid, call } = alone();
  const [ann, bob] = [await pid('ann'), await pid('bob'), await pid('ann')];
  await pid('cat');
  await until(() => !isRunning(bob));
  expect(await pid('ann')).toBe(ann);
  for (const who of ['ann', 'cat']) void call(who, 'effect', { label: 'busy', delay_ms: 600_000 });
  await until(() => ledger.calls('busy').length === 2);
  expect(await call('bob', 'effect')).toMatchObject({
    kind: 'not_sent',
    message: expect.stringContaining('max_connected_runs'),
  });
});

test("a connection without state makes room first, and a tool list never costs another caller's state", async () => {
  const { connectors, pid } = cluster({ most: 2 }).alone();
  const key = () => ({ namespace: 'default', server: 'ledger', caller: randomUUID() });
  const list = async () => (await connectors.requestContent({ ...key(), method: 'tools/list', params: {} })).status;
  const ann = await pid('ann');
  expect(await list()).toBe('answered');
  const bob = await pid('bob');
  expect(await list()).toBe('down');
  expect([await pid('ann'), await pid('bob')]).toEqual([ann, bob]);
});

test('an idle connection is closed, and its caller is told', async () => {
  const { pid, call } = cluster({ idleMs: 500 }).alone();
  const first = await pid('ann');
  await until(() => !isRunning(first));
  expect(await call('ann', 'effect')).toMatchObject(LOST);
});

test('the runs of one caller share a connection only if their plan asks for it', async () => {
  const { ledger, alone } = cluster();
  const stack = await startStack({ connector: alone().connectors });
  stack.startWorker();
  const plans = new PlanCache(stack.store.plans);
  const pidOfRun = async (startedById, more = { callerConnections: true }) => {
    const label = randomUUID();
    const planHash = await plans.save('default', { ...planOf(callBlock(label)), ...more }, '');
    const run = await stack.createRun({ planHash, startedById });
    await stack.queue.add([{ ...run, generation: 0 }]);
    expect((await stack.ending(run)).status).toBe('completed');
    return pidOf(ledger, label);
  };
  const first = await pidOfRun('ann');
  expect(await pidOfRun('ann')).toBe(first);
  expect(new Set([first, await pidOfRun('bob'), await pidOfRun('ann', {})]).size).toBe(3);
});

test('a worker masks secrets in prompts, and warns that their connection is a new one', async () => {
  const { bus } = soloMessaging(console);
  const key = { namespace: 'default', server: 'it', caller: 'ann' };
  const store = db.store.callerConnections;
  await store.replace(key, null, { worker: 'gone', id: 'old', isUsed: true, replacesLost: false });
  const { connectors } = open(stdio(everythingServer()), {
    perRun: true,
    connectors: { callers: { store, mailboxes: bus } },
  });
  const settings = { servers: new Map(), worker: { pools: ['default'] } };
  const context = { settings, secrets: new SecretMask([{ name: 'CITY', value: 'Atlantis' }]) };
  const idle = { start() {}, consume() {}, add() {} };
  await new WorkerService(context, idle, idle, connectors, idle, bus, idle).onApplicationBootstrap();
  const params = { name: 'args-prompt', arguments: { city: 'Atlantis' } };
  const { result, warning } = await bus.requestContent({ ...key, method: 'prompts/get', params });
  expect(result.messages[0].content.text).toContain('[secret:CITY]');
  expect(warning).toContain('has ended');
});
