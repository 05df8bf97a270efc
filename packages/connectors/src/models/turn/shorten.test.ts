import { collectForReuse, ReplayedRun } from '@belay/engine';
import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { runSteps } from '../../../../engine/test/steps/run-steps.ts';
import { modelsAt, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const WINDOW = 3000;
const refuse = (message, status = 400) => ({ status, body: { error: { message } } });
const DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Runs an agent against a model that calls a tool `calls` times, and enforces a window and the pairing of results. */
async function work({
  calls,
  window = WINDOW,
  known = false,
  refusal = refuse(`This model's maximum context length is ${window} tokens.`),
  result = 'word '.repeat(200),
  prompt = 'The task',
  answers = ['Done'],
  more = '',
  info = {},
  model = 'local/small',
  asSubAgent = false,
  earlier = [],
  /** Gives a reply in place of the usual one. */
  instead = () => undefined,
  seen = { turns: 0, overflows: 0, summaries: 0, bytes: 0, charged: 0 },
}) {
  mock.script((request) => {
    const { body, tools, instructions, prompt: first } = request;
    if (instructions === 'Lead.')
      return request.toolResults[0] ?? { toolCalls: [{ name: 'ask_it', arguments: { message: prompt } }] };
    const input = Math.ceil(JSON.stringify([body.messages, body.tools]).length / 3.5);
    const other = instead({ ...request, input }, seen);
    if (other) return other;
    if (input > window && request.model === 'small') {
      seen.overflows++;
      return refusal;
    }
    const usage = { input, output: 20 };
    const asked = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    const answered = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    if (asked.join() !== answered.join()) return refuse('A call has no result.');
    if (
      JSON.stringify(body)
        .replaceAll(/"url":"data:[^"]*/g, '')
        .includes(DOT.slice(0, 20))
    )
      return refuse('An image came as text.');
    if (tools.length === 0)
      return asked.length > 0 ? refuse('Calls need tools.') : { text: `Summary ${++seen.summaries}`, usage };
    if (!instructions.startsWith('Work.') || !first.includes(prompt.slice(0, 8))) return refuse('The task is lost.');
    if (seen.summaries > 0 && !first.includes(`Summary ${seen.summaries}`)) return refuse('The summary is lost.');
    if (++seen.turns > calls) return { text: answers[seen.turns - calls - 1], usage };
    return { toolCalls: [{ name: 'read', id: `call_${seen.turns}` }], usage };
  });
  const models = modelsAt(mock, {
    info: new Map([['local/small', { ...(known && { contextWindow: window }), ...info }]]),
  });
  const { attempt } = openModels(mock, { connectors: { models } });
  const meter = {
    admit: async () => {},
    start:
      () =>
      async ({ spent }) =>
        void (seen.charged += spent.cost),
  };
  const world = runSteps(
    ` [{id: a, type: agent, agent_id: ${asSubAgent ? 'lead' : 'it'}, prompt: $input.prompt, stream: false, output: {key: said${more}}}]
agents:
  it: {model: ${model}, instructions: Work., tools: [read], max_turns: ${calls + answers.length}}
  ${asSubAgent ? 'lead: {instructions: Lead., tools: ["agent:it"]}' : ''}
tools: {read: {service: Files, method: read}}`,
    { prompt },
    { earlier, policy: { repeatable: true } },
  );
  for (let [path] = world.inFlight; path; [path] = world.inFlight) {
    const { arguments: request, resume } = world.sent.at(-1);
    const outcome = path.endsWith('/call')
      ? { kind: 'result', value: result }
      : await attempt(request, { resume, meter });
    if (!path.endsWith('/call')) seen.bytes += JSON.stringify(outcome).length;
    world.endCall(path, outcome);
    world.pass(250);
  }
  return { world, ...seen };
}

const shortenings = (world) => world.startedPaths.flatMap((path) => /drop|summary/.exec(path) ?? []);

test.each([
  [40, true, 0],
  [40, false, 2],
  [200, true, 0],
])(
  'a task of %i turns goes on past the window, with the window known: %s',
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
  [2000, 1000, false],
  [2000, 10_000, true],
  [4000, 10_000, false],
  [8000, 4000, true],
])(
  '40 turns finish in %i tokens with results of %i bytes, with the window known: %s',
  async (window, bytes, known) => {
    const { world, overflows } = await work({ calls: 40, window, known, result: 'word '.repeat(bytes / 5) });
    expect(world.output ?? world.error).toEqual({ said: 'Done' });
    expect(overflows).toBeLessThan(known ? 1 : 3);
    expect(shortenings(world)[0]).toBe('drop');
    expect(shortenings(world).includes('summary')).toBe(window < 8000);
  },
  60_000,
);

