import { expect, test } from 'vitest';
import { pause } from '../../../packages/store/test/support/pause.ts';
import { ask, call, sequence, sleep, together } from '../../../packages/store/test/support/plans.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();

test('a run that waits for an answer is parked, and goes on when it comes', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sequence(call('once'), ask('question')));
  expect(await stack.untilState(run, 'parked')).toMatchObject({ status: 'waiting', due_at: null });
  await stack.answer(run, await stack.untilItem(run), 42);
  expect(await stack.ending(run)).toMatchObject({ status: 'completed', output: 42 });
  expect(ledger.calls('once')).toHaveLength(1);
});

test('a sleeping run is parked until its time, and sleeps on if it is woken early', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sleep('nap', 86_400));
  await stack.untilState(run, 'parked');
  await stack.makeDue(run);
  await until(async () => (await stack.row(run)).epoch === 2);
  const { due_at, created_at } = await stack.untilState(run, 'parked');
  expect((due_at - created_at) / 86_400_000).toBeCloseTo(1);
});

test('a sleeping run goes on after its time, and not before', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sleep('nap', 0.6));
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  const records = await stack.records(run);
  expect(records.at(-1)!.at - records[0]!.at).toBeGreaterThanOrEqual(600);
});

test('an answer that lands while the run is parking is not lost, even if its hint is', async () => {
  const stack = await startStack(ledger);
  const park = pause(stack.journal, 'append', 'request', ([commit]) => commit?.release?.kind === 'park');
  const deaf = { publish: () => undefined, subscribe: () => () => undefined };
  stack.startWorker({ store: park.store, bus: deaf });
  const run = await stack.launch(together([ask('question'), call('busy', { hold: 'busy' })]));
  const item = await stack.untilItem(run);
  ledger.release('busy');
  await park.reached;
  await stack.answer(run, item, 42);
  park.resume();
  expect(await stack.ending(run)).toMatchObject({ status: 'completed', output: { question: 42 } });
});

test('an item expires even if its time ran out before its row was written', async () => {
  const stack = await startStack(ledger);
  const opening = pause(stack.journal, 'append', 'request', ([commit]) => commit?.opened.length === 1);
  stack.startWorker({ store: opening.store });
  const run = await stack.launch(ask('question', 0.02));
  await opening.reached;
  stack.startWorker();
  await stack.ending(await stack.launch(sleep('longer', 0.05)));
  opening.resume();

  expect(await stack.ending(run)).toMatchObject({ status: 'failed', error: { code: 'timed_out' } });
  expect(await stack.answer(run, await stack.untilItem(run), 42)).toBe(false);
  expect(await stack.rowsIn('work_items', run)).toMatchObject([{ status: 'expired' }]);
});

test('an answer that is accepted after the timer has fired still wins', async () => {
  const stack = await startStack(ledger);
  const expiry = pause(stack.journal, 'signal', 'request', (_run, event) => event.type === 'timer_fired');
  Object.assign(stack.journal, expiry.store);
  stack.startWorker();
  const run = await stack.launch(ask('question', 0.05));
  await expiry.reached;
  expect(await stack.answer(run, await stack.untilItem(run), 42)).toBe(true);
  expiry.resume();
  expect(await stack.ending(run)).toMatchObject({ status: 'completed', output: 42 });
});

test('a cancel reaches a busy run, stops its call and closes its items', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sequence(together([call('slow', { hold: 'never' }), ask('question')]), call('next')));
  await ledger.untilCalled('slow');
  await stack.cancel(run);
  expect(await stack.ending(run)).toMatchObject({ status: 'cancelled' });
  await until(() => ledger.eventsOf('slow').includes('cancelled'));
  expect(await stack.rowsIn('work_items', run)).toMatchObject([{ status: 'cancelled' }]);
  expect(ledger.calls('next')).toEqual([]);
});

test('a cancel that lands while the inbox is being read still reaches a busy run', async () => {
  const stack = await startStack(ledger);
  const read = pause(stack.journal, 'readInbox', 'reply');
  stack.startWorker({ store: read.store });
  const run = await stack.launch(call('deaf', { hold: 'never' }));
  await ledger.untilCalled('deaf');
  stack.bus.publish([{ type: 'signalled', runId: run.runId }]);
  await read.reached;
  await stack.cancel(run);
  read.resume();
  expect(await stack.ending(run)).toMatchObject({ status: 'cancelled' });
});

test('a run that is cancelled before any worker has it makes no call', async () => {
  const stack = await startStack(ledger);
  const run = await stack.launch(call('unstarted'));
  await stack.cancel(run);
  await stack.startWorker().take(run);
  expect(await stack.ending(run)).toMatchObject({ status: 'cancelled' });
  expect(ledger.calls('unstarted')).toEqual([]);
});
