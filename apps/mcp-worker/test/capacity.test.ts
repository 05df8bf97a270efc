import type { Block } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { skipAhead } from '../../../packages/store/test/support/clock.ts';
import { call, forever, literal, sequence, sleep } from '../../../packages/store/test/support/plans.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();
const ASSIGNMENT: Block = { kind: 'set', id: 'set', assignments: [['x', literal(1)]] };

test('a stopping worker lets its call finish, starts no other, and hands the run back', async () => {
  const stack = await startStack(ledger);
  const worker = stack.startWorker();
  const run = await stack.launch(sequence(call('draining', { hold: 'draining' }), call('handed-back')));
  await ledger.untilCalled('draining');
  const stopped = worker.stop(600_000);
  ledger.release('draining');
  await stopped;
  expect(await stack.row(run)).toMatchObject({ state: expect.stringMatching(/parked|ready/), recoveries: 0 });
  expect(ledger.calls('handed-back')).toEqual([]);

  await stack.untilState(run, 'ready');
  await stack.startWorker().take(run);
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.rowsIn('work_items', run)).toEqual([]);
  expect([ledger.calls('draining').length, ledger.calls('handed-back').length]).toEqual([1, 1]);
});

test('a call that outlasts the drain is aborted, and its outcome is recorded as unknown', async () => {
  const stack = await startStack(ledger);
  const worker = stack.startWorker();
  const run = await stack.launch(call('stuck', { hold: 'never' }));
  await ledger.untilCalled('stuck');
  await worker.stop(20);
  expect(await stack.untilState(run, 'parked')).toMatchObject({ status: 'waiting' });
  expect(await stack.rowsIn('work_items', run)).toMatchObject([{ kind: 'unknown_outcome', status: 'open' }]);
  await until(() => ledger.eventsOf('stuck').includes('cancelled'));
});

test('a worker leases no more than maxRuns, and takes the next when a place is free', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxRuns: 2 });
  const runs = [];
  for (const id of ['first', 'second', 'third']) runs.push(await stack.launch(call(id, { hold: id })));
  await Promise.all([ledger.untilCalled('first'), ledger.untilCalled('second')]);
  expect(await stack.row(runs[2]!)).toMatchObject({ state: 'ready', epoch: 0 });
  ledger.release('first');
  ledger.release('third');
  expect(await stack.ending(runs[2]!)).toMatchObject({ status: 'completed' });
  expect(await stack.row(runs[1]!)).toMatchObject({ state: 'leased' });
});

test.each([
  ['calls', call('noop', {}, 'noop')],
  ['assignments', ASSIGNMENT],
  ['short sleeps', sleep('nap', 0.02)],
])('an endless cycle of %s gives up its place after a fair share, and gets it back', async (_, block) => {
  const stack = await startStack(ledger);
  stack.startWorker({ maxRuns: 1 });
  const hog = await stack.launch(forever(block));
  await until(async () => (await stack.row(hog)).journal_seq > 1);
  const other = await stack.launch(ASSIGNMENT);
  skipAhead(5000);
  expect(await stack.ending(other)).toMatchObject({ status: 'completed' });
  await until(async () => (await stack.row(hog)).epoch > 1);
  await stack.cancel(hog);
  expect(await stack.ending(hog)).toMatchObject({ status: 'cancelled' });
  expect(await stack.row(hog)).toMatchObject({ recoveries: 0 });
});

test('an endless cycle of assignments does not stall another run on the same worker', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const spinning = await stack.launch(forever(ASSIGNMENT));
  await until(async () => (await stack.row(spinning)).journal_seq > 1);
  const other = await stack.launch(sequence(call('beside'), call('beside-too')));
  expect(await stack.ending(other)).toMatchObject({ status: 'completed' });
  expect(await stack.row(spinning)).toMatchObject({ state: 'leased', epoch: 1 });
});
