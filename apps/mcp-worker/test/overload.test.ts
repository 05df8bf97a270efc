import { Intake } from '@belay/connectors';
import { expect, test } from 'vitest';
import { call, literal, sequence, together } from '../../../packages/store/test/support/plans.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();
const range = (count) => Array.from({ length: count }, (_, n) => n);
const callsOf = (prefix) => ledger.calls().filter(({ label }) => label?.startsWith(prefix));
const fanOut = (prefix, width) => together(range(width).map((n) => call(`${prefix}${n}`, { hold: prefix })));
const intentsOf = async (stack, run) =>
  (await stack.rowsIn('journal', run))
    .flatMap(({ events }) => JSON.parse(events))
    .filter(({ type }) => type === 'call_prepared');

test("a fan-out is paced, and leaves the last of a server's turns to other runs", async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxCallsPerServer: 10 });
  const wide = await stack.launch(fanOut('wide', 30));
  await until(() => callsOf('wide').length === 9);
  expect(await stack.ending(await stack.launch(call('beside')))).toMatchObject({ status: 'completed' });
  expect(callsOf('wide')).toHaveLength(9);
  ledger.release('wide');
  expect(await stack.ending(wide)).toMatchObject({ status: 'completed' });
  expect(callsOf('wide')).toHaveLength(30);
});

test('a call that waits for its turn has no intent, so only those that were sent become unknown outcomes', async () => {
  const stack = await startStack(ledger);
  const worker = stack.startWorker({ maxCallsPerServer: 10 });
  const run = await stack.launch(fanOut('crashed', 30));
  await until(() => callsOf('crashed').length === 9);
  expect(await intentsOf(stack, run)).toHaveLength(9);
  await worker.stop(0);
  ledger.release('crashed');
  stack.startWorker();
  await until(async () => callsOf('crashed').length === 30 && (await stack.row(run)).status === 'waiting');
  expect(await stack.rowsIn('work_items', run)).toHaveLength(9);
});

test('a cancel ends the calls that wait for a turn, and gives all their turns back', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxCallsPerServer: 10 });
  const cancelled = await stack.launch(fanOut('cancelled', 30));
  await until(() => callsOf('cancelled').length === 9);
  await stack.cancel(cancelled);
  expect(await stack.ending(cancelled)).toMatchObject({ status: 'cancelled' });
  await stack.launch(fanOut('afterwards', 9));
  await until(() => callsOf('afterwards').length === 9);
  expect(callsOf('cancelled')).toHaveLength(9);
});

test("a namespace whose long calls fill the worker does not keep another's runs waiting, even behind its backlog", async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxRuns: 3 });
  for (const n of range(8)) await stack.launch(call(`hog${n}`, { hold: 'hogs' }));
  await until(() => callsOf('hog').length === 3);
  const woken = await stack.launch(call('woken'), [], { namespace: 'quiet' });
  expect(await stack.ending(woken)).toMatchObject({ status: 'completed' });

  // Its wake is never delivered, as when the queue's consumer is busy with the backlog.
  const behind = await stack.createRun({ namespace: 'quiet', planHash: (await stack.row(woken)).plan_hash });
  await stack.sql("UPDATE runs SET due_at = now() + interval '1 hour' WHERE id = $1", behind.runId);
  expect(await stack.ending(behind)).toMatchObject({ status: 'completed' });
  expect(callsOf('hog')).toHaveLength(3);
});

const LARGE_INPUT = { input: JSON.stringify({ text: 'x'.repeat(400_000) }) };

test('large runs are loaded only while they fit the memory budget, and small ones never wait', async () => {
  const stack = await startStack(ledger);
  const worker = stack.startWorker({ memoryBytes: 1_000_000 });
  const runs = [];
  for (const n of range(4)) runs.push(await stack.launch(call(`heavy${n}`, { hold: 'heavy' }), [], LARGE_INPUT));
  await until(() => callsOf('heavy').length === 2);
  await Promise.all(runs.map((run) => stack.untilState(run, 'leased')));
  expect(await stack.ending(await stack.launch(call('light')))).toMatchObject({ status: 'completed' });
  expect(callsOf('heavy')).toHaveLength(2);

  // A worker that stops hands the waiting ones back at once.
  const stopped = worker.stop(600_000);
  ledger.release('heavy');
  await stopped;
  stack.startWorker();
  await stack.sql("UPDATE runs SET due_at = now() WHERE state = 'ready'");
  for (const run of runs) expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect([callsOf('heavy').length, await stack.sql('SELECT id FROM runs WHERE recoveries > 0')]).toEqual([4, []]);
});

/** Fills a worker's memory with a run whose call is held, and launches another large run, which has to wait. */
async function waitingForMemory(label, root, options = {}) {
  const stack = await startStack(ledger);
  stack.startWorker({ memoryBytes: 500_000, ...options });
  const hog = await stack.launch(call(`${label} hog`, { hold: label }), [], LARGE_INPUT);
  await ledger.untilCalled(`${label} hog`);
  const run = await stack.launch(root, [], LARGE_INPUT);
  await stack.untilState(run, 'leased');
  return { stack, hog, run };
}

test('a large run that waits for memory is cancelled at once, and so is the next', async () => {
  const { stack, run } = await waitingForMemory('stopped', call('stopped waiter'));
  const next = await stack.launch(call('stopped waiter'), [], LARGE_INPUT);
  for (const waiter of [run, next]) {
    await stack.cancel(waiter);
    expect(await stack.ending(waiter)).toMatchObject({ status: 'cancelled' });
  }
  expect(callsOf('stopped waiter')).toEqual([]);
});