test('a sub-agent is shortened, and its summaries are priced and charged', async () => {
  const price = { input: 0, cachedInput: 0, cacheWrite: 0, output: 1e6 };
  const { world, summaries, charged } = await work({ calls: 30, window: 2000, asSubAgent: true, info: { price } });
  expect(world.output ?? world.error).toEqual({ said: 'Done' });
  expect(world.endOf('a/tools[0]/ask/summary').usage.cost).toBe(20);
  expect([charged, world.endOf('a').usage.cost]).toEqual(Array(2).fill(20 * (31 + summaries) + 2 * 5));
}, 60_000);

test.each([
  ['a turn', true, (_, { turns }) => turns >= 30],
  ['a turn', false, (_, { turns }) => turns >= 30],
  ['a summary', false, ({ tools }) => tools.length === 0],
])(
  'a model with a smaller window takes over at %s, with the window known: %s',
  async (_, known, isDown) => {
    const instead = (request, seen) => {
      if (request.model !== 'large') return undefined;
      if (isDown(request, seen)) return refuse('Down.', 500);
      return request.input > 3000 ? refuse('prompt is too long: 9000 tokens > 3000 maximum') : undefined;
    };
    const { world, summaries } = await work({
      calls: 50,
      window: 2000,
      known,
      model: '[local/large, local/small]',
      instead,
    });
    expect(world.output ?? world.error).toEqual({ said: 'Done' });
    expect(summaries).toBeGreaterThan(0);
    expect(mock.requests.filter(({ model }) => model === 'large').length).toBeLessThan(50);
    expect(mock.requests.at(-1).model).toBe('small');
  },
  60_000,
);

test.each([true, false])(
  'images neither go as text nor stop the shortening (images: %s)',
  async (images) => {
    const image = { type: 'image', mimeType: 'image/png', data: DOT };
    const prompt = `The task data:image/png;base64,${DOT}`;
    const result = [image, 'word '.repeat(200)];
    const { world, summaries, overflows } = await work({
      calls: 30,
      window: 1500,
      known: true,
      info: { images },
      prompt,
      result,
    });
    expect(world.output ?? world.error).toEqual({ said: 'Done' });
    expect(summaries).toBeGreaterThan(0);
    expect(overflows > 0).toBe(images);
  },
  60_000,
);

test.each([
  [true, 0],
  [false, 1],
])(
  'a server that limits every answer is not taken for a full window, with the window known: %s',
  async (known, postponed) => {
    const instead = ({ input }, { turns }) =>
      turns === 4 && { text: 'Cut', finishReason: 'length', usage: { input, output: 40 } };
    const { world } = await work({ calls: 9, known, instead });
    expect([world.error.code, mock.requests.length]).toEqual(['answer_too_long', 5 + postponed]);
  },
);

const failsAtSummary = ({ tools }, { summaries }) => tools.length === 0 && summaries > 0 && refuse('No.');

test('a retry reuses the turns and summaries of a shortened run', async () => {
  const task = { calls: 60, window: 1500 };
  const { world, ...seen } = await work({ ...task, instead: failsAtSummary });
  expect(world.error.code).toBe('model_error');
  const replayed = new ReplayedRun('before', world.plan, world.state.input);
  for (const event of world.events) replayed.replay(event);
  const retry = await work({ ...task, seen, earlier: collectForReuse(replayed, [], world.error, {}) });
  expect(retry.world.output ?? retry.world.error).toEqual({ said: 'Done' });
  expect(retry.world.sent[0].path).toBe('a/summary#2');
}, 60_000);

test('nothing is summarised while dropping is enough', async () => {
  const { world } = await work({ calls: 32, window: 4000, known: true });
  expect([world.output, new Set(shortenings(world))]).toEqual([{ said: 'Done' }, new Set(['drop'])]);
}, 60_000);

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

test.each([true, false])(
  'a task that can never fit fails after one request, with the window known: %s',
  async (known) => {
    const { world, overflows } = await work({ calls: 1, known, prompt: 'word '.repeat(8000) });
    expect([world.error.code, overflows]).toEqual(['context_overflow', 1]);
  },
);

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
