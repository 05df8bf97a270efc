import { expect, onTestFinished, test, vi } from 'vitest';
import { skipAhead } from '../../../packages/store/test/support/clock.ts';
import { recording } from '../../../packages/store/test/support/commits.ts';
import { pause } from '../../../packages/store/test/support/pause.ts';
import { ask, call, sequence, together } from '../../../packages/store/test/support/plans.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ledgerForFile, startStack } from './stack.ts';

const ledger = await ledgerForFile();
const LEASE_MS = 600_000;

/** Puts the heartbeat of the workers that start from now on in the test's hands. */
function manualHeartbeat() {
  const intervals = vi.spyOn(globalThis, 'setInterval');
  onTestFinished(() => intervals.mockRestore());
  return () => intervals.mock.calls.find(([, ms]) => ms === LEASE_MS / 6)![0]();
}

test('a result that comes after the lease was lost settles the unknown outcome', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sequence(call('late', { hold: 'late' }), call('after-late')));
  await ledger.untilCalled('late');
  stack.startWorker();
  await stack.makeDue(run);
  expect(await stack.untilItem(run)).toMatchObject({ kind: 'unknown_outcome', status: 'open' });

  ledger.release('late');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.rowsIn('work_items', run)).toMatchObject([{ status: 'completed', completed_by: null }]);
  expect([ledger.calls('late').length, ledger.calls('after-late').length]).toEqual([1, 1]);
});

test('a repeatable call whose worker was lost is made again under the same key', async () => {
  const stack = await startStack(ledger);
  stack.startWorker();
  const run = await stack.launch(sequence(call('again', { hold: 'again' }, 'upsert')));
  await ledger.untilCalled('again');
  stack.startWorker();
  await stack.makeDue(run);
  await until(() => ledger.calls('again').length === 2);
  ledger.release('again');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(ledger.calls('again').map(({ key }) => key)).toEqual([`${run.runId}/again`, `${run.runId}/again`]);
});

test('an intent that was fenced out is reported as not sent, and only the next worker makes the call', async () => {
  const stack = await startStack(ledger);
  const intent = pause(stack.journal, 'append', 'request', recording('call_prepared'));
  stack.startWorker({ store: intent.store });
  const run = await stack.launch(call('fenced', { hold: 'fenced' }));
  await intent.reached;
  stack.startWorker();
  await stack.makeDue(run);
  await ledger.untilCalled('fenced');

  intent.resume();
  await until(async () => (await stack.row(run)).inbox_consumed === 1);
  expect(await stack.journal.readInbox(run, 0)).toMatchObject([{ outcome: { kind: 'not_sent' } }]);
  ledger.release('fenced');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(ledger.calls('fenced')).toHaveLength(1);
});

test('a committed intent is not sent on an expired lease, and saying so spares a person the decision', async () => {
  const stack = await startStack(ledger);
  const beat = manualHeartbeat();
  const intent = pause(stack.journal, 'append', 'reply', recording('call_prepared'));
  stack.startWorker({ store: intent.store });
  const run = await stack.launch(call('unsent'));
  await intent.reached;
  skipAhead(LEASE_MS);
  intent.resume();
  stack.startWorker();
  await stack.makeDue(run);
  expect(await stack.untilItem(run)).toMatchObject({ kind: 'unknown_outcome' });
  expect(ledger.calls('unsent')).toEqual([]);

  beat();
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.journal.readInbox(run, 0)).toMatchObject([{ outcome: { kind: 'not_sent' } }]);
  expect(ledger.calls('unsent')).toHaveLength(1);
});

test('a call that an expired lease held back is sent once the lease is renewed', async () => {
  const stack = await startStack(ledger);
  const beat = manualHeartbeat();
  const intent = pause(stack.journal, 'append', 'reply', recording('call_prepared'));
  stack.startWorker({ store: intent.store });
  const run = await stack.launch(call('held-back'));
  await intent.reached;
  skipAhead(LEASE_MS);
  intent.resume();
  await stack.ending(await stack.launch(call('witness')));
  expect(ledger.calls('held-back')).toEqual([]);

  beat();
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.row(run)).toMatchObject({ epoch: 1 });
});

test('a renewal that hangs does not hold back the next, which keeps the run going', async () => {
  const stack = await startStack(ledger);
  const beat = manualHeartbeat();
  const renewal = pause(stack.journal, 'renew', 'request', (leases) => leases.length > 0);
  const worker = stack.startWorker({ store: renewal.store });
  const run = await stack.launch(sequence(call('silent', { hold: 'silent' }), call('after-silent')));
  await ledger.untilCalled('silent');
  skipAhead(LEASE_MS);
  beat();
  await renewal.reached;
  await expect(worker.checkRenewals()).rejects.toThrow('Leases have not been renewed');

  beat();
  ledger.release('silent');
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.row(run)).toMatchObject({ epoch: 1 });
  await expect(worker.checkRenewals()).resolves.toBeUndefined();
});

test('a run parks after a renewal that leaves it nothing to do', async () => {
  const stack = await startStack(ledger);
  const beat = manualHeartbeat();
  stack.startWorker();
  const rivals = together([call('winner', { hold: 'winner' }), call('loser', { hold: 'loser' })], 1);
  const run = await stack.launch(sequence(rivals, ask('question')));
  await Promise.all([ledger.untilCalled('winner'), ledger.untilCalled('loser')]);

  // The order to abort the loser waits for the lease, and by then the loser has ended by itself.
  skipAhead(LEASE_MS);
  ledger.release('winner');
  await stack.untilItem(run);
  ledger.release('loser');
  await until(async () => (await stack.records(run)).filter(({ type }) => type === 'step_ended').length === 2);
  beat();
  expect(await stack.untilState(run, 'parked')).toMatchObject({ status: 'waiting' });
});

test('a run that has used up its recoveries fails, and its open items are closed', async () => {
  const stack = await startStack(ledger);
  stack.startWorker({ mostRecoveries: 2 });
  const run = await stack.launch(ask('question'));
  await stack.untilState(run, 'parked');
  const loseWorker = () => stack.sql("UPDATE runs SET state = 'leased', due_at = now() WHERE id = $1", run.runId);
  for (const recoveries of [1, 2]) {
    await loseWorker();
    expect(await stack.untilState(run, 'parked')).toMatchObject({ recoveries });
  }
  await loseWorker();
  expect(await stack.ending(run)).toMatchObject({ status: 'failed', error: { code: 'too_many_recoveries' } });
  expect(await stack.rowsIn('work_items', run)).toMatchObject([{ status: 'cancelled' }]);
});

test('a run whose plan is gone fails rather than being tried for ever', async () => {
  const stack = await startStack(ledger);
  const run = await stack.createRun({ planHash: 'gone' });
  await stack.startWorker().take(run);
  expect(await stack.ending(run)).toMatchObject({ status: 'failed', error: { code: 'internal_error' } });
});

test('a run whose wake was lost is woken by the sweeper', async () => {
  const stack = await startStack(ledger);
  const lose = vi.spyOn(stack.queue, 'add').mockRejectedValueOnce(new Error('The queue is down.'));
  stack.startWorker();
  const run = await stack.launch(call('lost-wake'));
  await until(() => lose.mock.calls.length > 0);
  await stack.sql("UPDATE runs SET due_at = now() WHERE state = 'ready'");
  expect(await stack.ending(run)).toMatchObject({ status: 'completed' });
  expect(await stack.row(run)).toMatchObject({ recoveries: 0, wake_generation: 1 });
});
