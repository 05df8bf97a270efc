import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { serve } from '../../../test/harness.ts';
import { LOOKUP, modelsAt, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const ID = '12345678901234567891';
const BY_ID = { ...LOOKUP, schema: { type: 'object', properties: { id: { type: 'integer' } } } };
const CALL = `{"id":${ID}}`;

/** Providers that give every request this very body. */
async function answering(body: string, type = 'application/json') {
  const port = await serve((_, response) => response.writeHead(200, { 'content-type': type }).end(body, 'latin1'));
  return openModels(mock, { connectors: { models: modelsAt({ url: `http://127.0.0.1:${port}`, key: 'a-key' }) } });
}

const anthropic = (reason: string) =>
  `{"type":"message","id":"m","model":"m","content":[{"type":"tool_use","id":"c","name":"lookup","input":${CALL}}],"stop_reason":"${reason}","usage":{"input_tokens":1,"output_tokens":1}}`;
const google = (reason: string) =>
  `{"candidates":[{"content":{"role":"model","parts":[{"functionCall":{"name":"lookup","args":${CALL}}}]},"finishReason":"${reason}","safetyRatings":[{"probabilityScore":0.10000000000000001}]}]}`;
const chat = (reason: string | null) =>
  JSON.stringify({ choices: [{ index: 0, message: { role: 'assistant', content: 'café' }, finish_reason: reason }] });

test.each(['gpt-4o', 'openai-chat/gpt-4o', 'local/small'])('%s can call a tool with a long id', async (model) => {
  mock.script(() => ({ toolCalls: [{ name: 'lookup', arguments: CALL }] }));
  for (const stream of [true, false]) {
    const { tool_calls: calls } = await openModels(mock).turn({ model, stream, tools: [BY_ID] });
    expect(calls).toMatchObject([{ arguments: { id: ID }, problem: null }]);
  }
});

test.each([
  ['claude-x', false, anthropic('tool_use')],
  ['gemini-x', false, google('STOP').replaceAll(',', ',\n')],
  ['gemini-x', true, `data: ${google('STOP')}\r\n\r\n`],
])('so can %s, whose arguments come as an object (stream: %s)', async (model, stream, body) => {
  const { tool_calls: calls } = await (await answering(body)).turn({ model, stream, tools: [BY_ID] });
  expect(calls).toMatchObject([{ arguments: { id: ID }, problem: null }]);
});

test.each([
  ['claude-x', 'pause_turn', anthropic('pause_turn')],
  ['gemini-x', 'UNEXPECTED_TOOL_CALL', google('UNEXPECTED_TOOL_CALL')],
  ['gemini-x', 'OTHER', google('OTHER')],
  ['local/small', 'insufficient_system_resource', chat('insufficient_system_resource')],
  ['local/small', 'no finish reason', chat(null)],
])('a reply of %s with %s is no answer, and gives no tool call', async (model, reason, body) => {
  const { attempt } = await answering(body, 'application/json; charset=latin1');
  const outcome = await attempt({ model, stream: false, tools: [BY_ID] });
  expect(outcome).toMatchObject({ kind: 'interrupted', message: expect.stringContaining(reason) });
});

test('nor does the built-in agent server take a streamed reply that is not whole', async () => {
  mock.script(() => ({ text: 'The total is', finishReason: 'insufficient_system_resource' }));
  const outcome = await openModels(mock).call('agent.think', { prompt: 'Add up.' }, { onText() {} });
  expect(outcome).toMatchObject({ kind: 'interrupted' });
});

test.each([
  ['; charset=iso-8859-1', { value: { answer: 'café' } }],
  ['', { kind: 'interrupted', message: expect.stringContaining('not valid utf-8') }],
])('a provider that answers in Latin-1 and declares "%s" gives %j', async (charset, outcome) => {
  const { attempt } = await answering(chat('eos'), `application/json${charset}`);
  expect(await attempt({ stream: false })).toMatchObject(outcome);
});

test('the model is told of the arguments that an approver changed', async () => {
  const toolCalls = ['A1', 'B2'].map((order) => ({ name: 'lookup', arguments: { order } }));
  mock.script(({ turn }) => (turn === 1 ? { toolCalls } : 'Done.'));
  const { turn } = openModels(mock);
  const outcomes = toolCalls.map(() => ({ value: 'found', edited_arguments: { order: 'B2' } }));
  await turn({ tools: [LOOKUP], history: [{ turn: await turn({ tools: [LOOKUP] }), outcomes }] });
  expect(mock.requests[1]?.toolResults).toEqual([
    expect.stringMatching(/approver.*\{"order":"B2"\}\]\nfound$/),
    'found',
  ]);
});
