import { startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { serve } from '../../../test/harness.ts';
import { LOOKUP, modelsAt, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const ID = '12345678901234567891';
const TOOLS = ['lookup', 'ping'].map((name) => ({ ...LOOKUP, name, method: name, schema: { type: 'object' } }));
const [A, B] = ['{"order":"A"}', '{"order":"B"}'];

const events = (...list) =>
  list.map((one) => `data: ${typeof one === 'string' ? one : JSON.stringify(one)}\n\n`).join('');
const delta = (part, reason?) => ({ choices: [{ delta: part, finish_reason: reason }] });
const whole = (message, reason = 'stop', more = {}) =>
  JSON.stringify({ choices: [{ message, finish_reason: reason }], ...more });
const call = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const calling = (...calls) => events(...calls.map((one) => delta({ tool_calls: [one] })), delta({}, 'stop'), '[DONE]');
const HELLO = [delta({ content: 'Hel' }), delta({ content: 'lo' }, 'stop')];

/** The mock gives these bodies in turn, and the last one from then on. */
function answering(...bodies) {
  mock.script(() => {
    const body = bodies.length > 1 ? bodies.shift() : bodies[0];
    return typeof body === 'string' ? { status: 200, body } : body;
  });
  return openModels(mock);
}

describe.each([
  ['local/small', true],
  ['openai-chat/gpt-4o', false],
])('%s (stream: %s)', (model, stream) => {
  test.each([
    ['a whole answer', whole({ content: 'Hello' })],
    [
      'an indented one after blank lines and a comment',
      `\n\n: PROCESSING\n\n${JSON.stringify(JSON.parse(whole({ content: 'Hello' })), null, 2)}`,
    ],
    [
      'nulls and odd types',
      whole({ role: 'model', content: 'Hello', tool_calls: null, refusal: false, function_call: null }, 'STOP', {
        id: 1,
        created: 'now',
        usage: null,
        error: null,
      }),
    ],
    [
      'a list of parts',
      whole({
        content: [
          { type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] },
          { type: 'text', text: 'Hel' },
          { type: 'reference' },
          null,
          'lo',
        ],
      }),
    ],
    [
      'an empty delta beside the message',
      JSON.stringify({ choices: [{ message: { content: 'Hello' }, delta: { content: '' }, finish_reason: 'stop' }] }),
    ],
    [
      "Azure's first and last chunks",
      events({ id: '', choices: [], prompt_filter_results: [] }, ...HELLO, {
        choices: [{ finish_reason: null, content_filter_offsets: {} }],
      }),
    ],
    [
      'null choices, deltas and roles',
      events(
        { choices: null },
        {},
        { choices: [null] },
        delta(null),
        delta({ role: null, content: null }, ''),
        ...HELLO,
      ),
    ],
    ['comments and keep-alives', `: hi\n\nevent: ping\ndata: ping\n\ndata:\n\nretry: 5\n\n${events(...HELLO)}`],
    [
      'no blank lines',
      events(...HELLO)
        .replaceAll('\n\n', '\r\n')
        .replaceAll('data: ', 'data:')
        .trim(),
    ],
    ['lines of JSON', HELLO.map((chunk) => JSON.stringify(chunk)).join('\n')],
    ['an event of several lines', `data: {"choices":\ndata: [{"delta":{"content":"Hel"}}]}\n\n${events(HELLO[1])}`],
    ['the whole message again at the end', events(...HELLO, whole({ content: 'Hello' }))],
    ['text after the finish reason', events(delta({ content: 'Hel' }, 'stop'), delta({ content: 'lo' }), '[DONE]')],
  ])('reads %s', async (_, body) => {
    const { turn, pieces } = answering(body);
    expect(await turn({ model, stream })).toMatchObject({ answer: 'Hello', failure: null });
    expect(pieces.join('')).toBe(stream ? 'Hello' : '');
  });

  const two = [
    ['lookup', A],
    ['lookup', B],
  ];
  test.each([
    [
      'arguments as an object',
      whole({ tool_calls: [{ function: { name: 'lookup', arguments: { order: 'A' } } }] }),
      [['lookup', A]],
    ],
    [
      'a long number in an object',
      calling(call(0, 'a', 'lookup', { n: 0 })).replace('"n":0', `"n":${ID}`),
      [['lookup', `{"n":"${ID}"}`]],
    ],
    [
      'arguments encoded twice',
      calling(call(0, 'a', 'lookup', JSON.stringify(`{"n":${ID}}`))),
      [['lookup', `{"n":"${ID}"}`]],
    ],
    [
      'no arguments',
      whole({ tool_calls: ['', null, undefined, 'null'].map((args) => call(0, 'null', 'ping', args)) }),
      Array.from({ length: 4 }, () => ['ping', '{}']),
    ],
    ['function_call', whole({ function_call: { name: 'lookup', arguments: A } }, 'function_call'), [['lookup', A]]],
    ['one index for all', calling(call(0, 'a', 'lookup', A), call(0, 'b', 'lookup', B)), two],
    ['one id for all', calling(call(0, 'a', 'lookup', A), call(1, 'a', 'lookup', B)), two],
    ['one index and one id for all', calling(call(0, 'a', 'lookup', A), call(0, 'a', 'lookup', B)), two],
    [
      'no index and no id',
      calling(...[A, B, B].map((args) => call(undefined, '', 'lookup', args))),
      [...two, ['lookup', B]],
    ],
    [
      'two tools with no index, id or arguments',
      calling(call(null, null, 'ping', ''), call(null, null, 'lookup', '')),
      [
        ['ping', '{}'],
        ['lookup', '{}'],
      ],
    ],
    [
      'interleaved pieces',
      calling(
        call(0, 'a', 'lookup', ''),
        call(1, 'b', 'lookup', '{"order"'),
        call(0, null, null, A),
        call(1, null, null, ':"B"}'),
      ),
      two,
    ],
    [
      'a late name',
      calling({ index: 0, id: 'a' }, call(0, null, null, A), call(0, null, 'lookup', null)),
      [['lookup', A]],
    ],
    [
      'the arguments again at the end, written in another way',
      calling(
        call(0, 'a', 'lookup', '{"order": "A", '),
        call(0, null, null, '"n": 1}\n'),
        call(0, 'a', 'lookup', { n: 1, order: 'A' }),
      ),
      [['lookup', '{"order":"A","n":1}']],
    ],
    [
      'two calls that differ only in the last digit of a long number',
      calling(call(0, 'a', 'lookup', `{"n":${ID}}`), call(0, 'a', 'lookup', `{"n":${ID.slice(0, -1)}2}`)),
      [
        ['lookup', `{"n":"${ID}"}`],
        ['lookup', `{"n":"${ID.slice(0, -1)}2"}`],
      ],
    ],
    [
      'text in pieces, and the calls only in the whole message at the end',
      events(
        delta({ content: 'Wait' }),
        whole({ content: 'Wait', tool_calls: [call(0, 'a', 'lookup', A)] }, 'tool_calls'),
      ),
      [['lookup', A]],
    ],
    ['a name in pieces', calling(call(0, 'a', 'look', ''), call(0, null, 'up', A)), [['lookup', A]]],
    [
      'the name in every piece',
      calling(...['', '{"a":', '{"b":1}', '}', ''].map((args) => call(0, 'a', 'lookup', args))),
      [['lookup', '{"a":{"b":1}}']],
    ],
    [
      'a new id in every piece',
      calling(call(0, 'a', 'lookup', ''), call(0, 'b', '', '{"order"'), call(0, 'c', 'lookup', ':"A"}')),
      [['lookup', A]],
    ],
    [
      'a new index in every piece',
      calling(call(0, 'a', 'lookup', ''), call(1, null, null, '{"order"'), call(2, null, null, ':"A"}')),
      [['lookup', A]],
    ],
    [
      '"{}" around the arguments',
      calling(call(0, 'a', 'lookup', '{}'), call(0, null, null, A), call(0, null, null, '{}')),
      [['lookup', A]],
    ],
    [
      'arguments that are repeated',
      calling(call(0, 'a', 'lookup', '{"order"'), call(0, null, null, ':"A"}'), call(0, 'a', 'lookup', A)),
      [['lookup', A]],
    ],
    [
      'all arguments so far in each piece',
      calling(...['{"or', '{"order":', A].map((args) => call(0, 'a', 'lookup', args))),
      [['lookup', A]],
    ],
  ])('makes the right tool calls of %s', async (_, body, wanted) => {
    const { tool_calls: calls } = await answering(body).turn({ model, stream, tools: TOOLS });
    expect(calls.map(({ name, arguments: args, problem }) => problem ?? [name, JSON.stringify(args)])).toEqual(wanted);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(wanted.length);
  });

  test.each([
    ['{}', '"choices" is missing'],
    ['{"choices":null}', '"choices" is missing'],
    ['{"choices":"none"}', '"choices" is text'],
    [whole(null), '"choices[0].message" is missing'],
    [whole({ content: 7 }), '"choices[0].message.content" is a number'],
    [whole({ content: { answer: 1 } }), '"choices[0].message.content" is an object'],
    [whole({ tool_calls: [] }, 'tool_calls'), '"tool_calls" is empty'],
    [calling(call(0, 'a', null, A)), '"tool_calls[0].function.name" is missing'],
    [
      calling(call(0, 'a', 'lookup', '{"a":1}'), call(0, 'a', 'lookup', '{"a":1,"b":2}')),
      'one call cannot be told from two',
    ],
    [events(HELLO[0], '{"choices":[', HELLO[1]), '"data" of an event'],
    ['OK', 'neither JSON nor an event stream'],
  ])('refuses %j, naming the provider and the field', async (body, words) => {
    const outcome = await answering(body).attempt({ model, stream, tools: TOOLS });
    expect(outcome).toMatchObject({ kind: 'refused', code: 'model_error', message: expect.stringContaining(words) });
    expect(outcome.message).toContain(`The provider "${model.split('/')[0]}"`);
    expect(mock.requests).toHaveLength(1);
  });

  test.each([
    ['', { kind: 'interrupted' }],
    [events(HELLO[0], '[DONE]'), { kind: 'interrupted' }],
    [events(...HELLO, HELLO[0]), { kind: 'interrupted' }],
    [events(...HELLO).slice(0, -4), { kind: 'interrupted' }],
    [
      events(delta({ content: 'Hel' }, 'length'), delta({}, 'stop')),
      { value: { failure: { code: 'answer_too_long' } } },
    ],
    [whole(undefined, 'model_length'), { value: { failure: { code: 'answer_too_long' } } }],
    [events(...HELLO, delta({}, 'content_filter')), { code: 'content_filtered' }],
    [events(...HELLO, { error: { message: 'Busy', code: 503 } }), { kind: 'not_sent' }],
    [events({ choices: [{ delta: {}, finish_reason: 'error', error: { code: 402 } }] }), { code: 'no_balance' }],
    [events({ object: 'error', message: 'Bad role', code: 400 }), { code: 'model_error' }],
    [
      'error: {"code":400,"message":"the request exceeds the available context size"}\n\n',
      { code: 'context_overflow' },
    ],
    ['event: error\ndata: Busy\n\n', { kind: 'not_sent', message: expect.stringContaining('Busy') }],
    ['[{"error":{"code":429,"message":"Slow down"}}]', { kind: 'not_sent' }],
    [{ status: 400, body: { error: { message: 'Failed', code: 'tool_use_failed' } } }, { kind: 'interrupted' }],
    [{ status: 500, body: { error: { message: 'tools param requires --jinja flag' } } }, { code: 'model_error' }],
  ])('takes no answer from %j', async (body, outcome) => {
    expect(await answering(body).attempt({ model, stream })).toMatchObject(outcome);
  });

  test('sends reasoning and signatures back from the stored turn, to their own provider only', async () => {
    const block = { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1' };
    const sealed = ['one', 'two'].map((data) => ({ type: 'reasoning.encrypted', index: 0, data }));
    const signed = { extra_content: { google: { thought_signature: 'c2ln' } } };
    const first = await answering(
      events(
        delta({ reasoning_content: 'Let ', reasoning_details: [{ ...block, text: 'Let ', signature: '' }] }),
        delta({ reasoning_content: 'me see.', reasoning_details: [{ ...block, text: 'me see.' }] }),
        delta({ reasoning_details: [{ ...block, signature: 'sig' }, ...sealed] }),
      ) + calling(call(0, 'a', 'lookup', A), { index: 0, ...signed }, call(1, 'b', 'ping', '')),
    ).turn({ model, stream, tools: TOOLS });

    const { turn } = answering(whole({ content: 'Done.' }));
    const history = [{ turn: first, outcomes: [{ value: 1 }, { value: 2 }] }];
    for (const next of [model, 'zai']) await turn({ model: next, stream, tools: TOOLS, history });

    const calls = [
      { id: 'a', type: 'function', function: { name: 'lookup', arguments: A } },
      { id: 'b', type: 'function', function: { name: 'ping', arguments: '{}' } },
    ];
    const plain = { role: 'assistant', content: null, tool_calls: calls };
    expect(mock.requests.map(({ body }) => body.messages[1])).toEqual([
      {
        ...plain,
        reasoning_content: 'Let me see.',
        reasoning_details: [{ ...block, text: 'Let me see.', signature: 'sig' }, ...sealed],
        tool_calls: [{ ...calls[0], ...signed }, calls[1]],
      },
      { ...plain, tool_calls: calls.map((own) => ({ ...own, id: expect.stringMatching(/^\w{9}$/) })) },
    ]);
  });
});

test.each([
  [{ usage: { prompt_tokens: 7, completion_tokens: '3', prompt_tokens_details: null }, choices: null }, [7, 3]],
  [{ usage: { prompt_tokens: null, completion_tokens: 3 } }, [0, 3]],
  [{ x_groq: { usage: { prompt_tokens: 7, completion_tokens: 3 } } }, [7, 3]],
  [{ choices: [{ usage: { input_tokens: 7, output_tokens: 3 } }] }, [7, 3]],
])('usage is read from %j', async (chunk, [input, output]) => {
  const outcome = await answering(events(...HELLO, chunk, { usage: { prompt_tokens: 0 } })).attempt();
  expect(outcome.usage).toEqual({ input_tokens: input, output_tokens: output });
});

test('reasoning goes back under the name that it came with, and a field that the server refuses is left out', async () => {
  const first = await answering(whole({ reasoning: 'Hm.', tool_calls: [call(0, null, 'ping', '')] })).turn({
    tools: TOOLS,
  });
  expect(first.tool_calls[0]?.id).toMatch(/^[a-z\d]{9}$/);
  const { turn } = answering(
    { status: 422, body: { detail: [{ type: 'extra_forbidden', loc: ['body', 'stream_options'] }] } },
    { status: 400, body: { message: "property 'messages.1.assistant.reasoning' is unsupported" } },
    whole({ content: 'Done.' }),
  );
  expect((await turn({ tools: TOOLS, history: [{ turn: first, outcomes: [{ value: 1 }] }] })).answer).toBe('Done.');
  expect(mock.requests.map(({ body }) => ['stream_options' in body, body.messages[1].reasoning])).toEqual([
    [true, 'Hm.'],
    [false, 'Hm.'],
    [false, undefined],
  ]);
});

test('a stream that stays open after [DONE] is not waited for', async () => {
  const port = await serve((_, response) => response.write(events(...HELLO, '[DONE]')));
  const models = modelsAt({ url: `http://127.0.0.1:${port}`, key: 'a-key' });
  expect((await openModels(mock, { connectors: { models } }).turn()).answer).toBe('Hello');
});

test.each([
  ['claude-x', false, '{"type":"message","content":7}', /"anthropic".*"content" is missing or not valid/],
  [
    'claude-x',
    true,
    events({ type: 'content_block_delta', index: 'a', delta: { type: 'text_delta', text: '' } }),
    /first event/,
  ],
  ['gemini-x', true, events({ candidates: 7 }), /"google".*"candidates"/],
  ['gemini-x', false, '{"candidates":[{"content":{"parts":7}}]}', /"google".*"candidates\[0\]\.content/],
  ['gpt-4o', false, '{"output":7}', /"openai".*"output"/],
])("%s's unusable answer is refused in plain words too (stream: %s)", async (model, stream, body, message) => {
  expect(await answering(body).attempt({ model, stream })).toMatchObject({
    code: 'model_error',
    message: expect.stringMatching(message),
  });
});

test("a provider's headers and query go with each request, moderation's too", async () => {
  const azure = { baseUrl: `${mock.url}/v1`, headers: { 'Api-Key': 'k' }, query: { 'api-version': '2024-10-21' } };
  const providers = new Map([['openai', { ...azure, type: 'openai' } as const]]);
  const { turn, send } = openModels(mock, { connectors: { models: modelsAt(mock, { providers }) } });
  mock.script(() => 'Fine.');
  await turn({ model: 'gpt-4o' });
  await send({ kind: 'moderation' }, { input: 'Hello' });
  const sent = [...mock.requests, ...mock.moderations];
  expect(sent.map(({ path, headers }) => [path, headers['api-key'], headers.authorization])).toEqual([
    ['/v1/chat/completions?api-version=2024-10-21', 'k', undefined],
    ['/v1/moderations?api-version=2024-10-21', 'k', undefined],
  ]);
});
