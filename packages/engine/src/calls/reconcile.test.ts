import { describe, expect, test } from 'vitest';
import { env } from '../../test/expressions.ts';
import { ERROR, INTERRUPTED, NOT_SENT, TIMED_OUT } from '../../test/outcomes.ts';
import { call, plan } from '../../test/plans.ts';
import { CALL, runSteps } from '../../test/steps/run-steps.ts';
import { start, type World } from '../../test/world.ts';
import { collectForReuse, findReconcileRule, ReplayedRun } from '../index.ts';

const RULE = {
  tool: 'list',
  arguments: { order: '${{ args.order }}' },
  happened: 'result.exists(r, r.key == key)',
  result: '${{ result.filter(r, r.key == key)[0] }}',
  retryAfterMs: 30_000,
};
const manual = ['prepare_call'] as const;
const kinds = (world) => world.openItems.map(({ kind }) => kind);
const verdicts = (world) => world.recorded('step_probed').map(({ verdict }) => verdict);
const paths = (world) => world.sent.map(({ path }) => path);

/** Prepares each call as it is asked for, with one policy for probes and another for all else. */
function serve(world: World, { policy = {}, probe = { annotatedSafe: true } } = {}) {
  const post = world.post.bind(world);
  let served = 0;
  const catchUp = () => {
    for (; served < world.commands.length; served++) {
      const { type, path, typed } = world.commands[served];
      const given = path?.includes('probe') ? probe : { ...policy, ...(!typed && { misfit: undefined }) };
      if (type === 'prepare_call') post({ type: 'call_prepared', path, ticket: `t${served}`, policy: given });
    }
  };
  world.post = (signal) => {
    const step = post(signal);
    catchUp();
    return step;
  };
  catchUp();
  return world;
}

const paying = (rule = {}, { options = {}, earlier, ...policies } = {}) =>
  serve(
    start(call('pay', { order: 7 }, { reconcile: { ...RULE, ...rule }, ...options }), { manual, earlier }),
    policies,
  );

function lost(...given: Parameters<typeof paying>) {
  const world = paying(...given);
  world.endCall('', INTERRUPTED);
  return world;
}

function leftBy(world) {
  const replayed = new ReplayedRun('before', world.plan, world.state.input);
  for (const event of world.events) replayed.replay(event);
  return collectForReuse(replayed, [], world.error ?? null, {});
}

test.each([
  ['its timeout passes', (world) => world.endCall('', TIMED_OUT)],
  ['its connection breaks', (world) => world.endCall('', INTERRUPTED)],
  ['its worker dies', (world) => world.loseWorker()],
])('a call that had its effect goes on with the result of the probe when %s', (_, happen) => {
  const world = paying();
  happen(world);
  expect(world.sent.at(-1)).toMatchObject({ step: 'pay:probe', arguments: { order: 7 } });
  world.finish('probe', [{ key: 'other/' }, { key: 'run/', id: 2 }]);
  expect([world.output, paths(world), verdicts(world)]).toEqual([{ key: 'run/', id: 2 }, ['', 'probe'], ['happened']]);
  expect(world.endOf('').reconciled).toBe(true);
});

test('a call is made again only when a probe that starts after retry_after agrees, and is approved once', () => {
  const world = paying({}, { options: { requiresApproval: true } });
  world.answer('', { approved: true });
  world.endCall('', INTERRUPTED);
  world.finish('probe', []);
  world.pass(29_999);
  world.loseWorker();
  expect([paths(world), world.status]).toEqual([['', 'probe'], 'running']);
  world.pass(1);
  world.finish('probe#2', []);
  world.finish('', 'paid');
  expect([world.output, verdicts(world), world.endOf('').reconciled]).toEqual([
    'paid',
    ['not_found', 'did_not_happen'],
    undefined,
  ]);
});

test('a slow probe that started before retry_after does not count as the second', () => {
  const world = lost();
  world.pass(60_000);
  world.finish('probe', []);
  world.pass(0);
  expect(world.inFlight).toEqual(['probe#2']);
});

test('a call that is lost every time is repeated three times, and then a person is asked', () => {
  const world = lost();
  while (world.inFlight.length > 0) {
    const [path] = world.inFlight;
    if (path === '') world.endCall('', INTERRUPTED);
    else world.finish(path, []);
    world.pass(30_000);
  }
  expect([paths(world).filter((path) => path === '').length, kinds(world)]).toEqual([4, ['unknown_outcome']]);
});

test.each([true, false])('a late result wins, when the first probe has answered is %s', (hasAnswered) => {
  const world = lost();
  if (hasAnswered) world.finish('probe', []);
  world.finish('', 'late', world.sent[0].ticket);
  world.pass(60_000);
  expect([world.status, world.output, paths(world)]).toEqual(['completed', 'late', ['', 'probe']]);
});

test('late word that the call was never sent ends the wait', () => {
  const world = lost();
  world.finish('probe', []);
  world.endCall('', NOT_SENT, world.sent[0].ticket);
  world.pass(60_000);
  expect(paths(world)).toEqual(['', 'probe', '']);
});

