import { describe, expect, test } from 'vitest';
import { ERROR, INTERRUPTED, NOT_SENT, TIMED_OUT } from '../../test/outcomes.ts';
import { call } from '../../test/plans.ts';
import { CALL, runSteps } from '../../test/steps/run-steps.ts';
import { start } from '../../test/world.ts';
import {
  collectForReuse,
  ReplayedRun,
  readEarlierSteps,
  readSnapshot,
  writeEarlierSteps,
  writeSnapshot,
} from '../index.ts';

const POOLED = { via: { pool: 'eu', server: 'tools', tool: 'pay' } };
const kinds = (world) => world.openItems.map(({ kind }) => kind);
const posts = (world) => world.commands.filter(({ type }) => type === 'post_call');

function leftBy(world, choice = {}) {
  const replayed = new ReplayedRun('before', world.plan, world.state.input);
  for (const event of world.events) replayed.replay(event);
  return readEarlierSteps(writeEarlierSteps(collectForReuse(replayed, [], world.error ?? null, choice)));
}
const retryOf = (world, setting = {}) => start(world.plan, { earlier: leftBy(world), ...setting });

describe('within one run', () => {
  const AGENT = ` [{id: a, type: agent, agent_id: clerk, prompt: Pay.}]
agents: {clerk: {model: m, instructions: Be brief., tools: [Bank.pay]}}`;
  const SERVICE = { kind: 'service', service: 'Bank', method: 'pay', requires_approval: false };
  const wants = (values, choice = SERVICE) => ({
    text: '',
    failure: null,
    tool_calls: [{ choice, arguments: values, transfer_to: null, problem: null }],
  });

  function callsAgain(outcome, values, setting = {}) {
    const world = runSteps(AGENT, {}, setting);
    world.policy = { repeatable: true };
    const turn = (path, asked) => {
      world.policy = {};
      world.finish(path, wants(asked));
      world.policy = { repeatable: true };
    };
    turn('a/turn', { sum: 1 });
    world.endCall('a/tools[0]/call', outcome);
    turn('a/turn#2', values);
    return world;
  }
  const lost = (code, more = {}) => ({ kind: 'refused', code, message: 'No result.', ...more });

  test.each([
    ['whose result was too large', lost('limit_exceeded'), { sum: 1 }],
    ['whose result was not JSON', lost('invalid_result'), { sum: 1 }],
    ['whose task was lost, even in other words', lost('task_lost', { uncertain: true }), { sum: 1, note: 'again' }],
  ])("a model's next turn does not repeat a call %s, until a person says so", (_, outcome, values) => {
    const world = callsAgain(outcome, values);
    expect([world.inFlight, kinds(world)]).toEqual([[], ['unknown_outcome']]);
    world.policy = {};
    world.answer('a/tools#2[0]/call', { resolution: 'retry' });
    expect(world.inFlight).toEqual(['a/tools#2[0]/call']);
  });

  test.each([
    ['that the tool failed', ERROR, { sum: 1 }],
    ['for less than was too large', lost('limit_exceeded'), { sum: 0 }],
  ])('a model may call again after a call %s', (_, outcome, values) => {
    expect(callsAgain(outcome, values).inFlight).toEqual(['a/tools#2[0]/call']);
  });

  test('events of version 1, which did not look for such repeats, replay as they were', () => {
    expect(callsAgain(lost('limit_exceeded'), { sum: 1 }, { semantics: 1 }).inFlight).toHaveLength(1);
  });

  test("a model's call is the same under a service's name and its server's", () => {
    const aliased = runSteps(AGENT, {}, { policy: { server: 'bank' } });
    aliased.finish('a/turn', wants({ sum: 1 }));
    aliased.endCall('a/tools[0]/call', lost('task_lost', { uncertain: true }));
    const direct = { kind: 'tool', server: 'bank', tool: 'pay', requires_approval: false };
    aliased.policy = {};
    aliased.finish('a/turn#2', wants({ sum: 1 }, direct));
    expect(kinds(aliased)).toEqual(['unknown_outcome']);
  });

  test.each([
    ['is the same once an upgrade makes its service a server', true, ['unknown_outcome']],
    ['that version 2 took for another replays as it was', false, []],
  ])('a call %s', (_, isUpgraded, items) => {
    const world = runSteps(AGENT, {}, { semantics: 2 });
    world.finish('a/turn', wants({ sum: 1 }));
    world.endCall('a/tools[0]/call', lost('task_lost', { uncertain: true }));
    if (isUpgraded) world.post({ type: 'upgraded', semantics: 3 });
    world.policy = { server: 'Bank' };
    world.finish('a/turn#2', wants({ sum: 1 }));
    expect(kinds(world)).toEqual(items);
  });

  const UNSURE = lost('unknown_outcome', { uncertain: true });
  test.each([
    ['with other arguments', `${CALL}, input: {why: $_last_error.step}, on_unknown: fail`, INTERRUPTED, {}],
    ['that is a child run', 'type: workflow, workflow_id: pay', UNSURE, { repeatable: true }],
    ['whose child was cancelled', 'type: workflow, workflow_id: pay', lost('child_cancelled'), { repeatable: true }],
    [
      "whose agent's task was cancelled",
      'type: a2a, agent: billing, message: Pay.',
      lost('task_cancelled'),
      { annotatedSafe: true },
    ],
  ])('a jump back from on_error asks before it comes to a step %s', (_, step, outcome, policy) => {
    const world = runSteps(
      ` [{id: first, type: assign, set: {_last_error: {step: none}}, next: pay}, {id: pay, ${step}, on_error: pay}]`,
      {},
      { policy },
    );
    world.endCall('pay', outcome);
    expect([world.sent.length, kinds(world)]).toEqual([1, ['unknown_outcome']]);
    world.answer('pay#2', { resolution: 'retry' });
    expect(world.inFlight).toEqual(['pay#2']);
  });

  test("a list's next item is not held up by an unknown outcome for the one before", () => {
    const world = runSteps(
      ` [{id: all, type: loop, over: [1, 2], do: [{id: pay, ${CALL}, input: {n: $item}, on_unknown: fail, on_error: skip}, {id: skip, type: assign, set: {a: 1}}]}]`,
    );
    world.endCall('all[0]/pay', INTERRUPTED);
    expect(world.inFlight).toEqual(['all[1]/pay']);
  });

  test('a repeatable call that the run comes back to keeps its key', () => {
    const world = runSteps(` [{id: pay, ${CALL}, repeatable: true, on_error: pay}]`);
    for (const path of ['pay', 'pay#2']) world.endCall(path, TIMED_OUT);
    expect(world.sent.map(({ origin }) => origin?.path)).toEqual([undefined, 'pay', 'pay']);
  });

  test('a failure that version 1 took for definite is asked about when the run comes back to it', () => {
    const world = runSteps(
      ` [{id: pay, ${CALL}, on_error: wait}, {id: wait, type: sleep, duration: 1, next: pay}]`,
      {},
      { semantics: 1 },
    );
    world.endCall('pay', ERROR);
    world.post({ type: 'upgraded', semantics: 2 });
    world.pass(1000);
    expect(kinds(world)).toEqual(['unknown_outcome']);
  });

  test('a jump back from on_error does not repeat an unknown outcome, nor go round for ever', () => {
    const world = runSteps(` [{id: pay, ${CALL}, on_unknown: fail, on_error: pay}]`);
    world.endCall('pay', INTERRUPTED);
    expect([world.sent.length, kinds(world)]).toEqual([1, ['unknown_outcome']]);
  });
});

