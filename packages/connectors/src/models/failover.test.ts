import { startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { caller } from '../../test/harness.ts';
import { LOOKUP, modelsAt, openModels } from '../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const LIST = ['local/first', 'anthropic/second'];
const asked = () => mock.requests.map(({ model }) => model);
const failing = (first, second = 'Fine.') => mock.script(({ model }) => (model === 'first' ? first : second));

/** Makes the attempts that the engine makes at once, and gives the outcome of each. */
async function attempts(request = {}, rest = {}, options = {}) {
  const { attempt } = openModels(mock, options);
  const outcomes = [await attempt({ model: LIST, ...request }, rest)];
  for (let last = outcomes[0]; last.next?.afterMs !== undefined; outcomes.push(last))
    last = await attempt({ model: LIST, ...request }, { ...rest, resume: { state: last.next.state, answer: null } });
  return outcomes;
}

test.each([{ status: 500 }, { status: 429, headers: { 'retry-after': '600' } }, { text: 'Half of it', cut: 'break' }])(
  'after two quick failures such as %j, the next model answers',
  async (reply) => {
    failing(reply);
    expect(await attempts()).toMatchObject([
      { next: { afterMs: 250 } },
      { next: { afterMs: 0 }, message: expect.stringMatching(/"local\/first" failed.*"anthropic\/second" takes over/) },
      { value: { model: 'anthropic/second', answer: 'Fine.' } },
    ]);
    expect(asked()).toEqual(['first', 'first', 'second']);
  },
);

test.each([400, 401, 402, 403, 404])('after HTTP %i, the next model is asked at once', async (status) => {
  failing({ status });
  await attempts();
  expect(asked()).toEqual(['first', 'second']);
});

test('a model that hangs is left after one timeout', async () => {
  mock.script(() => new Promise(() => {}));
  expect(await attempts({}, { timeoutMs: 300 })).toMatchObject([
    { message: expect.stringContaining('takes over') },
    { kind: 'timed_out', message: expect.stringMatching(/local\/first.*anthropic\/second/) },
  ]);
});

test('no other model is asked for what a content filter withheld, or when a tool server is missing', async () => {
  failing({ status: 400, body: { error: { code: 'content_filter' } } });
  expect(await attempts()).toMatchObject([{ code: 'content_filtered' }]);
  const tools = [{ kind: 'mcp', server: 'gone', tool: null }];
  expect(await attempts({ tools })).toMatchObject([{ code: 'unknown_server' }]);
  expect(asked()).toEqual(['first']);
});

test('when every model fails for good, the error names each with its cause', async () => {
  failing({ status: 401 }, { status: 402 });
  expect((await attempts()).at(-1)).toEqual({
    kind: 'refused',
    code: 'no_balance',
    message: expect.stringMatching(/"local\/first": .*wants a key.*"anthropic\/second": .*no balance/),
  });
});

test('a rate-limited model is waited for if the one after it is of no use', async () => {
  failing({ status: 429, headers: { 'retry-after': '7' } }, { status: 401 });
  const last = (await attempts()).at(-1);
  expect(last).toMatchObject({ kind: 'not_sent', retryAfterMs: 7000 });
  failing('Back.');
  const resume = { state: last.next.state, answer: null };
  expect(await attempts({}, { resume })).toMatchObject([{ value: { model: 'local/first' } }]);
});

test('a later turn starts with the model that answered, and goes back to the first if that fails', async () => {
  failing({ status: 401 }, { toolCalls: [{ name: 'lookup', arguments: { order: 'A1' } }] });
  const history = [{ turn: (await attempts({ tools: [LOOKUP] })).at(-1).value, outcomes: [{ value: 1 }] }];
  failing('Back.', { status: 402 });
  await attempts({ tools: [LOOKUP], history });
  expect(asked()).toEqual(['second', 'first']);
});

test('the default and an alias may be lists, in which a model counts once', async () => {
  failing({ status: 401 });
  const models = modelsAt(mock, { default: ['local/first', 'pair'], aliases: new Map([['pair', LIST]]) });
  await attempts({ model: null }, {}, { connectors: { models } });
  expect(asked()).toEqual(['first', 'second']);
});

describe('across providers', () => {
  const call = (id, providerOptions) => ({
    type: 'tool-call',
    toolCallId: id,
    toolName: 'lookup',
    input: { order: 'A1' },
    providerOptions,
  });
  const thought = (providerOptions) => ({ type: 'reasoning', text: 'PRIVATE thoughts', providerOptions });
  /** A turn as each provider's is stored. Whatever only that provider takes is marked PRIVATE. */
  const STORED = {
    'openai/gpt-5': [
      thought({ openai: { itemId: 'rs_PRIVATE', reasoningEncryptedContent: 'PRIVATE' } }),
      { type: 'text', text: 'Looking.', providerOptions: { openai: { itemId: 'msg_PRIVATE' } } },
      call(`call_${'x'.repeat(60)}`, { openai: { itemId: 'fc_PRIVATE' } }),
    ],
    'anthropic/claude-sonnet-4-5': [thought({ anthropic: { signature: 'PRIVATE' } }), call('toolu_01A')],
    'google/gemini-3-pro': [call('g1', { google: { thoughtSignature: 'PRIVATE' } }), { type: 'text', text: '\n' }],
    'local/kimi': [thought(), call('functions.lookup:0')],
  };
  const historyOf = (model) => {
    const content = STORED[model];
    const id = content.find(({ type }) => type === 'tool-call').toolCallId;
    const turn = { model, messages: [{ role: 'assistant', content }], tool_calls: [{ id, name: 'lookup' }] };
    return [1, 2].map((n) => ({ turn: { ...turn, output_tokens: 1 }, outcomes: [{ value: `result ${n}` }] }));
  };
  const TARGETS = [...Object.keys(STORED), 'openai-chat/gpt-4o', 'local/mistral-large', 'local/gemini-3-pro'];
  const PAIRS = Object.keys(STORED).flatMap((from) => TARGETS.filter((to) => to !== from).map((to) => [from, to]));

  test.each(PAIRS)('the turns of %s reach %s with nothing that it would refuse', async (from, model) => {
    mock.script(() => 'Done.');
    await openModels(mock).turn({ model, tools: [LOOKUP], history: historyOf(from) });
    const [{ body, toolResults }] = mock.requests;
    const sent = JSON.stringify(body);
    expect(sent).not.toMatch(/PRIVATE|"text":"\\n"/);
    expect(toolResults).toEqual([expect.stringContaining('result 1'), expect.stringContaining('result 2')]);
    const ids = [...sent.matchAll(/"(?:id|call_id|tool_call_id|tool_use_id)":"([^"]*)"/g)].map(([, id]) => id);
    expect(ids).toEqual([ids[0], ids[0], ids[2], ids[2]]);
    expect(`${ids[0]} ${ids[2]}`).toMatch(/^([a-z\d]{9}) (?!\1)[a-z\d]{9}$/);
    expect(sent.includes('skip_thought_signature_validator')).toBe(model.includes('gemini'));
  });

  test('a model gets its own reasoning back, unless it no longer takes the signature', async () => {
    const model = 'anthropic/claude-sonnet-4-5';
    const refusal = { status: 400, body: { error: { message: 'Invalid `signature` in `thinking` block' } } };
    mock.script(({ body }) => (JSON.stringify(body).includes('PRIVATE') ? refusal : 'Done.'));
    expect((await openModels(mock).turn({ model, history: historyOf(model) })).answer).toBe('Done.');
    expect(mock.requests).toHaveLength(2);
  });

  test.each([
    ['anthropic/claude-sonnet-4-5', 'Expected `thinking` or `redacted_thinking`', (body) => body.thinking],
    ['local/deepseek', 'Missing `reasoning_content` field', (body) => !('reasoning_content' in body.messages[1])],
  ])('%s, which wants reasoning in each turn, takes over turns that have none', async (model, message, isRefused) => {
    mock.script(({ body }) => (isRefused(body) ? { status: 400, body: { error: { message } } } : 'Done.'));
    const request = { model, sampling: { reasoning: 'low' }, history: historyOf('openai/gpt-5') };
    expect((await openModels(mock).turn(request)).answer).toBe('Done.');
    expect(mock.requests).toHaveLength(2);
  });
});

test('a fallback with no key is refused before any request', async () => {
  mock.script(() => 'Fine.');
  expect(await openModels(mock).attempt({ model: ['local/first', 'keyless/b'] }, {}, caller())).toMatchObject({
    code: 'missing_variable',
    message: expect.stringMatching(/"keyless\/b".*OTHER_KEY/),
  });
  expect(mock.requests).toEqual([]);
});