describe('a person is asked, and shown what the probe said,', () => {
  test.each([
    ['with no retry_after', { retryAfterMs: undefined }, {}, [], 'With no "retry_after"'],
    ['if "happened" fails', {}, {}, { a: 1 }, '"happened" failed'],
    ['if "happened" is not true or false', { happened: 'result' }, {}, 'no', '"happened" failed'],
    ['if "result" fails', { result: '${{ result[5] }}' }, {}, [{ key: 'run/' }], '"result" failed'],
    ['if the result does not fit', {}, { misfit: 'result lacks id' }, [{ key: 'run/' }], 'result lacks id'],
    ['if the settings forbid repeats', {}, { repeatable: false }, [], 'does not count'],
  ])('%s', (_, rule, policy, result, words) => {
    const world = lost(rule, { policy });
    world.finish('probe', result);
    world.pass(60_000);
    expect(world.openItems).toMatchObject([{ prompt: expect.stringContaining(words), data: { probe: { result } } }]);
    expect([paths(world), world.status]).toEqual([['', 'probe'], 'waiting']);
  });

  test('if the probe fails after its own retries', () => {
    const world = lost();
    while (world.inFlight.length > 0) {
      world.endCall('probe', ERROR);
      world.pass(5000);
    }
    expect([world.sent.length, world.openItems]).toMatchObject([4, [{ data: { probe: { error: ERROR.message } } }]]);
  });
});

test.each([
  ['cannot be reached', NOT_SENT],
  ['is away behind a proxy', { ...INTERRUPTED, isOutage: true }],
])('a probe outlasts half a minute in which its server %s', (_, outcome) => {
  const world = lost();
  for (let ms = 0; ms < 30_000; ms += 250) {
    if (world.inFlight.length > 0) world.endCall('probe', outcome);
    world.pass(250);
  }
  world.pass(5000);
  world.finish('probe', [{ key: 'run/' }]);
  expect([world.status, kinds(world)]).toEqual(['completed', []]);
});

test('a task that its server has lost is probed, but not started again', () => {
  const ends = [[{ key: 'run/' }], []].map((result) => {
    const world = paying();
    world.endCall('', { kind: 'refused', code: 'task_lost', message: 'Gone.', uncertain: true });
    world.finish('probe', result);
    world.pass(60_000);
    return [world.status, world.sent.length];
  });
  expect(ends).toEqual([
    ['completed', 2],
    ['waiting', 2],
  ]);
});

test('a probe that is not repeatable is never sent', () => {
  const world = lost({}, { probe: {} });
  expect([paths(world), world.openItems]).toMatchObject([
    [''],
    [{ prompt: expect.stringContaining('not repeatable') }],
  ]);
});

test("a pool's worker sends a probe only if it is annotated as safe", () => {
  const world = lost({}, { probe: { via: { pool: 'eu', server: 'tools', tool: 'list' } } });
  const { send } = world.commands.find(({ type }) => type === 'post_call');
  world.post({ type: 'call_ended', path: 'probe', ticket: send.ticket, outcome: NOT_SENT, annotatedSafe: false });
  world.pass(250);
  expect([send.needsAnnotation, kinds(world)]).toEqual([true, ['unknown_outcome']]);
});

test('a probe is not made with the placeholder of an environment variable', () => {
  const world = serve(
    start(plan(call('pay', { order: env('ORDER') }, { reconcile: RULE }), { env: ['ORDER'] }), { manual }),
  );
  world.endCall('', INTERRUPTED);
  expect([paths(world), kinds(world)]).toEqual([[''], ['unknown_outcome']]);
});

test('on_unknown: fail applies once reconciling has given up', () => {
  const world = lost({ retryAfterMs: undefined }, { options: { onUnknown: 'fail' } });
  expect(world.status).toBe('running');
  world.finish('probe', []);
  expect(world.error).toMatchObject({ code: 'unknown_outcome', outcome: 'unknown' });
});

test("the settings' rule wins over the step's", () => {
  const world = paying({}, { policy: { repeatable: false, reconciles: true } });
  world.rule = { tool: 'find', arguments: {}, happened: 'result' };
  world.loseWorker();
  world.finish('probe', true);
  expect([world.recorded('step_started')[1].target.tool, world.output]).toEqual(['find', true]);
});

test('in quarantine a probe can find a call, but never has it made', () => {
  const ends = [[{ key: 'run/pay' }], []].map((result) => {
    const steps = ` [{id: wait, type: sleep, duration: 1, next: pay}, {id: pay, ${CALL}, input: {order: 7}}]`;
    const world = serve(runSteps(steps, {}, { manual }), { policy: { repeatable: false, reconciles: true } });
    world.rule = RULE;
    world.post({ type: 'quarantined', since: 10 });
    world.pass(1000);
    world.finish('pay/probe', result);
    world.pass(60_000);
    return [world.status, paths(world)];
  });
  expect(ends).toEqual([
    ['completed', ['pay/probe']],
    ['waiting', ['pay/probe']],
  ]);
});

