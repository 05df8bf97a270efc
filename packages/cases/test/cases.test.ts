import { describe, expect, test } from 'vitest';
import { testWorkflow } from '../src/index.ts';
import { NO_SETTINGS } from './no-settings.ts';

const mcp = (id, more = {}) => ({ id, type: 'mcp', server: 'shop', tool: id, ...more });
const steps = (...list) => ({
  name: 'Flow',
  steps: list.map((step, index) => ({ next: list[index + 1]?.id, ...step })),
});
const end = (result) => ({ id: 'done', type: 'end', result });
const PAY = steps(mcp('pay', { arguments: { total: 9, to: 'Ada' }, output: 'paid' }), end('$paid'));

const report = (workflow, cases, options?) =>
  testWorkflow(
    { source: JSON.stringify(workflow), cases: cases.map((one) => ({ name: 'it', ...one })) },
    { settings: NO_SETTINGS, ...options },
  );

async function problems(workflow, one, options?) {
  const { cases } = await report(workflow, [one], options);
  return cases[0].problems.map(({ message }) => message).join('\n');
}

describe('a case fails', () => {
  const paid = { mocks: { pay: { result: { ids: [1, 2], ok: true } } } };
  test.each([
    [{}, 'The call to shop.pay at pay has no mock'],
    [{ mocks: { pay: [] } }, 'have been used up'],
    [{ mocks: { pay: { text: 'Hi' } } }, 'goes to no model'],
    [{ mocks: { pay: { error: 'No' } } }, 'expected completed, got failed at pay (tool_error): No'],
    [{ mocks: { pay: { error: 'No' } }, expect: { error: 'Yes' } }, 'expected it to hold "Yes", got "No"'],
    [{ mocks: { pay: { error: 'No' } }, expect: { error: { code: 'x' } } }, 'error.code: expected "x"'],
    [{ mocks: { pay: { unknown: true } } }, 'got waiting. Nothing under answers or timeouts is left for "pay"'],
    [{ mocks: { pay: { unknown: true } }, answers: { pay: { approved: true } } }, 'does not fit the work item'],
    [{ mocks: { pay: { unknown: true } }, timeouts: ['pay'], expect: { status: 'waiting' } }, 'has no timeout'],
    [{ mocks: { pay: { pending: true } } }, 'still pending'],
    [{ ...paid, expect: { output: { ids: [1, 3] } } }, 'output.ids[1]: expected 3, got 2\noutput.ok: expected nothing'],
    [{ ...paid, expect: { output: null } }, 'output: expected null'],
    [{ ...paid, expect: { calls: ['pay', 'pay'] } }, 'calls differ from number 2 on'],
    [{ ...paid, expect: { arguments: { pay: { total: '9' } } } }, 'pay arguments.total: expected "9", got 9'],
    [{ ...paid, expect: { arguments: { pay: [{}, {}] } } }, 'expected 2 calls, got 1'],
  ])('%j', async (one, message) => expect(await problems(PAY, one)).toContain(message));

  test('on a call with no mock, even where the workflow catches errors', async () => {
    expect(await problems(steps(mcp('pay', { on_error: 'done' }), end(1)), {})).toContain('has no mock');
  });
});

test.each([
  [{ mocks: { pai: { result: 1 } } }, 'no step "pai". Did you mean "pay"?'],
  [{ answers: { pai: {} } }, 'Did you mean "pay"?'],
  [{ mocks: { done: { result: 1 } } }, 'makes no call'],
  [{ mocks: { 'pay[0]/x': { result: 1 } } }, 'No step can have the path'],
  [{ mocks: { pay: { result: 1, error: 'No' } } }, '"error" does not go with "result"'],
  [{ mocks: { pay: 5 } }, 'does not say how the call ends'],
  [{ expect: { ouput: 1 } }, 'Did you mean "output"?'],
  [{ expect: { calls: ['pai'] } }, 'Did you mean "pay"?'],
  [{ now: 'noon' }, 'must be a time with its zone'],
  [{ job: 'x' }, 'only a guide has jobs'],
])('%j is refused before anything runs', async (one, words) => {
  const { code, diagnostics } = await report(PAY, [one]).catch((error) => error);
  expect(code).toBe('invalid_cases');
  expect(diagnostics.map(({ message, hint }) => `${message} ${hint}`).join('\n')).toContain(words);
});

