import { randomUUID } from 'node:crypto';
import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { openSession } from './sockets.ts';
import { chain, eventually, node, stackForFile } from './stack.ts';

const ID = '12345678901234567891';
const INPUT = `{"id":${ID}}`;
const OUTPUT = { id: ID, written: ID };
const { api, project } = await stackForFile();
await api.ok(
  'POST',
  '/workflows',
  `id: echo
name: Echo
inputs: { id: { type: integer } }
steps:
  - { id: same, type: router, routes: [{ when: { field: input.id, op: gt, value: 12345678901234567890 }, then: done }] }
  - { id: done, type: end, result: { id: $input.id, written: ${ID} } }`,
);
const KEEP = { name: 'Keep', steps: [{ id: 'done', type: 'end', result: '$input.word' }] };
const a2a = (path, body) => api.send('POST', path, body, { 'a2a-version': '1.0', 'content-type': 'application/json' });
const message = (part) => `{"message":{"messageId":"${randomUUID()}","role":"ROLE_USER","parts":[${part}]}}`;

test('a long integer keeps its digits over HTTP and the WebSocket', async () => {
  const request = `{"workflow_id":"echo","input":${INPUT}}`;
  expect((await api.ok('POST', '/runs?wait=30', request)).output).toEqual(OUTPUT);
  const messages = await (await openSession(api.url, 'long', request)).ended;
  expect(JSON.stringify(messages.at(-1))).toContain(JSON.stringify(OUTPUT));
});

test('and over both A2A bindings, in a data part or in text', async () => {
  const request = `{"skill":"run_echo","input":${INPUT}}`;
  const params = message(`{"data":${request}}`);
  const rpc = await a2a('/a2a', `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":${params}}`);
  const rest = await a2a('/a2a/rest/message:send', message(JSON.stringify({ text: request })));
  for (const { task } of [rpc.body.result, rest.body]) expect(task.artifacts[0].parts[0].data).toEqual(OUTPUT);
});

test('and through `belay mcp`, where a line separator inside text ends no line', async () => {
  const bridge = project.spawn(['mcp'], { BELAY_URL: api.url, BELAY_API_KEY: ADMIN_KEY });
  const params = `{"name":"run_echo","arguments":{"id":${ID},"note":"é\u2028"}}`;
  bridge.type(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}\n`);
  expect(await eventually(() => JSON.parse(bridge.stdout).result.structuredContent)).toMatchObject({ output: OUTPUT });
});

test("and as a work item's answer and a step's output, where their schemas say integer", async () => {
  const schema = { type: 'object', properties: { id: { type: 'integer' } } };
  const ask = { id: 'ask', type: 'halt', reason: 'Which?', schema, output: { key: 'said', schema }, next: 'done' };
  const run = await api.run({ name: 'Ask', steps: [ask, { id: 'done', type: 'end', result: '$said.id' }] });
  const [item] = await api.items(run.id);
  await api.ok('POST', `/work-items/${item.id}/complete`, `{"output":${INPUT}}`);
  expect(await eventually(async () => (await api.settled(run.id)).output)).toBe(ID);
});

test("a request's charset is honoured, and bytes that do not fit it are refused", async () => {
  const body = Buffer.from(JSON.stringify({ workflow: KEEP, input: { word: 'café' } }), 'latin1');
  const post = (charset) => api.send('POST', '/runs?wait=30', body, { 'content-type': `application/json${charset}` });
  expect((await post('; charset=iso-8859-1')).body.output).toBe('café');
  expect((await post('')).body).toMatchObject({ status: 400, detail: expect.stringContaining('not valid utf-8') });
  expect((await post('; charset=klingon')).body).toMatchObject({ status: 400, code: 'bad_request' });
  const document = Buffer.from(JSON.stringify({ ...KEEP, id: 'cafe', name: 'Café' }), 'latin1');
  await api.send('POST', '/workflows', document, { 'content-type': 'application/yaml; charset=windows-1252' });
  expect((await api.ok('GET', '/workflows/cafe')).name).toBe('Café');
});

test('text beside structured content leaves the value as it is, and is kept on the step', async () => {
  const value = { content: [{ type: 'text', text: 'Only 2 of 9 rows' }], structuredContent: { rows: [1, 2] } };
  const [step] = (await api.run(chain(node('a', 'reply', { value })))).steps;
  expect([step.output, step.warning]).toEqual([{ rows: [1, 2] }, 'Beside its result, the tool said: Only 2 of 9 rows']);
});

test("an expression reads its run's id, workflow, starter and A2A context", async () => {
  await api.ok('POST', '/workflows', 'id: facts\nname: Facts\nsteps: [{ id: z, type: end, result: "${{ run }}" }]');
  const { id, started_by, output } = await api.ok('POST', '/runs?wait=30', { workflow_id: 'facts' });
  expect(output).toEqual({ id, workflow_id: 'facts', started_by, context_id: null });
  const { task } = (await a2a('/a2a/rest/message:send', message('{"data":{"skill":"run_facts"}}'))).body;
  expect(task.artifacts[0].parts[0].data).toMatchObject({ workflow_id: 'facts', context_id: task.contextId });
});