test('a call that the run comes back to is probed, and repeated, under the key of the first visit', () => {
  const steps = ` [{id: pay, ${CALL}, input: {order: 7}, on_unknown: fail, on_error: pay}]`;
  const world = serve(runSteps(steps, {}, { manual }), { policy: { repeatable: false, reconciles: true } });
  world.rule = RULE;
  world.endCall('pay', INTERRUPTED);
  world.finish('pay/probe', 'nonsense');
  world.finish('pay#2/probe', []);
  world.pass(30_000);
  world.finish('pay#2/probe#2', []);
  expect(world.events.findLast(({ type }) => type === 'rule_read').key).toBe('run/pay');
  expect(world.sent.at(-1)).toMatchObject({ path: 'pay#2', origin: { path: 'pay' } });
});

describe('a retry of the run', () => {
  test("probes afresh for a call that was cancelled while in doubt, under the earlier run's key", () => {
    const first = lost();
    first.finish('probe', []);
    first.cancel();
    expect(first.endOf('').error).toMatchObject({ outcome: 'unknown' });
    const world = paying({}, { earlier: leftBy(first) });
    world.finish('probe', [{ key: 'before/' }]);
    expect([world.output, paths(world)]).toEqual([{ key: 'before/' }, ['probe']]);
  });

  test('reuses a reconciled result', () => {
    const first = lost();
    first.finish('probe', [{ key: 'run/' }]);
    const world = paying({}, { earlier: leftBy(first) });
    expect([world.output, world.sent]).toEqual([{ key: 'run/' }, []]);
  });

  test('asks a person if an approver had changed the arguments', () => {
    const policy = { requiresApproval: true };
    const first = paying({}, { policy });
    first.answer('', { approved: true, arguments: { order: 8 } });
    first.endCall('', INTERRUPTED);
    first.finish('probe', []);
    first.cancel();
    const world = paying({}, { policy, earlier: leftBy(first) });
    expect([world.sent, kinds(world)]).toEqual([[], ['unknown_outcome']]);
  });
});

test("a service's rule holds for its tool under every name", () => {
  const services = new Map([
    ['Bank', { server: 'bank', methods: new Map([['pay', { reconcile: RULE }]]) }],
    ['Other', { server: 'bank', methods: new Map() }],
  ]);
  const targets = [
    { kind: 'service', service: 'Bank', method: 'pay' },
    { kind: 'service', service: 'Other', method: 'pay' },
    { kind: 'tool', server: 'bank', tool: 'pay' },
    { kind: 'tool', server: 'shop', tool: 'pay' },
  ];
  const named = { ...RULE, server: 'Bank' };
  const found = targets.map((target) => findReconcileRule({ servers: new Map(), services, agents: new Map() }, target));
  expect(found).toEqual([RULE, named, named, undefined]);
});

test('a rule from another service repeats no call that lacked the key which its probe looks for', () => {
  const methods = new Map([['pay', { reconcile: RULE, idempotencyArgument: 'request_id' }]]);
  const settings = {
    servers: new Map(),
    services: new Map([['Bank', { server: 'bank', methods }]]),
    agents: new Map(),
  };
  const { retryAfterMs: _, ...withoutRepeat } = RULE;
  const found = findReconcileRule(settings, { kind: 'tool', server: 'bank', tool: 'pay' });
  expect(found).toEqual({ ...withoutRepeat, server: 'Bank' });
});

test('an unknown outcome holds back another method that makes the same request', () => {
  const steps = ` [{id: a, ${CALL}, on_unknown: fail, on_error: b}, {id: b, type: call, service: other, method: twin}]`;
  const world = runSteps(steps, {}, { policy: { sameAs: { server: 'shop', tool: 'act' } } });
  world.endCall('a', INTERRUPTED);
  expect([paths(world), kinds(world)]).toEqual([['a'], ['unknown_outcome']]);
});

test.each([
  ['under another name, which may put the key elsewhere', INTERRUPTED, 'type: call, service: other, method: twin'],
  ['after it was a task', { kind: 'refused', code: 'task_lost', message: 'Gone.', uncertain: true }, CALL],
])('a later step probes for an unsettled call, but does not repeat it %s', (_, outcome, again) => {
  const steps = ` [{id: a, ${CALL}, on_unknown: fail, on_error: b}, {id: b, ${again}}]`;
  const policy = { repeatable: false, reconciles: true, sameAs: { server: 'shop', tool: 'act' } };
  const world = serve(runSteps(steps, {}, { manual }), { policy });
  world.rule = { ...RULE, arguments: {} };
  world.endCall('a', outcome);
  world.finish('a/probe', 'nonsense');
  world.finish('b/probe', []);
  expect([paths(world), kinds(world)]).toEqual([['a', 'a/probe', 'b/probe'], ['unknown_outcome']]);
});