describe('a retry of the run', () => {
  test('asks about a pooled call whose outcome was unknown', () => {
    const world = start(call('pay'), { policy: POOLED });
    world.endCall('', INTERRUPTED, posts(world)[0].send.ticket);
    world.answer('', { resolution: 'fail' });
    const next = retryOf(world, { policy: POOLED });
    expect([posts(next), kinds(next)]).toEqual([[], ['unknown_outcome']]);
  });

  test('asks before it repeats a call whose result was not JSON', () => {
    const world = start(call('pay'));
    world.endCall('', { kind: 'refused', code: 'invalid_result', message: 'It holds Infinity.' });
    expect(kinds(retryOf(world))).toEqual(['approval']);
  });

  test("asks before it gives an agent a cancelled task's work again, and then under a new id", () => {
    const policy = { annotatedSafe: true };
    const world = start({ ...call('ask'), target: { kind: 'a2a', agent: 'billing' } }, { policy });
    world.endCall('', { kind: 'pending', state: {}, afterMs: 1000 });
    world.cancel();
    world.post({
      type: 'remote_ended',
      path: '',
      round: 0,
      outcome: { kind: 'refused', code: 'task_cancelled', message: '' },
    });
    const next = retryOf(world, { policy });
    expect([next.sent, kinds(next)]).toEqual([[], ['unknown_outcome']]);
    next.answer('', { resolution: 'retry' });
    expect(next.sent).toMatchObject([{ origin: undefined }]);
  });

  test('from the start does again what is harmless, and nothing else', () => {
    const steps = ` [{id: pay, ${CALL}, next: look}, {id: look, ${CALL}, input: {a: 1}, repeatable: true, next: last}, {id: last, ${CALL}, input: {a: 2}}]`;
    const world = runSteps(steps);
    for (const path of ['pay', 'look']) world.finish(path, 1);
    world.endCall('last', ERROR);
    expect(runSteps(steps, {}, { earlier: leftBy(world, { fromStart: true }) }).inFlight).toEqual(['look']);
  });
});

