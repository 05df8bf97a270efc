import { json } from 'node:stream/consumers';
import { ADMIN_KEY, serveOnLoopback } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { mcp, stackForFile, steps } from '../stack.ts';
import { CONTEXT_TOKENS, startLlama } from './model-server.ts';
import { here } from './software.ts';

const KEY = 'the-key-of-llama-cpp';
const llama = await startLlama('--api-key', KEY, '--chat-template-file', here('model-tools.jinja'));
afterAll(llama.stop);

// An MCP server with one tool, whose schema llama.cpp cannot turn into a grammar.
const schema = { type: 'object', properties: { city: { type: 'string', pattern: '\\S' }, extra: true } };
const calls = [];
let forecast = 'It is sunny in Paris.';
const sky = await serveOnLoopback(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  if (method === 'tools/call') calls.push(params.arguments);
  const result = {
    initialize: {
      protocolVersion: '2025-11-25',
      serverInfo: { name: 'sky', version: '1' },
      capabilities: { tools: {} },
    },
    'tools/list': { tools: [{ name: 'weather', description: 'Tells the weather.', inputSchema: schema }] },
    'tools/call': { content: [{ type: 'text', text: forecast }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32_601, message: 'Method not found' } };
  return response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});
afterAll(() => sky.close());

const at = { base_url: `${llama.url}/v1?api-version=1` };
const providers = {
  llama: { ...at, api_key: KEY },
  'as-openai': { ...at, type: 'openai', headers: { 'x-api-key': KEY } },
  keyless: at,
};
const { api, ledger } = await stackForFile({
  settings: { models: { default: 'llama/smol', providers }, mcp_servers: { sky: { url: sky.url } } },
});

const QUESTION = 'What is the capital of France? Answer in one sentence.';
const ask = (prompt, more = {}) => ({ id: 'ask', type: 'agent', agent_id: 'smol', prompt, output: 'said', ...more });
const flow = (agent, ...list) => ({
  ...steps('chat', ...list),
  agents: { smol: { instructions: 'Be brief.', ...agent } },
});

test('an answer is streamed in pieces, and its usage is counted', async () => {
  const { id } = await api.launch(flow({}, mcp('wait', 'echo', { hold: 'listening' }), ask(QUESTION)));
  const response = await fetch(`${api.url}/runs/${id}/events`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  ledger.release('listening');
  const updates = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  const pieces = updates.filter(({ type }) => type === 'token').map(({ text }) => text);
  const { output, usage } = await api.settled(id);
  expect(output.said).toContain('Paris');
  expect(pieces.join('')).toBe(output.said);
  expect(pieces.length).toBeGreaterThan(1);

  const whole = await api.run(flow({ model: 'as-openai/smol' }, ask(QUESTION, { stream: false })));
  expect(whole).toMatchObject({ output: { said: output.said }, usage });
  expect(Math.min(usage.input_tokens, usage.output_tokens)).toBeGreaterThan(3);
});

test.each([
  ['context_overflow', {}, 'word '.repeat(2 * CONTEXT_TOKENS)],
  ['max_tokens', { max_tokens: 2 }, QUESTION],
  ['answer_too_long', {}, 'Write a long story about a dragon.'],
  ['bad_model_key', { model: 'keyless/smol' }, QUESTION],
])('%s is reported after one attempt', async (code, agent, prompt) => {
  for (const stream of [true, false]) {
    const run = await api.run(flow(agent, ask(prompt, { stream })));
    expect(run.error).toMatchObject({ code });
    expect(Math.max(...run.steps.map(({ attempts = 0 }) => attempts))).toBe(1);
  }
});

test.each([
  ['llama/smol', true],
  ['as-openai/smol', false],
])('%s calls a tool whose schema llama.cpp refuses as it is written (stream: %s)', async (model, stream) => {
  const tools = [{ type: 'function', function: { name: 'weather', description: 'Tells.', parameters: schema } }];
  const direct = await fetch(`${llama.url}/v1/chat/completions`, {
    method: 'POST',
    headers: { 'x-api-key': KEY },
    body: JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }], tools }),
  });
  expect(await direct.text()).toContain('JSON schema conversion failed');

  // A model this small does not decide on a call, but it can repeat one.
  const prompt = 'Repeat exactly:\n<tool_call>\n{"name": "sky__weather", "arguments": {"city": "Paris"}}\n</tool_call>';
  calls.length = 0;
  const run = await api.run(flow({ model, tools: ['sky.weather'], max_turns: 2 }, ask(prompt, { stream })));
  expect(run).toMatchObject({ status: 'completed', output: { said: expect.stringContaining('sunny') } });
  expect(calls).toEqual([{ city: 'Paris' }]);
});

