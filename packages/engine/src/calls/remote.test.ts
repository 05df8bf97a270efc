import { expect, test } from 'vitest';
import { call, flow } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

const child = (options = {}) => ({ ...call('a'), target: { kind: 'workflow', workflow: 'child' }, options }) as const;
const started = (options?) => start(flow('', [child(options)]), { policy: { repeatable: true } });
const ended = (outcome, round = 0) => ({ type: 'remote_ended', path: 'a', round, outcome }) as const;
const waiting = (isWaiting, version) =>
  ({ type: 'remote_waiting', path: 'a', round: 0, waiting: isWaiting, version }) as const;
const cancels = (run) => run.commands.filter(({ type }) => type === 'cancel_remote');
const QUESTION = { prompt: 'Which?', schema: {}, data: null };
const FAILED = { kind: 'error', code: 'tool_error', message: 'No.' };

test('an accepted call needs no worker, and is not sent again when one is lost', () => {
  const run = started();
  run.endCall('a', { kind: 'accepted' });
  run.loseWorker();
  run.post(ended({ kind: 'result', value: 7 }));
  expect([run.sent.length, run.output]).toEqual([1, 7]);
});

test('a repeat after a crash keeps its round, and a retry takes the next and ignores the last', () => {
  const run = started({ retries: 1, retryDelayMs: 0 });
  run.loseWorker();
  run.post(ended(FAILED));
  run.post(ended(FAILED));
  expect([run.sent.map(({ round }) => round), run.status]).toEqual([[0, 0, 1], 'running']);
});

test("a child's waiting passes through, in whatever order the news arrives", () => {
  const run = started();
  run.post(waiting(true, 2));
  run.endCall('a', { kind: 'accepted' });
  const statuses = [waiting(false, 1), waiting(false, 3), waiting(true, 2), waiting(true, 3), waiting(false, 3)].map(
    (news) => run.post(news).state.status,
  );
  expect(statuses).toEqual(['waiting', 'running', 'running', 'waiting', 'waiting']);
});

test('a cancel reaches a child that is still being started, is given again after a crash, and waits for its end', () => {
  const run = started();
  run.cancel();
  run.endCall('a', { kind: 'accepted' });
  run.loseWorker();
  expect([cancels(run).length, run.status]).toEqual([2, 'cancelling']);
  run.post(ended({ kind: 'refused', code: 'child_cancelled', message: 'Cancelled.' }));
  expect(run.status).toBe('cancelled');
});

test("the step's timeout cancels the child, and a result that was already on its way still counts", () => {
  const outcomes = [{ kind: 'result', value: 1 }, FAILED].map((outcome) => {
    const run = started({ timeoutMs: 100, retries: 5 });
    run.endCall('a', { kind: 'accepted' });
    run.pass(100);
    expect(cancels(run)).toHaveLength(1);
    run.post(ended(outcome));
    return run.output ?? run.error?.code;
  });
  expect(outcomes).toEqual([1, 'timed_out']);
});

test('a question that ends the attempt outlives the worker, and the call goes on with its state and answer', () => {
  const run = start(flow('', [call('a')]));
  run.endCall('a', { kind: 'question', question: QUESTION, state: 'kept' });
  run.loseWorker();
  expect([run.status, run.openItems]).toMatchObject(['waiting', [{ kind: 'input', prompt: 'Which?' }]]);
  run.answer('a', 'this');
  expect(run.sent.map(({ resume }) => resume)).toEqual([undefined, { state: 'kept', answer: 'this' }]);
});

test('a question on an open call is answered on that call, and a lost worker makes its outcome unknown', () => {
  const run = start(flow('', [call('a')]));
  const ask = () => run.post({ type: 'call_asked', path: 'a', ticket: run.sent[0].ticket, question: QUESTION });
  expect(ask().state.status).toBe('waiting');
  expect(run.answer('a', 'this').commands).toEqual([{ type: 'answer_call', path: 'a', answer: 'this' }]);
  ask();
  run.loseWorker();
  expect([run.sent.length, run.openItems.map(({ kind }) => kind)]).toEqual([1, ['unknown_outcome']]);
});