test('a path mocks one visit, and uses up none of the list', async () => {
  const loop = { id: 'all', type: 'loop', over: '$input.list', do: [mcp('pay')], output: 'all' };
  const mocks = { pay: [{ result: 'a' }, { result: 'c' }], 'all[1]/pay': { result: 'b' } };
  const one = { input: { list: [1, 2, 3] }, mocks, expect: { output: ['a', 'b', 'c'] } };
  expect(await problems(steps(loop, end('$all')), one)).toBe('');
});

test('the clock moves only by sleeps, delays, timeouts and what a mock takes', async () => {
  const workflow = steps(
    { id: 'nap', type: 'sleep', duration: '2 days' },
    mcp('pay', { retries: 1, retry_delay: 5, timeout: 60, repeatable: true }),
    end('$now'),
  );
  const mocks = { pay: [{ timeout: true }, { result: 1, after: 2 }] };
  const one = { now: '2031-03-01T00:00:00Z', mocks, expect: { output: '2031-03-03T00:01:07.000Z' } };
  expect(await problems(workflow, one)).toBe('');
});

test('the quicker branch wins a race, and a child that outlasts its timeout is cancelled', async () => {
  const child = { id: 'sub', type: 'workflow', workflow_id: 'other', timeout: 30 };
  const race = { id: 'race', type: 'parallel', wait: 'any', branches: [mcp('a'), mcp('b')], output: 'won' };
  const raced = { a: { result: 1, after: 9 }, b: { result: 2, after: 1 } };
  const { cases, unreached } = await report(steps(race, child, end('$won')), [
    { mocks: { ...raced, sub: { result: {} } }, expect: { output: [null, 2] } },
    { mocks: { ...raced, sub: { timeout: true } }, expect: { error: { code: 'timed_out', step: 'sub' } } },
    { mocks: { ...raced, sub: { pending: true } }, expect: { status: 'waiting' } },
  ]);
  expect([cases.flatMap((one) => one.problems), unreached]).toEqual([[], []]);
});

test('the report names the steps that no case reached, and the mocks that were left over', async () => {
  const mocks = { pay: [{ error: 'No' }, { result: 1 }] };
  expect(await report(PAY, [{ mocks, expect: { status: 'FAILED' } }])).toMatchObject({
    passed: 1,
    failed: 0,
    unreached: ['done'],
    cases: [{ notes: ['"pay" under mocks has 2, and only 1 was used.'] }],
  });
});