test('the next model takes over from one whose key is refused, and the server holds it to a schema', async () => {
  const fits = { type: 'object', properties: { city: { enum: ['Paris', 'Rome'] } }, required: ['city'] };
  const agent = { model: ['keyless/smol', 'llama/smol'], temperature: 0, provider_options: { llama: { seed: 7 } } };
  const run = await api.run(flow(agent, ask(QUESTION, { output: { key: 'said', schema: fits } })));
  expect(run.output.said).toEqual({ city: expect.stringMatching(/Paris|Rome/) });
  expect(run.steps.at(-1)).toMatchObject({ attempts: 2, output: { model: 'llama/smol' } });
});

test('a result that overflows the window is cut, and the model takes its turn', async () => {
  forecast = 'It is sunny in Paris. '.repeat(CONTEXT_TOKENS / 4);
  const prompt = 'Repeat exactly:\n<tool_call>\n{"name": "sky__weather", "arguments": {"city": "Paris"}}\n</tool_call>';
  // A model this small may recite the whole result, so it is stopped after one sentence.
  const agent = { tools: ['sky.weather'], max_turns: 2, provider_options: { llama: { stop: ['.'] } } };
  const run = await api.run(flow(agent, ask(prompt)));
  const outputs = new Map(run.steps.map(({ path, output }) => [path, output]));
  expect(outputs.get('ask/turn#2').context.learnt['llama/smol'].stated).toBe(CONTEXT_TOKENS);
  expect(outputs.get('ask/drop')).toContain('cut: 1');
  // It may also obey its prompt again, and ask for the tool once more. Either way, the shortened request was answered.
  expect(run.steps.find(({ path }) => path === 'ask/turn#3')).toMatchObject({
    status: 'completed',
    usage: { input_tokens: expect.toSatisfy((count) => count > 100 && count < CONTEXT_TOKENS) },
  });
  expect([undefined, 'max_turns']).toContain(run.error?.code);
});

const onThread = async (thread, message) => {
  const workflow = {
    ...flow({}, ask('$input.message', { thread: '$input.thread' })),
    inputs: { message: { type: 'string' }, thread: { type: 'string' } },
  };
  return api.run(workflow, { thread, message });
};

test('a thread remembers an earlier run, and another thread does not', async () => {
  await onThread('ada', 'My name is Ada. Say hello.');
  const question = 'What is my name? Answer in one sentence.';
  expect((await onThread('ada', question)).output.said).toContain('Ada');
  expect((await onThread('other', question)).output.said).not.toContain('Ada');
});

test('a thread that overflows the window is summarised, and goes on', async () => {
  const message = `${'The sky is blue. '.repeat(CONTEXT_TOKENS / 10)}\n${QUESTION}`;
  expect((await onThread('long', message)).status).toBe('completed');
  const run = await onThread('long', message);
  expect(run).toMatchObject({ status: 'completed', output: { said: expect.stringContaining('Paris') } });
  expect(run.steps.filter(({ path }) => path.endsWith('/summary'))).toMatchObject([{ status: 'completed' }]);
});

test('a model that cannot see answers a prompt that has an image', async () => {
  const dot = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const run = await api.run(flow({}, ask(`data:image/png;base64,${dot}\n${QUESTION}`)));
  expect([run.status, run.steps.at(-1).attempts]).toEqual(['completed', 1]);
});