test('a run that was cancelled while it waited for memory makes no call, even if the hint was lost', async () => {
  const bus = { subscribe: () => undefined, publish: () => undefined };
  const { stack, run } = await waitingForMemory('unheard', call('unheard waiter'), { bus });
  await stack.cancel(run);
  ledger.release('unheard');
  expect(await stack.ending(run)).toMatchObject({ status: 'cancelled' });
  expect(await intentsOf(stack, run)).toEqual([]);
});

test('a run that is loaded past the memory budget for a signal makes its call only once there is room', async () => {
  const { stack, run } = await waitingForMemory('nudged', call('nudged waiter'));
  await until(async () => {
    stack.bus.publish([{ type: 'signalled', ...run }]);
    return (await stack.row(run)).epoch > 1;
  });
  expect(callsOf('nudged waiter')).toEqual([]);
  ledger.release('nudged');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(callsOf('nudged waiter')).toHaveLength(1);
});

test('runs that outgrow the memory budget give way to the oldest, and all end, even those larger than the budget', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ memoryBytes: 500_000 });
  const grow = (n) => ({
    kind: 'graph',
    id: 'grow',
    collect: 'map',
    nodes: [
      { block: call(`big${n}`, { value: 600_000 }, 'large'), needs: [] },
      { block: call(`grown${n}`, { hold: 'grown' }), needs: [0] },
    ],
  });
  const runs = [await stack.launch(grow(0))];
  await ledger.untilCalled('grown0');
  for (const n of [1, 2]) runs.push(await stack.launch(grow(n)));
  await until(async () => (await stack.sql('SELECT FROM runs WHERE epoch = 2')).length === 2);
  expect(callsOf('grown')).toHaveLength(1);
  ledger.release('grown');
  for (const run of runs) expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect([callsOf('big').length, callsOf('grown').length]).toEqual([3, 3]);
});

test('a tool whose latest result was large gets fewer calls at once', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxCallsPerServer: 10 });
  const large = (id, hold?) => ({ ...call(id, {}, 'large'), arguments: literal({ label: id, value: 700_000, hold }) });
  const run = await stack.launch(sequence(large('sample'), together(range(6).map((n) => large(`bulky${n}`, 'bulky')))));
  await until(() => callsOf('bulky').length === 3);
  expect(await intentsOf(stack, run)).toHaveLength(1 + 3);
  ledger.release('bulky');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
});

test('a result that its worker could not commit, having lost the run, does not keep later large ones unread', async () => {
  const stack = await startStack(ledger);
  const intake = new Intake(100_000);
  stack.startWorker({ intake });
  const orphan = call('orphan', { value: 600_000, hold: 'orphan' }, 'large');
  const run = await stack.launch(together([orphan, call('sibling', { hold: 'sibling' })]));
  await Promise.all(['orphan', 'sibling'].map(ledger.untilCalled));
  await stack.sql('UPDATE runs SET epoch = epoch + 1 WHERE id = $1', run.runId);
  ledger.release('orphan');
  await until(async () => (await stack.rowsIn('inbox', run)).length === 1);
  using reading = intake.read({});
  await until(() => reading.update(300_000) === undefined);
  expect(ledger.eventsOf('sibling')).toEqual(['started']);
  ledger.release('sibling');
});

test('a run that is larger than the memory budget does not wait for every other large run to end', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ memoryBytes: 380_000 });
  const input = JSON.stringify({ text: 'x'.repeat(70_000) });
  await stack.launch(call('lasting', { hold: 'lasting' }), [], { input });
  await ledger.untilCalled('lasting');
  expect(await stack.ending(await stack.launch(call('huge'), [], LARGE_INPUT))).toMatchObject({ status: 'completed' });
  ledger.release('lasting');
});

test('a run that gives way for lack of memory does not make the calls that were waiting for a turn', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ memoryBytes: 500_000, maxCallsPerServer: 3 });
  await stack.launch(call('eldest', { hold: 'eldest' }), [], LARGE_INPUT);
  await ledger.untilCalled('eldest');
  const run = await stack.launch(together(range(4).map((n) => call(`queued${n}`, { value: 200_000 }, 'large'))));
  await until(async () => (await stack.row(run)).epoch === 2 || callsOf('queued').length === 4);
  expect(callsOf('queued')).toHaveLength(1);
  ledger.release('eldest');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(callsOf('queued')).toHaveLength(4);
});

test('a run that gives way for lack of memory does not open a connection of its own, only to lose it', async () => {
  const started = Promise.withResolvers();
  // The server "own" is the ledger, with a connection for each run that is slow to open.
  const prepare = async (target, caller, signal) => {
    const prepared = await ledger.connector.prepare({ ...target, server: 'ledger' }, caller, signal);
    if (target.server !== 'own') return prepared;
    await started.promise;
    const message = caller.connections.whyLost('own');
    return message ? { kind: 'refused', code: 'lost', message } : { ...prepared, policy: { connection: 'own' } };
  };
  // oxlint-disable-next-line typescript/no-misused-spread -- its members are all its own
  const stack = await startStack({ connector: { ...ledger.connector, prepare } });
  stack.startWorker({ memoryBytes: 500_000 });
  await stack.launch(call('senior', { hold: 'senior' }), [], LARGE_INPUT);
  await ledger.untilCalled('senior');
  const own = (id) => ({ ...call(id), target: { kind: 'tool', server: 'own', tool: 'effect' } });
  const nodes = [
    { block: own('open'), needs: [] },
    { block: call('swell', { value: 600_000 }, 'large'), needs: [] },
    { block: call('swollen'), needs: [1] },
    { block: own('use'), needs: [0] },
  ];
  const run = await stack.launch({ kind: 'graph', id: 'both', collect: 'map', nodes });
  await until(async () => (await stack.rowsIn('journal', run)).some(({ events }) => events.includes('call_result')));
  started.resolve();
  ledger.release('senior');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed', error: null });
});
