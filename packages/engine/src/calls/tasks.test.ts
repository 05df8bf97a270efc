import { describe, expect, test } from 'vitest';
import { call, flow, wait } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

const PENDING = { kind: 'pending', state: { task: 't1' }, afterMs: 100 };
const DOWN = { kind: 'not_sent', message: 'Down.' };
const calling = (kind, options = {}) => start(flow('', [{ ...call('a'), target: { kind, agent: 'peer' }, options }]));
const cancels = (run) => run.commands.filter(({ type }) => type === 'cancel_remote');
const stopped = (run, path = 'a') =>
  run.post({
    type: 'remote_ended',
    path,
    round: 0,
    outcome: { kind: 'refused', code: 'task_cancelled', message: 'Stopped.' },
  });

describe('a task on another agent', () => {
  test('is in doubt only until its id is recorded, and is then looked at again after a crash', () => {
    const early = calling('a2a');
    early.loseWorker();
    expect(early.openItems).toMatchObject([{ kind: 'unknown_outcome' }]);
    const late = calling('a2a');
    late.endCall('a', PENDING);
    late.pass(100);
    late.loseWorker();
    late.pass(250);
    expect(late.sent.map(({ resume }) => resume?.state)).toEqual([undefined, PENDING.state, PENDING.state]);
  });

  test('that cannot be reached for long becomes a work item, whose retry looks again', () => {
    const run = calling('a2a');
    run.endCall('a', PENDING);
    while (run.openItems.length === 0) {
      run.pass(30_000);
      run.endCall('a', DOWN);
    }
    run.answer('a', { resolution: 'retry' });
    expect(run.sent.filter(({ resume }) => !resume)).toHaveLength(1);
    expect(run.inFlight).toEqual(['a']);
  });

  test.each([
    ['a2a', 'error', 'agent_error'],
    ['a2a', 'error', 'a_code_that_is_new'],
    ['a2a', 'refused', 'bad_agent_card'],
    ['handoff', 'refused', 'agent_refused'],
    ['handoff', 'refused', 'proxy_unauthorized'],
  ])('is looked at again, and not started afresh, when a look of %s ends as %s with %s', (target, kind, code) => {
    const run = calling(target, { retries: 1 });
    run.endCall('a', PENDING);
    run.pass(100);
    run.endCall('a', { kind, code, message: 'No.' });
    run.pass(1000);
    expect(run.sent.map(({ resume }) => resume?.state)).toEqual([undefined, PENDING.state, PENDING.state]);
  });

  test("that fails is started afresh by the step's retries", () => {
    const run = calling('a2a', { retries: 1 });
    run.endCall('a', PENDING);
    run.pass(100);
    run.endCall('a', { kind: 'error', code: 'task_failed', message: 'No.' });
    run.pass(1000);
    expect(run.sent.at(-1)).toMatchObject({ round: 1, resume: undefined });
  });

  test('is cancelled when its time is up', () => {
    const run = calling('a2a', { timeoutMs: 50 });
    run.endCall('a', PENDING);
    run.pass(50);
    expect(cancels(run)).toMatchObject([{ task: { state: PENDING.state } }]);
    stopped(run);
    expect(run.error.code).toBe('timed_out');
  });

  test.each(['sending', 'pausing', 'looking', 'asking'])(
    'is cancelled with its run while %s, by the next worker too',
    (moment) => {
      const run = calling('a2a');
      if (moment !== 'sending') run.endCall('a', PENDING);
      if (moment === 'looking' || moment === 'asking') run.pass(100);
      if (moment === 'asking')
        run.endCall('a', { kind: 'question', question: { prompt: '?', schema: {}, data: null }, state: PENDING.state });
      run.cancel();
      if (run.inFlight.length > 0)
        run.endCall('a', moment === 'sending' ? PENDING : { kind: 'interrupted', message: 'Aborted.' });
      run.loseWorker();
      expect([run.status, cancels(run).length]).toEqual(['cancelling', 2]);
      stopped(run);
      expect([run.status, run.endOf('a').error]).toEqual(['cancelled', null]);
    },
  );
});

describe('a handoff', () => {
  test('is retried after 1, 2 and 4 seconds under one message id, and then escalates', () => {
    const run = calling('handoff');
    while (run.openItems.length === 0) {
      run.endCall('a', DOWN);
      run.pass(4000);
    }
    expect(run.recorded('step_retrying').map(({ delayMs }) => delayMs)).toEqual([1000, 2000, 4000]);
    expect(run.openItems).toMatchObject([{ kind: 'escalation', data: { agent: 'peer', reason: 'Down.' } }]);
    run.answer('a', { resolution: 'retry' });
    expect(run.sent.map(({ round }) => round)).toEqual([0, 0, 0, 0, 0]);
  });

  test('that is refused escalates at once', () => {
    const run = calling('handoff');
    run.endCall('a', { kind: 'refused', code: 'agent_refused', message: 'No.' });
    run.answer('a', { resolution: 'fail' });
    expect(run.error).toEqual({ code: 'handoff_failed', step: 'a', message: expect.stringContaining('ada') });
  });
});

describe('a work item that is handed off', () => {
  const request = { work_item: 'w', input: { schema: { type: 'number' } } };
  const handOff = (run, operation) =>
    run.post({ type: 'item_handed_off', path: 'w', item: 1, to: 'peer', by: 'ada', request, operation });
  const handed = () => {
    const run = start(flow('', [wait('w', { item: 'input' })]));
    handOff(run, 'first');
    return run;
  };
  const answers = (run) => run.commands.filter(({ type }) => type === 'answer_item');

  test("gets the agent's answer through its row, even if the worker dies first", () => {
    const run = handed();
    expect(run.recorded('step_started').at(-1)).toMatchObject({
      id: 'w',
      path: 'w/handoff',
      target: { kind: 'handoff', agent: 'peer' },
    });
    run.finish('w/handoff', 7);
    run.loseWorker();
    expect(answers(run)).toMatchObject([{ item: 1, output: 7, by: 'peer, for ada' }, { output: 7 }]);
    expect(run.status).toBe('running');
  });

  test('escalates an answer that does not fit, and stays open if the handoff is failed', () => {
    const run = handed();
    run.finish('w/handoff', 'seven');
    run.answer('w/handoff', { resolution: 'fail' });
    expect([run.status, answers(run), run.openItems.length]).toEqual(['waiting', [], 1]);
  });

  test('has the task cancelled when a person answers first', () => {
    const run = handed();
    run.endCall('w/handoff', PENDING);
    run.answer('w', 3);
    expect(cancels(run)).toHaveLength(1);
    stopped(run, 'w/handoff');
    expect(run.output).toBe(3);
  });

  test('takes a second handoff in place of the first, and ignores a repeat', () => {
    const run = handed();
    handOff(run, 'first');
    expect(run.aborted).toEqual([]);
    handOff(run, 'second');
    expect([run.aborted, run.sent.at(-1).path]).toEqual([['w/handoff'], 'w/handoff#2']);
  });
});
