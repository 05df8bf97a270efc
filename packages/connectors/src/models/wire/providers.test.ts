import { freePort, startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve, until } from '../../../test/harness.ts';
import { LOOKUP, modelsAt, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const TEXT = 'Your order left the warehouse on Monday, and should arrive today.';
const BEARER = { authorization: `Bearer ${mock.key}` };

describe.each([
  ['gpt-4o', 'openai/gpt-4o', '/v1/responses', BEARER],
  ['openai-chat/gpt-4o', 'openai-chat/gpt-4o', '/v1/chat/completions', BEARER],
  ['claude-sonnet-4-5', 'anthropic/claude-sonnet-4-5', '/v1/messages', { 'x-api-key': mock.key }],
  ['gemini-2.5-flash', 'google/gemini-2.5-flash', '/v1beta/models/gemini-2.5-flash:', { 'x-goog-api-key': mock.key }],
  ['zai', 'zai/glm-4', '/v1/chat/completions', BEARER],
  ['local/org/small', 'local/org/small', '/v1/chat/completions', {}],
])('%s', (model, fullName, path, headers) => {
  test.each([true, false])('answers with text and usage (stream: %s)', async (stream) => {
    mock.script(() => ({ text: TEXT, usage: { input: 31, output: 17 } }));
    const { attempt, pieces } = openModels(mock);
    expect(await attempt({ model, stream, instructions: 'Be brief.' })).toMatchObject({
      value: { model: fullName, text: TEXT, answer: TEXT, tool_calls: [], failure: null, output_tokens: 17 },
      usage: { input_tokens: 31, output_tokens: 17 },
    });
    expect(pieces.join('')).toBe(stream ? TEXT : '');
    expect(mock.requests).toMatchObject([
      { path: expect.stringContaining(path), headers, instructions: 'Be brief.', prompt: 'Where is my order?' },
    ]);
  });

  test('shows text before the reply has ended', async () => {
    const { promise: hold, resolve: release } = Promise.withResolvers();
    mock.script(() => ({ text: TEXT, hold }));
    const { turn, pieces } = openModels(mock);
    const result = turn({ model });
    await until(() => pieces.length > 0);
    expect(pieces.join('')).not.toBe(TEXT);
    release(null);
    expect((await result).text).toBe(TEXT);
  });

  test.each([true, false])('calls tools in parallel, and hears their outcomes (stream: %s)', async (stream) => {
    const toolCalls = ['A1', 'B2'].map((order) => ({ name: 'lookup', arguments: { order } }));
    mock.script(({ turn }) => (turn === 1 ? { text: 'Looking.', toolCalls } : 'Done.'));
    const { turn } = openModels(mock);
    const first = await turn({ model, stream, tools: [LOOKUP] });
    const choice = { kind: 'service', service: 'Orders', method: 'find', requires_approval: false };
    expect(first).toMatchObject({
      answer: null,
      tool_calls: toolCalls.map((call) => ({ ...call, choice, problem: null })),
    });

    const outcomes = [{ value: { state: 'shipped' } }, { error: 'No such order.' }];
    expect((await turn({ model, stream, tools: [LOOKUP], history: [{ turn: first, outcomes }] })).answer).toBe('Done.');
    expect(mock.requests[1]).toMatchObject({
      tools: ['lookup'],
      toolResults: [expect.stringContaining('shipped'), expect.stringContaining('Error: No such order.')],
    });
  });

  test('passes a schema that every provider takes on intact', async () => {
    mock.script(() => 'Fine.');
    const schema = {
      type: 'object',
      properties: {
        line: { type: 'object', additionalProperties: { type: 'integer', minimum: 1 } },
        size: { anyOf: [{ type: 'string', enum: ['S', 'M'] }, { type: 'null' }] },
      },
    };
    await openModels(mock).turn({ model, tools: [{ ...LOOKUP, schema }] });
    expect(JSON.stringify(mock.requests[0]?.body)).toContain(JSON.stringify(schema));
  });

  test('gives structured output, with the schema in the prompt', async () => {
    mock.script(() => '{"urgent": true}');
    const schema = { type: 'object', properties: { urgent: { type: 'boolean' } } };
    expect((await openModels(mock).turn({ model, output_schema: schema })).answer).toEqual({ urgent: true });
    expect(mock.requests[0]?.instructions).toContain(JSON.stringify(schema));
  });

  test.each([true, false])('leaves a 429 to be retried after Retry-After (stream: %s)', async (stream) => {
    mock.script(() => ({ status: 429, headers: { 'retry-after': '7' } }));
    expect(await openModels(mock).attempt({ model, stream })).toMatchObject({ kind: 'not_sent', retryAfterMs: 7000 });
    expect(mock.requests).toHaveLength(1);
  });

  test.each([
    ['break', true],
    ['end', true],
    ['break', false],
    ['end', false],
  ] as const)('takes no half reply for a whole one (cut: %s, stream: %s)', async (cut, stream) => {
    const { attempt } = openModels(mock);
    for (const reply of [
      { text: TEXT },
      { text: 'Looking.', toolCalls: [{ name: 'lookup', arguments: { order: TEXT } }] },
    ]) {
      mock.script(() => ({ ...reply, cut }));
      expect(await attempt({ model, stream, tools: [LOOKUP] })).toMatchObject({ kind: 'interrupted' });
    }
  });
});

test.each([
  [401, { error: { message: 'Incorrect API key' } }, 'bad_model_key', /refused the key.*Check THE_KEY/],
  [400, { error: { message: 'API key not valid.' } }, 'bad_model_key', /THE_KEY/],
  [429, { error: { message: 'Quota', code: 'insufficient_quota' } }, 'no_balance', /no balance left/],
  [429, { error: { message: 'Please recharge.', code: '1113' } }, 'no_balance', /Please recharge/],
  [400, { error: { message: 'Your credit balance is too low to access the API.' } }, 'no_balance', /Add credit/],
  [400, { error: { message: 'Too much', code: 'context_length_exceeded' } }, 'context_overflow', /too long/],
  [400, { error: { message: 'prompt is too long: 250000 tokens' } }, 'context_overflow', /250000/],
  [400, { error: { message: 'Unknown Model', code: '1211' } }, 'unknown_model', /"glm-4".*ZAI_MODEL_ID/],
  [400, { error: { message: 'Something odd' } }, 'model_error', /HTTP 400: Something odd/],
  [307, '', 'model_error', /redirect/],
])('HTTP %i with %j is final', async (status, body, code, message) => {
  mock.script(() => ({ status, body }));
  expect(await openModels(mock).attempt({ model: 'zai' })).toEqual({
    kind: 'refused',
    code,
    message: expect.stringMatching(message),
  });
});

test.each([
  [{ status: 500 }, undefined],
  [{ status: 529, headers: { 'retry-after-ms': '1500', 'retry-after': '2' } }, 1500],
  [{ status: 503, headers: { 'retry-after': 'soon' } }, undefined],
  [
    { status: 429, body: { error: { message: 'You exceeded your current quota', details: [{ retryDelay: '34s' }] } } },
    34_000,
  ],
])('%j may be retried', async (reply, retryAfterMs) => {
  mock.script(() => reply);
  expect(await openModels(mock).attempt()).toEqual({ kind: 'not_sent', message: expect.any(String), retryAfterMs });
});

test.each([
  ['content_filter', { kind: 'refused', code: 'content_filtered' }],
  ['sensitive', { kind: 'refused', code: 'content_filtered' }],
  ['model_context_window_exceeded', { kind: 'refused', code: 'context_overflow' }],
  ['network_error', { kind: 'interrupted' }],
])('the finish reason %s is a failure that still costs tokens', async (finishReason, outcome) => {
  mock.script(() => ({ text: 'Well', finishReason }));
  expect(await openModels(mock).attempt({ model: 'zai' })).toMatchObject({ ...outcome, usage: { output_tokens: 5 } });
});

test.each([
  [
    'anthropic/any',
    { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
    { kind: 'not_sent' },
  ],
  ['zai', { error: { code: '1113', message: 'Please recharge.' } }, { code: 'no_balance' }],
  ['openai-chat/any', { error: { type: 'insufficient_quota', message: 'Quota' } }, { code: 'no_balance' }],
])('an error inside a stream from %s is sorted like any other', async (model, event, outcome) => {
  mock.script(() => ({
    status: 200,
    headers: { 'content-type': 'text/event-stream' },
    body: `data: ${JSON.stringify(event)}\n\n`,
  }));
  expect(await openModels(mock).attempt({ model })).toMatchObject(outcome);
});

test('a provider that is down may be retried, and a web page is not taken for one', async () => {
  const at = (port: number) =>
    openModels(mock, { connectors: { models: modelsAt({ ...mock, url: `http://127.0.0.1:${port}` }) } });
  expect(await at(await freePort()).attempt()).toMatchObject({
    kind: 'not_sent',
    message: expect.stringContaining('ECONNREFUSED'),
  });
  const page = await serve((_, response) => response.setHeader('content-type', 'text/html').end('<p>Welcome'));
  expect(await at(page).attempt()).toMatchObject({ kind: 'refused', message: expect.stringContaining('base_url') });
});

test('an abort closes the request, and a silent provider times out', async () => {
  let isClosed = false;
  const abort = new AbortController();
  const port = await serve((_, response) => {
    response
      .once('close', () => (isClosed = true))
      .setHeader('content-type', 'text/event-stream')
      .flushHeaders();
    abort.abort();
  });
  const { attempt } = openModels(mock, {
    connectors: { models: modelsAt({ ...mock, url: `http://127.0.0.1:${port}` }) },
  });
  expect(await attempt({}, { signal: abort.signal })).toMatchObject({ kind: 'interrupted' });
  await until(() => isClosed);
  expect(await attempt({}, { timeoutMs: 50 })).toMatchObject({ kind: 'timed_out' });
});

test('OpenAI is told to store nothing, no provider gets a key that is not its own, and nothing is printed', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'a-key-for-someone-else');
  const printers = [vi.spyOn(console, 'warn'), vi.spyOn(console, 'error'), vi.spyOn(process, 'emitWarning')];
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
  const models = modelsAt(mock);
  const providers = new Map(models.providers).set('proxy', { type: 'openai', baseUrl: `${mock.url}/v1` });
  const { attempt } = openModels(mock, { connectors: { models: { ...models, providers } } });
  mock.script(() => ({ status: 500 }));
  await attempt();
  mock.script(() => '{}');
  for (const model of ['gpt-4o', 'proxy/gpt-4o', 'zai']) await attempt({ model, output_schema: { type: 'object' } });
  expect(mock.requests.map(({ body }) => body.store)).toEqual([false, false, undefined]);
  expect(mock.requests[1]?.headers).not.toHaveProperty('authorization');
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

test.each([true, false])('an error in the body of a 200 is sorted like any other (stream: %s)', async (stream) => {
  for (const [error, outcome] of [
    [{ message: 'Insufficient credits', code: 402 }, { code: 'no_balance' }],
    [{ message: 'Please recharge.', code: '1113' }, { code: 'no_balance' }],
    ['Upstream is busy', { kind: 'not_sent', message: expect.stringContaining('Upstream is busy') }],
  ] as const) {
    mock.script(() => ({ status: 200, body: { error } }));
    expect(await openModels(mock).attempt({ stream })).toMatchObject(outcome);
  }
});

test('a quotation is never cut inside a key, where masking would miss it', async () => {
  const { attempt, turn } = openModels(mock);
  const endingAt = (length: number) => `${'a '.repeat(length / 2 - 10)}${mock.key}`;
  mock.script(() => ({ status: 400, body: { error: endingAt(2000) } }));
  const rejection = await attempt();
  mock.script(() => endingAt(200));
  const { failure } = await turn({ output_schema: { type: 'object' } });
  mock.script(() => ({ toolCalls: [{ name: 'lookup', arguments: endingAt(200) }] }));
  const { tool_calls } = await turn({ tools: [LOOKUP] });
  for (const quoted of [rejection, failure, tool_calls[0]?.problem]) expect(JSON.stringify(quoted)).toContain('a a …');
});