describe('what version 1 recorded', () => {
  const UNAVAILABLE = { kind: 'not_sent', message: 'The server "s" at http://s answered HTTP 503: it takes no calls.' };
  function failedOn(outcome, semantics) {
    const world = start(call('pay'), { semantics });
    while (world.inFlight.length > 0) {
      world.endCall('', outcome);
      world.pass(60_000);
    }
    return world;
  }

  test.each([
    ['a 503', UNAVAILABLE, 1, ['unknown_outcome']],
    ["a tool's or a bridge's error", ERROR, 1, ['unknown_outcome']],
    ["a service's error", { ...ERROR, code: 'service_error' }, 1, ['unknown_outcome']],
    ['a refused connection', NOT_SENT, 1, []],
    ['a 503 that the operator vouches for', UNAVAILABLE, 2, []],
    ["a tool's own error", ERROR, 2, []],
  ])('a retry after %s (%j) under version %i opens the items %j', (_, outcome, semantics, items) => {
    expect(kinds(retryOf(failedOn(outcome, semantics)))).toEqual(items);
  });

  test('a failed call that one of its retries took over counts as unknown', () => {
    const stored = JSON.stringify(leftBy(failedOn(ERROR, 2)));
    expect(kinds(start(call('pay'), { earlier: readEarlierSteps(stored) }))).toEqual(['unknown_outcome']);
  });

  test.each([
    [{}, 1],
    [{ repeatable: true }, 2],
  ])('a call with the policy %j that is between two attempts at the upgrade is sent %i times', (policy, count) => {
    const world = start(call('pay', {}, { retries: 1 }), { semantics: 1, policy });
    world.endCall('', ERROR);
    world.post({ type: 'upgraded', semantics: 2 });
    world.pass(60_000);
    expect(world.sent).toHaveLength(count);
  });

  test('a call that version 2 left between two attempts is simply tried again', () => {
    const world = start(call('pay', {}, { retries: 1 }), { semantics: 2 });
    world.endCall('', ERROR);
    world.post({ type: 'upgraded', semantics: 3 });
    world.pass(60_000);
    expect([world.sent.length, world.openItems]).toEqual([2, []]);
  });

  test('a snapshot gets the fields that it lacks', () => {
    const { semantics: _, unsettled: _unsettled, quarantine: _quarantine, ...old } = start(call('pay')).state;
    const state = readSnapshot(writeSnapshot(old));
    expect([state.semantics, state.unsettled.size, state.quarantine]).toEqual([1, 0, null]);
  });
});

