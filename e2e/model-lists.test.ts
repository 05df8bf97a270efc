import { everythingServer, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { userMessage } from './a2a-peer.ts';
import { dump, stackForFile } from './stack.ts';

const mock = await startModelMock();
afterAll(() => mock.close());
const keyless = { base_url: `${mock.url}/v1`, api_key: '${UNSET_MODEL_KEY}' };
const models = {
  default: ['anthropic/first', 'openai/second'],
  providers: { ...mock.settings.providers, keyless },
};
const { command, args } = everythingServer();
const { api, ledger, database } = await stackForFile({ settings: { models, mcp_servers: { all: { command, args } } } });

const desk = (agent = {}, prompt = 'Go') => ({
  name: 'Desk',
  agents: { clerk: agent },
  steps: [
    { id: 'ask', type: 'agent', agent_id: 'clerk', prompt, output: 'said', next: 'done' },
    { id: 'done', type: 'end', result: '$said' },
  ],
});

test('the next model takes over a conversation, repeats no tool, and keeps the later turns', async () => {
  mock.script(({ model, turn, toolResults }) => {
    if (model === 'first' && turn > 1)
      return { status: 529, headers: { 'retry-after': '600' }, body: { error: { message: `Busy ${mock.key}` } } };
    if (turn === 4) return `${toolResults.length} results`;
    return { toolCalls: [{ name: 'ledger__effect', arguments: { label: `turn ${turn}` } }] };
  });
  const run = await api.run(desk({ tools: ['ledger.effect'], temperature: 0.2 }));
  expect(run).toMatchObject({ status: 'completed', output: '3 results', usage: { input_tokens: 40 } });
  expect(mock.requests.map(({ model, turn, body }) => `${model} ${turn} ${String(body.temperature)}`)).toEqual(
    ['first 1', 'first 2', 'first 2', 'second 2', 'second 3', 'second 4'].map((asked) => `${asked} 0.2`),
  );
  expect([1, 2, 3].map((turn) => ledger.calls(`turn ${turn}`).length)).toEqual([1, 1, 1]);
  expect(run.steps.find(({ path }) => path === 'ask/turn#2')).toMatchObject({
    attempts: 3,
    output: { model: 'openai/second' },
    warning: expect.stringMatching(/"anthropic\/first" failed.*529.*"openai\/second" takes over/),
  });
  expect(JSON.stringify(await dump(database))).not.toContain(mock.key);
});

test('when every model fails, the run names each', async () => {
  mock.script(({ model }) => ({ status: model === 'first' ? 401 : 402 }));
  expect((await api.run(desk())).error).toMatchObject({
    code: 'no_balance',
    message: expect.stringMatching(/anthropic\/first.*refused the key.*openai\/second.*no balance/),
  });
});

test('a fallback with no key fails the run before its first step', async () => {
  const run = await api.run(desk({ model: ['mock/a', 'keyless/b'] }));
  expect(run).toMatchObject({ steps: [], error: { message: expect.stringContaining('UNSET_MODEL_KEY') } });
});

test("an MCP server's image reaches the model as an image", async () => {
  mock.script(({ turn, tools }) => (turn === 1 ? { toolCalls: [{ name: tools[0] }] } : 'A logo.'));
  await api.run(desk({ tools: ['all.get-tiny-image'] }));
  expect(mock.requests[1].body.messages[2].content[0].content).toMatchObject([
    { type: 'text', text: expect.stringContaining('[Image 1: image/png') },
    { type: 'image', source: { media_type: 'image/png', data: expect.stringMatching(/^iVBOR/) } },
  ]);
});

test.each(['$input.message', '${{ input.message }}', '$input.message $input.files', 'What is it? ${{ input.files }}'])(
  'the image of an A2A message reaches an agent whose prompt is %s',
  async (prompt) => {
    mock.script(() => 'A dot.');
    const raw = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
    const id = `looker${prompt.length}`;
    await api.ok('POST', '/workflows', { ...desk({}, prompt), id, inputs: { message: { type: 'string' } } });
    const message = userMessage(null, { parts: [{ text: 'What is it?' }, { raw, mediaType: 'image/png' }] });
    const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } };
    const { result } = await api.ok('POST', `/a2a/workflows/${id}`, call, { 'a2a-version': '1.0' });
    expect(result.task.status.state).toBe('TASK_STATE_COMPLETED');
    expect(mock.requests[0].body.messages[0].content).toMatchObject([
      { type: 'text', text: expect.stringMatching(/^What is it\?[^]*\[Image 1: image\/png, 70 bytes\]/) },
      { type: 'image', source: { data: raw } },
    ]);
  },
);
