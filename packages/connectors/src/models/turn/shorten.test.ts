import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { runSteps } from '../../../../engine/test/steps/run-steps.ts';
import { modelsAt, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const WINDOW = 3000;
const refuse = (message, status = 400) => ({ status, body: { error: { message } } });
const STATED = refuse(`This model's maximum context length is ${WINDOW} tokens.`);

/** Runs an agent against a model that calls a tool `calls` times, and enforces a window and the pairing of results. */
async function work({
  calls,
  known = false,
  refusal = STATED,
  result = 'word '.repeat(200),
  prompt = 'The task',
  answers = ['Done'],
  more = '',
}) {
  const seen = { turns: 0, overflows: 0, summaries: 0, bytes: 0 };
  mock.script(({ body, tools, instructions, prompt: first }) => {
    const input = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 3.5);
    if (input > WINDOW) {
      seen.overflows++;
      return refusal;
    }
    const usage = { input, output: 20 };
    const asked = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    const answered = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    if (asked.join() !== answered.join()) return refuse('A call has no result.');
    if (tools.length === 0)
      return asked.length > 0 ? refuse('Calls need tools.') : { text: `Summary ${++seen.summaries}`, usage };
    if (!instructions.startsWith('Work.') || !first.includes(prompt)) return refuse('The task is lost.');
    if (seen.summaries > 0 && !first.includes(`Summary ${seen.summaries}`)) return refuse('The summary is lost.');
    if (++seen.turns > calls) return { text: answers[seen.turns - calls - 1], usage };
    return { toolCalls: [{ name: 'read', id: `call_${seen.turns}` }], usage };
  });
  const info = new Map(known ? [['local/small', { contextWindow: WINDOW }]] : []);
  const { attempt } = openModels(mock, { connectors: { models: modelsAt(mock, { info }) } });
  const world = runSteps(
    ` [{id: a, type: agent, agent_id: it, prompt: $input.prompt, stream: false, output: {key: said${more}}}]
agents: {it: {instructions: Work., tools: [read], max_turns: ${calls + answers.length}}}
tools: {read: {service: Files, method: read}}`,
    { prompt },
  );
  for (let [path] = world.inFlight; path; [path] = world.inFlight) {
    const outcome = path.endsWith('/call')
      ? { kind: 'result', value: result }
      : await attempt(world.sent.at(-1).arguments);
    if (!path.endsWith('/call')) seen.bytes += JSON.stringify(outcome).length;
    world.endCall(path, outcome);
  }
  return { world, ...seen };
}

test.each([
  [40, true, 0],
  [40, false, 2],
  [200, true, 0],
])(
  'a task of %i turns goes on past the window (known: %s)',
  async (calls, known, mostOverflows) => {
    const { world, overflows, summaries, bytes } = await work({ calls, known });
    expect(world.output ?? world.error).toEqual({ said: 'Done' });
    expect(overflows).toBeLessThanOrEqual(mostOverflows);
    expect(summaries).toBeGreaterThan(0);
    expect(summaries).toBeLessThan(calls / 5);
    expect(bytes / calls).toBeLessThan(1000);
  },
  60_000,
);

test.each([
  refuse('', 413),
  refuse('prompt is too long: 9000 tokens > 3000 maximum'),
  refuse('input length and `max_tokens` exceed context limit: 2900 + 900 > 3000'),
  refuse('The input token count (9000) exceeds the maximum number of tokens allowed (3000).'),
  refuse('Your input exceeds the context window of this model.'),
  refuse('the request exceeds the available context size, try increasing it'),
  refuse('Prompt contains 9000 tokens, too large for model with 3000 maximum context length'),
  refuse('Please reduce the length of the messages or completion.'),
  refuse('Prompt exceeds max length'),
  refuse('The decoder prompt (length 9000) is longer than the maximum model length of 3000.'),
  { text: 'Cut', finishReason: 'length', usage: { input: 2990, output: 10 } },
])('a result that can never fit is cut, after %j', async (refusal) => {
  const { world, overflows } = await work({ calls: 2, refusal, result: 'word '.repeat(8000) });
  expect(world.output ?? world.error).toEqual({ said: 'Done' });
  expect(overflows).toBeLessThan(5);
  expect(mock.requests.at(-1).toolResults).toEqual([
    expect.stringContaining('dropped'),
    expect.stringContaining('Truncated'),
  ]);
});

test.each([true, false])('a task that can never fit fails after one request (known: %s)', async (known) => {
  const { world, overflows } = await work({ calls: 1, known, prompt: 'word '.repeat(8000) });
  expect([world.error.code, overflows]).toEqual(['context_overflow', 1]);
});

test.each([
  [['', '{}', '{"n": 1}'], 3, undefined],
  [['No', '{}', '{}', '{"n": 1}'], 3, 'invalid_output'],
  [['No', '{}'], 2, 'invalid_output'],
])('an answer that does not fit goes back twice, within max_turns: %j', async (answers, expected, code) => {
  const { world, turns } = await work({ calls: 0, answers, more: ', schema: {type: object, required: [n]}' });
  expect([turns, world.error?.code]).toEqual([expected, code]);
  expect(mock.requests[1].messages.at(-1)).toMatchObject({
    role: 'user',
    content: expect.stringContaining('is not JSON'),
  });
});