describe('in quarantine', () => {
  const THREE = ` [{id: wait, type: sleep, duration: 1, next: look}, {id: look, ${CALL}, repeatable: true, next: pay}, {id: pay, ${CALL}, on_unknown: fail, next: tell}, {id: tell, ${CALL}, input: {a: 1}}]`;
  function held() {
    const world = runSteps(THREE);
    world.post({ type: 'quarantined', since: 10 });
    world.pass(1000);
    world.finish('look');
    return world;
  }
  const answersIn = (commands) => commands.filter(({ type }) => type === 'answer_item');

  test('a repeatable call is made, and each other call is asked about, whatever on_unknown says', () => {
    const world = held();
    expect([world.inFlight, kinds(world)]).toEqual([[], ['unknown_outcome']]);
    world.answer('pay', { resolution: 'retry' });
    world.finish('pay');
    expect(world.openItems).toMatchObject([{ path: 'tell', prompt: expect.stringContaining('gone back in time') }]);
  });

  test('a release answers the open item, also after a crash, and no later call is held', () => {
    const world = held();
    const answer = { path: 'pay', output: { resolution: 'retry' }, by: 'ada' };
    expect(answersIn(world.post({ type: 'released', since: 10, by: 'ada' }).commands)).toMatchObject([answer]);
    world.loseWorker();
    expect(answersIn(world.commands)).toMatchObject([answer, answer]);
    world.answer('pay', answer.output);
    world.finish('pay');
    expect(world.inFlight).toEqual(['tell']);
  });

  test('the release from an earlier quarantine changes nothing', () => {
    expect(held().post({ type: 'released', since: 9, by: 'ada' }).commands).toEqual([]);
  });

  test('a call that was in flight is asked about once, and no release answers for it', () => {
    const world = start(call('pay'));
    world.post({ type: 'quarantined', since: 10 });
    world.loseWorker();
    const released = start(call('pay'));
    released.state = world.state;
    expect(released.post({ type: 'released', since: 10, by: 'ada' }).commands).toEqual([]);
    world.answer('', { resolution: 'retry' });
    expect(world.inFlight).toEqual(['']);
  });

  test('a held call that a person failed is still unknown to a retry of the run', () => {
    const world = held();
    world.answer('pay', { resolution: 'fail' });
    const next = retryOf(world);
    expect([next.sent, next.error.code]).toEqual([[], 'unknown_outcome']);
  });

  test('a pooled call that may not be stored yet is withdrawn', () => {
    const world = start(call('pay'), { policy: POOLED });
    world.post({ type: 'quarantined', since: 10 });
    expect(posts(world).at(-1)).toMatchObject({ stop: true });
  });
});

describe('what a person typed, and nobody could check', () => {
  function typed(world, output, misfit) {
    world.policy = { misfit };
    world.post({ type: 'item_answered', path: '', item: world.openItems[0].item, output, by: 'ada', unchecked: true });
    world.policy = {};
  }

  test('is asked for again if it does not fit as arguments, and the edit is undone', () => {
    const world = start(call('pay', { id: 'A1' }, { requiresApproval: true }));
    typed(world, { approved: true, arguments: { id: 7 } }, 'arguments.id must be string');
    const prompt = expect.stringContaining('arguments.id must be string');
    expect([world.sent, world.openItems]).toMatchObject([[], [{ prompt, data: { arguments: { id: 'A1' } } }]]);
    typed(world, { approved: true, arguments: { id: 'A2' } });
    expect(world.sent).toMatchObject([{ arguments: { id: 'A2' } }]);
  });

  test('is asked for again if it does not fit as a result, and nothing is sent', () => {
    const world = start(call('pay'));
    world.loseWorker();
    typed(world, { resolution: 'result', result: 1 }, 'result must be object');
    expect(kinds(world)).toEqual(['unknown_outcome']);
    typed(world, { resolution: 'result', result: {} });
    expect([world.sent.length, world.status, world.output]).toEqual([1, 'completed', {}]);
  });
});
