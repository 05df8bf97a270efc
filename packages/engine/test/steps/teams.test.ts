import { expect, test } from 'vitest';
import { ERROR } from '../outcomes.ts';
import { runSteps } from './run-steps.ts';

const AGENTS = `
agents:
  lead: {tools: ["agent:scout", "agent:lead", "workflow:publish", bank.pay]}
  scout: {model: small, instructions: Look., description: Finds things, tools: [bank.pay, "workflow:publish"], handoffs: [lead]}`;

const start = (more = '') => runSteps(` [{id: a, type: agent, agent_id: lead, prompt: Hi, ${more}}]${AGENTS}`);
const turn = (fields) => ({ text: '', answer: null, tool_calls: [], failure: null, messages: [], ...fields });
const says = (text) => turn({ text, answer: text });
const wants = (...calls) =>
  turn({ tool_calls: calls.map((call) => ({ choice: null, transfer_to: null, problem: null, ...call })) });
const ask = (agent, message = 'Go') => ({ route: `agent:${agent}`, arguments: { message } });
const publish = (text) => ({ route: 'workflow:publish', arguments: { text } });
const pay = (requires_approval = false) => ({
  arguments: {},
  choice: { kind: 'tool', server: 'bank', tool: 'pay', requires_approval },
});
const lastOutcomes = (world) => world.sent.at(-1).arguments.history.at(-1).outcomes;
const SCOUT = 'a/tools[0]/ask';

function withScout(more?) {
  const world = start(more);
  // A turn is repeatable, and the tools are not.
  world.policy = { repeatable: true };
  world.finish('a/turn', wants(ask('scout')));
  world.policy = {};
  return world;
}

test('sub-agents work at once, each in a conversation of its own, and their answers and usage go to the lead', () => {
  const world = start();
  world.finish('a/turn', wants(ask('scout', 'One'), ask('scout', 'Two')));
  const own = { model: 'small', instructions: 'Look.', history: [], tools: [{ kind: 'workflow' }, { kind: 'mcp' }] };
  expect(world.sent.slice(1).map((sent) => sent.arguments)).toMatchObject([
    { ...own, prompt: 'One' },
    { ...own, prompt: 'Two' },
  ]);
  const usage = { input_tokens: 3, output_tokens: 1 };
  world.endCall('a/tools[1]/ask/turn', { kind: 'result', value: says('Second'), usage });
  world.finish(`${SCOUT}/turn`, wants(pay(true)));
  expect(world.status).toBe('waiting');
  world.answer(`${SCOUT}/tools[0]/call`, { approved: true });
  world.finish(`${SCOUT}/tools[0]/call`, 'paid');
  world.finish(`${SCOUT}/turn#2`, says('First'));
  expect(world.sent.at(-1)?.arguments).toMatchObject({ prompt: 'Hi', history: [{}] });
  expect(lastOutcomes(world)).toEqual([{ value: 'First' }, { value: 'Second' }]);
  expect([world.endOf('a/tools[1]/ask')?.usage, world.state.usage]).toEqual([usage, usage]);
});

test.each([
  [{ kind: 'result', value: turn({ failure: { code: 'max_turns', message: 'No.' } }) }],
  [{ kind: 'refused', code: 'model_error', message: 'No.' }],
  [{ kind: 'timed_out', message: 'No.' }],
])("a sub-agent's failure is a tool error: %j", (outcome) => {
  const world = withScout();
  world.endCall(`${SCOUT}/turn`, outcome);
  expect(lastOutcomes(world)).toEqual([{ error: expect.stringContaining('No.') }]);
});

test("a sub-agent's unknown outcome fails the step, and holds a later call of that tool by any agent", () => {
  const world = withScout('on_error: a');
  world.finish(`${SCOUT}/turn`, wants(pay()));
  world.loseWorker();
  world.answer(`${SCOUT}/tools[0]/call`, { resolution: 'fail' });
  expect(world.endOf('a')?.error).toMatchObject({ code: 'unknown_outcome', outcome: 'unknown' });
  world.finish('a#2/turn', wants(pay()));
  expect([world.inFlight, world.status]).toEqual([[], 'waiting']);
});

test.each([
  [
    { code: 'timed_out', uncertain: true },
    { code: 'unknown_outcome', outcome: 'unknown' },
  ],
  [{ code: 'child_cancelled' }, { code: 'child_cancelled' }],
  [{ code: 'budget_exceeded' }, { code: 'budget_exceeded' }],
  [{ code: 'limit_exceeded' }, { code: 'limit_exceeded' }],
])('no model at any level is told of a child run that ends as %j', (ending, error) => {
  const world = withScout();
  world.finish(`${SCOUT}/turn`, wants(publish('x')));
  world.endCall(`${SCOUT}/tools[0]/run_publish`, { kind: 'refused', message: 'No.', ...ending });
  expect(world.error).toMatchObject({ ...error, step: 'a', message: expect.stringContaining('No.') });
});

test("a child run's result or plain failure goes to the model, and a child that was lost is not run again unasked", () => {
  const world = start('on_error: a');
  world.finish('a/turn', wants(publish('x'), publish('y')));
  world.finish('a/tools[0]/run_publish', { url: 'u' });
  world.endCall('a/tools[1]/run_publish', ERROR);
  expect(lastOutcomes(world)).toEqual([{ value: { url: 'u' } }, { error: ERROR.message }]);
  world.finish('a/turn#2', wants(publish('z')));
  world.endCall('a/tools#2[0]/run_publish', { kind: 'refused', code: 'x', message: 'No.', uncertain: true });
  world.finish('a#2/turn', wants(ask('scout')));
  world.finish('a#2/tools[0]/ask/turn', wants(publish('other words')));
  expect([world.inFlight, world.status]).toEqual([[], 'waiting']);
});

test('the deepest sub-agent is told once that it may ask no other, and then the step fails', () => {
  const world = start();
  const deepest = `a${'/tools[0]/ask'.repeat(5)}`;
  for (let level = 0; level < 5; level++) world.finish(world.inFlight[0], wants(ask('lead')));
  world.finish(`${deepest}/turn`, wants(ask('lead'), ask('scout')));
  const told = { error: expect.stringContaining('at most 5 deep') };
  expect(lastOutcomes(world)).toEqual([told, told]);
  world.finish(`${deepest}/turn#2`, wants(ask('lead')));
  expect(world.error).toMatchObject({ code: 'limit_exceeded', message: told.error });
});

test("a cancel breaks off a sub-agent's turn, and a lost worker repeats only the turn under way", () => {
  const world = withScout();
  world.policy = { repeatable: true };
  world.loseWorker();
  world.pass(1);
  expect(world.sent.map(({ path }) => path)).toEqual(['a/turn', `${SCOUT}/turn`, `${SCOUT}/turn`]);
  world.cancel();
  expect(world.aborted).toEqual([`${SCOUT}/turn`]);
});