describe('an agent', () => {
  const desk = (agent = {}, step = {}) => ({
    ...steps(
      { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go', output: 'said', ...step },
      end(['$said', ...('handoffs' in agent ? ['$_handoff_to'] : [])]),
    ),
    agents: { clerk: { instructions: 'Help.', tools: ['pay', 'crm.*'], ...agent }, boss: { instructions: 'Decide.' } },
    tools: { pay: { service: 'Till', method: 'pay', parameters: [{ name: 'total', type: 'number', required: true }] } },
  });
  const calling = (name, values = {}) => ({ tool_calls: [{ name, arguments: values }] });
  const typed = { output: { key: 'said', schema: { type: 'object', required: ['n'] } } };
  test.each([
    [
      'calls any tool of a server',
      desk(),
      { ask: [calling('crm__find'), { text: 'Hi' }], 'ask.crm__find': { result: 1 } },
      { calls: ['ask', 'ask.crm__find', 'ask'], arguments: { ask: { prompt: 'Go' } } },
    ],
    [
      'sends no arguments that do not fit',
      desk(),
      { ask: [calling('pay'), { text: 'Hi' }] },
      { calls: ['ask', 'ask'] },
    ],
    [
      'stops at max_turns',
      desk({ max_turns: 2 }),
      { ask: calling('pay', { total: 1 }), 'ask.pay': { result: 1 } },
      { error: { code: 'max_turns' }, calls: ['ask', 'ask.pay', 'ask'] },
    ],
    [
      'stops at max_tokens',
      desk({ max_tokens: 5 }),
      { ask: { text: 'Hi', tokens: 6 } },
      { error: { code: 'max_tokens' } },
    ],
    [
      'transfers',
      desk({ handoffs: [{ agent_id: 'boss' }] }),
      { ask: calling('transfer_to_boss') },
      { output: ['', 'boss'] },
    ],
    ['gives a structured answer', desk({}, typed), { ask: { answer: { n: 1 } } }, { output: [{ n: 1 }] }],
    [
      'corrects its answer',
      desk({}, typed),
      { ask: [{ answer: {} }, { text: 'No' }, { answer: { n: 1 } }] },
      { output: [{ n: 1 }] },
    ],
    [
      'is not corrected with no mock left',
      desk({}, typed),
      { ask: [{ answer: {} }] },
      { error: { code: 'invalid_output' } },
    ],
    [
      'is not corrected by the same mock',
      desk({}, typed),
      { ask: { answer: {} } },
      { error: { code: 'invalid_output' }, calls: ['ask'] },
    ],
    ['is held to its schema', desk({}, typed), { ask: { answer: {} } }, { error: { code: 'invalid_output' } }],
  ])('%s', async (_, workflow, mocks, expected) => {
    expect(await problems(workflow, { mocks, expect: expected })).toBe('');
  });

  test('cannot be given a tool that it lacks by a slip', async () => {
    expect(await problems(desk(), { mocks: { ask: calling('pai') } })).toContain('Did you mean "pay"?');
  });
});

test("the lock's annotations make a call repeatable", async () => {
  const settings = { ...NO_SETTINGS, servers: new Map([['shop', { tools: new Map() }]]) };
  const lock = { servers: { shop: { tools: { pay: { inputSchema: {}, annotations: { idempotentHint: true } } } } } };
  const one = { mocks: { pay: [{ unknown: true }, { result: 1 }] } };
  expect(await problems(PAY, one, { settings, lock })).toBe('');
  expect(await problems(PAY, one, { settings })).toContain('got waiting');
});

test('moderation is mocked with its verdict', async () => {
  const workflow = steps({ id: 'screen', type: 'guardrail', content: 'Hi', checks: ['moderation'] });
  const { passed } = await report(workflow, [
    { mocks: { screen: { flagged: false } } },
    { mocks: { screen: { flagged: true, categories: ['hate'] } }, expect: { error: 'hate' } },
  ]);
  expect(passed).toBe(2);
});

test("a guide's judgements go to a person or a model, and its tools keep their gates", async () => {
  const guide = { name: 'g', jobs: { go: { if: 'it looks right', steps: [{ name: 'Ship', tool: 'my-shop-ship' }] } } };
  const servers = new Map([['my-shop', { tools: new Map([['ship', { requiresApproval: true }]]) }]]);
  const tools = { 'my-shop.ship': { input_schema: { type: 'object', required: ['to'] } } };
  const answers = { 'go:if': true, 'ship:arguments': { to: 'Ada' }, ship: { approved: 'yes' } };
  const { cases } = await report(
    guide,
    [
      { answers: { 'go:if': true }, expect: { status: 'waiting', calls: [] } },
      { tools, answers, mocks: { ship: { result: 1 } }, expect: { arguments: { ship: { to: 'Ada' } } } },
      { judge: 'model', mocks: { 'go:if': { answer: { answer: false } } }, expect: { calls: ['go:if'] } },
    ],
    { settings: { ...NO_SETTINGS, servers } },
  );
  expect(cases.flatMap((one) => one.problems)).toEqual([]);
});

describe('a run that never ends', () => {
  const spin = steps({ id: 'spin', type: 'assign', set: { n: 1 }, next: 'spin' });
  const settings = { ...NO_SETTINGS, limits: { ...NO_SETTINGS.limits, activations: 500 } };

  test('meets the limit on activations, or on events', async () => {
    expect(await problems(spin, {}, { settings })).toContain('limit_exceeded');
    const one = { mocks: { pay: { unknown: true } }, answers: { pay: { resolution: 'retry' } } };
    expect(await problems(PAY, one, { settings })).toContain('The run does not end');
  });

  test('lets other work run, and stops on a signal or when its time is up', async () => {
    const endless = { ...settings, limits: { ...settings.limits, activations: 1e12, runBytes: 1e15 } };
    expect(await problems(spin, {}, { settings: endless, signal: AbortSignal.timeout(30) })).toContain('was stopped');
    expect(await report(spin, [{}, {}], { settings: endless, timeLimitMs: 30 })).toMatchObject({ failed: 2 });
  });
});

test("a probe is mocked under its step's id, and follows the rule in belay.yaml", async () => {
  const reconcile = {
    tool: 'list',
    arguments: { to: '${{ args.to }}' },
    happened: 'key in result',
    retryAfterMs: 9000,
  };
  const settings = { ...NO_SETTINGS, servers: new Map([['shop', { tools: new Map([['pay', { reconcile }]]) }]]) };
  const cases = [
    {
      mocks: { pay: { unknown: true }, 'pay:probe': { result: ['test-run/pay'] } },
      expect: { output: ['test-run/pay'], arguments: { 'pay:probe': { to: 'Ada' } } },
    },
    {
      name: 'lost',
      mocks: { pay: [{ unknown: true }, { result: 1 }], 'pay:probe': { result: [] } },
      expect: { output: 1, calls: ['pay', 'pay:probe', 'pay:probe', 'pay'] },
    },
  ];
  expect((await report(PAY, cases, { settings })).cases.map((one) => one.problems)).toEqual([[], []]);
});

describe('several people answer one approval', () => {
  const gated = steps(mcp('pay', { arguments: { total: 9 }, requires_approval: { approvers: ['finance'], count: 2 } }));
  const yes = (by, more = {}) => ({ by, roles: ['finance'], approved: true, ...more });
  const mocks = { pay: { result: 1 } };
  test.each([
    [{ people: [yes('ann'), yes('bob')] }, /^$/],
    [{ approved: true }, /^$/],
    [{ people: [yes('ann'), yes('bob', { arguments: { total: 1 } }), yes('ann')] }, /^$/],
    [{ people: [yes('ann'), yes('bob', { arguments: { total: 1 } })] }, /got waiting/],
    [{ people: [yes('ann'), yes('ann')] }, /ann has approved this already/],
    [{ people: [yes('ann', { roles: [] })] }, /ann may not answer/],
    [{ people: [{ approved: true }] }, /needs a name as "by"/],
  ])('%j', async (pay, said) => expect(await problems(gated, { mocks, answers: { pay } })).toMatch(said));
});

describe('a budget', () => {
  const ask = { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go', on_error: 'done' };
  const workflow = { ...steps(ask, end(1)), agents: { clerk: { tools: ['shop.find'] } } };
  const call = { tool_calls: [{ name: 'shop__find' }], usage: { input_tokens: 90, output_tokens: 10, cost: 0.1 } };
  const one = {
    mocks: { ask: [call, call, call], 'ask.shop__find': { result: 1 } },
    expect: { status: 'failed', error: { code: 'budget_exceeded' } },
  };

  test.each([{ cost: 0.3 }, { tokens: 201 }])('of %j is spent by the usage of mocks', async (budget) => {
    expect(await problems({ ...workflow, budget }, one)).toBe('');
  });

  test('that has room lets the next turn be taken', async () => {
    expect(await problems({ ...workflow, budget: { cost: 0.31 } }, one)).toContain('have been used up');
  });
});
