import { expect, test } from 'vitest';
import { ERROR } from '../outcomes.ts';
import { runSteps } from './run-steps.ts';

const AGENTS = `
agents:
  clerk: {model: m, instructions: Be brief., tools: [pay, crm.*], handoffs: [{agent_id: boss}], max_turns: 4}
  boss: {instructions: Decide., handoffs: [clerk]}
tools:
  pay: {service: Bank, method: pay, parameters: [{name: sum, type: number, required: true}]}`;

const ask = (more = '', after = '') =>
  runSteps(` [{id: a, type: agent, agent_id: clerk, prompt: "Hi $input.n", ${more}}${after}]${AGENTS}`, { n: 1 });
const turn = (fields) => ({ text: '', answer: null, tool_calls: [], failure: null, messages: [], ...fields });
const says = (text) => turn({ text, answer: text });
const wants = (...calls) =>
  turn({
    tool_calls: calls.map((call) => ({ choice: null, transfer_to: null, problem: null, arguments: {}, ...call })),
  });
const pay = (sum, requires_approval = false) => ({
  arguments: { sum },
  choice: { kind: 'service', service: 'Bank', method: 'pay', requires_approval },
});
const lastOutcomes = (world) => world.sent.at(-1).arguments.history.at(-1).outcomes;

test('a turn gets the instructions, the prompt and the tools, and its text is the result', () => {
  const world = ask('output: said');
  expect(world.sent[0].arguments).toMatchObject({
    model: 'm',
    instructions: 'Be brief.',
    prompt: 'Hi 1',
    max_turns: 4,
    history: [],
    tools: [
      { name: 'pay', schema: { required: ['sum'] } },
      { kind: 'mcp', server: 'crm', tool: null },
      { kind: 'transfer', agent: 'boss' },
    ],
  });
  world.finish('a/turn', says('Hello'));
  expect(world.output).toEqual({ said: 'Hello' });
});

test('tools run together, and results, errors and problems go back in the order asked', () => {
  const world = ask();
  world.finish('a/turn', wants(pay(1), { problem: 'No such tool.' }, pay(2)));
  expect(world.inFlight).toEqual(['a/tools[0]/call', 'a/tools[2]/call']);
  world.endCall('a/tools[2]/call', ERROR);
  world.finish('a/tools[0]/call', '$input.n');
  expect(lastOutcomes(world)).toEqual([{ value: '$input.n' }, { error: 'No such tool.' }, { error: ERROR.message }]);
  expect(world.inFlight).toEqual(['a/turn#2']);
});

test('three gated calls in one turn give three items, each deciding only its own call', () => {
  const world = ask();
  world.finish('a/turn', wants(pay(1, true), pay(2, true), pay(3, true)));
  expect(world.openItems).toHaveLength(3);
  world.answer('a/tools[2]/call', { approved: true, arguments: { sum: 30 } });
  world.answer('a/tools[0]/call', { approved: false, comment: 'Too soon' });
  expect(world.sent.slice(1).map((sent) => sent.arguments)).toEqual([{ sum: 30 }]);
  world.finish('a/tools[2]/call', 'paid');
  expect(world.status).toBe('waiting');
  world.answer('a/tools[1]/call', { approved: true });
  world.finish('a/tools[1]/call', 'paid');
  expect(lastOutcomes(world)).toEqual([
    { error: expect.stringContaining('Too soon') },
    { value: 'paid' },
    { value: 'paid', edited_arguments: { sum: 30 } },
  ]);
});

test("the step's requires_approval gates its tools, and not its turns", () => {
  const world = ask('requires_approval: true');
  world.finish('a/turn', wants(pay(1)));
  expect(world.openItems).toMatchObject([{ kind: 'approval', id: 'a' }]);
});

test.each(['on_unknown: fail', 'on_unknown: wait'])('with %s, an unknown outcome never reaches the model', (option) => {
  const world = ask(option);
  world.finish('a/turn', wants(pay(1)));
  world.loseWorker();
  if (option.endsWith('wait')) world.answer('a/tools[0]/call', { resolution: 'fail' });
  expect(world.error).toMatchObject({ code: 'unknown_outcome', outcome: 'unknown', step: 'a' });
  expect(world.sent).toHaveLength(2);
});

test('a turn that cannot go on fails the step, and its tools are not called', () => {
  const world = ask('on_error: z', ', {id: z, type: end, result: $_last_error}');
  world.finish('a/turn', { ...wants(pay(1)), failure: { code: 'turn_limit', message: 'Too many.' } });
  expect(world.output).toEqual({ step: 'a', class: 'turn_limit', message: 'Too many.' });
  expect(world.sent).toHaveLength(1);
});

test('under an output schema the result is the parsed answer', () => {
  const world = ask('output: {key: got, schema: {type: object}}');
  expect(world.sent[0].arguments.output_schema).toEqual({ type: 'object' });
  world.finish('a/turn', turn({ text: '{"a":1}', answer: { a: 1 } }));
  expect(world.output).toEqual({ got: { a: 1 } });
});

test('a transfer ends the step after its other calls, and a handoff has the target answer', () => {
  const world = ask('next: h', ', {id: h, type: handoff, reason: Too big, context: {n: $input.n}, output: said}');
  world.finish('a/turn', wants({ transfer_to: 'boss' }, pay(1)));
  world.finish('a/tools[1]/call');
  expect(world.sent.at(-1).arguments).toMatchObject({
    instructions: 'Decide.',
    tools: [],
    prompt: expect.stringMatching(/agent clerk.*Too big.*\{"n":1\}/s),
  });
  world.finish('h/answer/turn', says('No.'));
  expect(world.output).toEqual({
    said: 'No.',
    _current_agent: 'boss',
    _handoff_to: null,
    _handoff_context: {
      from: 'clerk',
      to: 'boss',
      reason: 'Too big',
      context: { n: 1 },
      timestamp: expect.any(String),
    },
  });
});

test('a handoff with no output only switches agents, and a later step can name the current one', () => {
  const world = runSteps(
    ` [{id: h, type: handoff, to: boss, next: a}, {id: a, type: agent, agent_id: $_current_agent, prompt: Go}]${AGENTS}`,
  );
  expect(world.sent.map((sent) => sent.arguments.instructions)).toEqual(['Decide.']);
});

test.each(['billing', '__proto__'])('a handoff to %s, which is not its own agent, goes out with the context', (who) => {
  const world = runSteps(` [{id: h, type: handoff, to: $input.who, skill: pay, context: [1], output: got}]${AGENTS}`, {
    who,
  });
  expect(world.recorded('step_started').at(-1)).toMatchObject({
    target: { kind: 'handoff', agent: who },
    input: { skill: 'pay', input: [1] },
  });
  world.finish('h/send', 'Paid.');
  expect(world.output.got).toBe('Paid.');
});

test('a handoff to null fails', () => {
  const input = { who: null };
  const world = runSteps(` [{id: h, type: handoff, to: $input.who}]${AGENTS}`, input);
  expect(world.error).toMatchObject({ code: 'unknown_agent', step: 'h' });
});

test('what is recorded grows in line with the turns', () => {
  const recorded = (turns) => {
    const world = ask();
    for (let count = 0; count < turns; count++) {
      world.finish(world.inFlight[0], wants(pay(count)));
      world.finish(world.inFlight[0], 'x'.repeat(1000));
    }
    expect(world.sent.at(-1).arguments.history).toHaveLength(turns);
    return JSON.stringify([world.events, world.records]).length;
  };
  expect(recorded(100) / recorded(10)).toBeLessThan(11);
});
