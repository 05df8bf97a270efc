// Puts each awkward value into each place of a good request in turn, on HTTP, MCP and A2A. Whether the request is then
// accepted is for other tests to say. Here it must not fail inside Belay, nor be refused in a library's words.
import { createHmac, randomUUID } from 'node:crypto';
import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { errorsLoggedBy, INTERNAL_FAULT } from './internal-faults.ts';
import { openSession } from './sockets.ts';
import { eventually, stackForFile, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const HOOK = 'the-secret-of-a-test-webhook';
const { api, server } = await stackForFile({
  settings: { models: model.settings, allow: { webhook_secrets: ['HOOK'] } },
  env: { HOOK },
});

const TEXTS = ['a\0b', 'a\ud800', '', '__proto__', '0000-01-01T00:00:00Z', '99999999999999999999', 'é'.repeat(3000)];
/** As JSON text, since some have no other form. */
const VALUES = [
  ...TEXTS.map((text) => JSON.stringify(text)),
  'null',
  '-1.5',
  '1e300',
  '[null]',
  '{"toString":null,"\\u0000":"\\ud800"}',
  '['.repeat(20_000) + ']'.repeat(20_000),
];
const PLACE = 'the place of the value';

const asks = steps('asks', { id: 'ok', type: 'approval', prompt: 'Go?' });
const ends = { ...steps('ends', { id: 'done', type: 'end', result: '$input' }), description: 'Ends.' };
const desk = { name: 'Desk', overview: 'Look.', mcp_tools: ['ledger-read'] };
for (const workflow of [asks, ends, desk]) await api.ok('POST', '/workflows', workflow);
const waitingRun = async () => (await api.ok('POST', '/runs?wait=50', { workflow_id: 'asks' })).id;
const openItem = async () => (await api.items(await waitingRun()))[0].id;
const [run, cancelled, item] = [await waitingRun(), await waitingRun(), await openItem()];
await api.ok('POST', `/runs/${cancelled}/cancel`);

/** A copy of `good` for each place in it, with `PLACE` there. */
function placesIn(good) {
  if (typeof good !== 'object') return [PLACE];
  const withField = (key, value) => (Array.isArray(good) ? good.with(Number(key), value) : { ...good, [key]: value });
  return [PLACE, ...Object.entries(good).flatMap(([key, value]) => placesIn(value).map((v) => withField(key, v)))];
}

/** Gives the replies that show a fault. `requests` are the arguments of `api.send`. */
async function faultsOf(requests) {
  const replies = await Promise.all(requests.map((request) => api.send(...request)));
  return replies.flatMap(({ status, text }, index) =>
    status >= 500 || INTERNAL_FAULT.test(text)
      ? `${requests[index].slice(0, 3).join(' ').slice(0, 230)} gave ${status} ${text.slice(0, 260)}`
      : [],
  );
}

async function faultsOfBody(method, path, good, wrap = (body) => body, headers = {}) {
  const faults = [];
  for (const body of placesIn(good)) {
    const fill = (value) => JSON.stringify(wrap(body)).replace(`"${PLACE}"`, () => value);
    faults.push(...(await faultsOf(VALUES.map((value) => [method, path, fill(value), headers]))));
  }
  return faults;
}

test.each([
  ['POST /runs', { workflow_id: 'ends', input: { word: 'a' } }],
  ['POST /runs', { workflow_id: 'desk', job: 'a' }],
  ['POST /runs', { source: JSON.stringify(ends) }],
  ['POST /workflows/execute', { workflow: ends, params: {} }],
  ['POST /runs/RUN/retry', { from_step: 'ok', revision: 1 }],
  ['POST /work-items/ITEM/complete', { output: { approved: true, comment: 'a' } }],
  ['POST /work-items/ITEM/handoff', { to: 'a', skill: 'a' }],
  ['PUT /workflows/saved', { ...asks, id: 'saved', description: 'Asks.' }],
  ['POST /workflows/generate', { description: 'a', format: 'steps' }],
  ['POST /chats', { workflow_id: 'desk', model: 'a', strict: true }],
  ['POST /keys', { name: 'a', scopes: ['read'], roles: ['a'], namespace: 'a' }],
  ['POST /quarantine/release', { run_ids: [run] }],
])('%s takes awkward values in its body (%#)', async (request, good) => {
  const [method, path] = request
    .replace('RUN', cancelled)
    .replace('ITEM', await openItem())
    .split(' ');
  expect(await faultsOfBody(method, path, good)).toEqual([]);
});

test('every parameter in the OpenAPI document takes awkward values', async () => {
  const { paths } = await api.ok('GET', '/docs/openapi.json');
  const escaped = ['a%00b', '%ED%A0%80', '%FF', '__proto__', '0000-01-01', '1e300', '99999999999', 'e'.repeat(2300)];
  const inHeaders = ['', 'ÿ\t"', '-1', '99999999999', '"99999999999999999999"', '1.99999999999', 'e'.repeat(5000)];
  const faults = [];
  for (const [route, methods] of Object.entries<object>(paths)) {
    const id = { runs: cancelled, 'work-items': item }[route.split('/')[1]] ?? 'desk';
    const pathWith = (given) =>
      route.replace(/{(\w+)}/g, (_, name) => given[name] ?? { revision: 1, server: 'ledger' }[name] ?? id);
    for (const [method, { parameters, operationId, requestBody }] of Object.entries(methods)) {
      // These open a stream that never ends, or change what the other requests meet.
      if (/^(listenTo|open)|^(startQuarantine|deleteWorkflow)$/.test(operationId)) continue;
      const body = requestBody && (route === '/workflows/{id}' ? desk : {});
      const request = (path, headers?) => [method.toUpperCase(), path, body, headers];
      const requests = parameters.flatMap(({ name, in: place }) => {
        if (place === 'header') return inHeaders.map((value) => request(pathWith({}), { [name]: value }));
        return escaped.map((value) =>
          request(place === 'path' ? pathWith({ [name]: value }) : `${pathWith({})}?${name}=${value}`),
        );
      });
      faults.push(...(await faultsOf(requests)));
    }
  }
  expect(faults).toEqual([]);
});

test('the headers that any route reads take awkward values', async () => {
  const values = ['', 'ÿ', ';;=', 'a/b; charset=ÿ', 'a/b; charset=__proto__', 'a/b; charset=utf-16', '00-0-0-0'];
  const names = ['content-type', 'content-encoding', 'accept', 'origin', 'traceparent', 'authorization', 'a2a-version'];
  for (const path of ['/runs', '/workflows/validate', '/mcp', '/a2a', '/a2a/rest/message:send']) {
    const requests = names.flatMap((name) =>
      values.map((value) => ['POST', path, { workflow_id: 'ends' }, { [name]: value }]),
    );
    expect(await faultsOf(requests)).toEqual([]);
  }
});

test('a webhook and a WebSocket take awkward values', async () => {
  await api.ok('PUT', '/workflows/hooked', {
    ...ends,
    id: 'hooked',
    triggers: [{ webhook: { secret: '${env:HOOK}' } }],
  });
  const deliver = (body) => {
    const signature = `sha256=${createHmac('sha256', HOOK).update(body).digest('hex')}`;
    return ['POST', '/hooks/hooked', body, { 'x-hub-signature-256': signature }] as const;
  };
  expect((await api.send(...deliver('{}'))).status).toBe(202);
  expect(await faultsOf(VALUES.flatMap((value) => [value, `{"word":${value}}`]).map(deliver))).toEqual([]);

  for (const [index, text] of TEXTS.entries()) {
    for (const [id, request] of [
      [`named-${index}`, { workflow_id: text }],
      [encodeURIComponent(text.toWellFormed().slice(0, 300)) || 'empty', { workflow_id: 'ends', input: { text } }],
    ]) {
      const messages = await (await openSession(api.url, id, request)).ended;
      expect(JSON.stringify(messages)).not.toMatch(INTERNAL_FAULT);
    }
  }
});

const rpc = (method) => (params) => ({ jsonrpc: '2.0', id: 1, method, params });
const tool = (name) => (given) => rpc('tools/call')({ name, arguments: given });
const MCP_HEADERS = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };

test.each([
  ['launch_case', tool('launch_case'), { specificationId: 'ends', caseData: {}, job: 'a', idempotencyKey: 'a' }],
  ['cancel_case', tool('cancel_case'), { caseId: cancelled, idempotencyKey: 'b' }],
  ['get_case_state', tool('get_case_state'), { caseId: cancelled, waitSeconds: 0 }],
  ['list_specifications', tool('list_specifications'), { cursor: 'a' }],
  ['get_workitems', tool('get_workitems'), { caseId: run, cursor: run }],
  ['complete_workitem', tool('complete_workitem'), { workItemId: item, outputData: {} }],
  ['tools/call', rpc('tools/call'), { name: 'run_ends', arguments: { word: 'a' }, _meta: { progressToken: 1 } }],
  ['tools/list', rpc('tools/list'), { cursor: 'a' }],
  ['resources/read', rpc('resources/read'), { uri: 'belay://specifications/%00' }],
  ['prompts/get', rpc('prompts/get'), { name: 'ends', arguments: { word: 'a' } }],
  [
    'initialize',
    rpc('initialize'),
    { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'a', version: '1' } },
  ],
])("MCP's %s takes awkward values", async (_, wrap, good) => {
  expect(await faultsOfBody('POST', '/mcp', good, wrap, MCP_HEADERS)).toEqual([]);
});

test("a guide's tool takes awkward values", async () => {
  const good = { name: 'ledger-read', arguments: { label: 'a' } };
  expect(await faultsOfBody('POST', '/mcp/guides/desk', good, rpc('tools/call'), MCP_HEADERS)).toEqual([]);
});

test('MCP 2026-07-28 takes awkward values, also around the params', async () => {
  const meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers = { ...MCP_HEADERS, 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/list' };
  const good = rpc('tools/list')({ cursor: 'a', _meta: meta });
  expect((await api.send('POST', '/mcp', good, headers)).text).toContain('run_ends');
  // The SDK refuses a bad `_meta` before it makes a server. It uses its validator's words, but one line that names the field.
  const faults = await faultsOfBody('POST', '/mcp', good, undefined, headers);
  expect(faults.filter((fault) => !/"Invalid _meta envelope [^"]*: io\.modelcontextprotocol\//.test(fault))).toEqual(
    [],
  );
});

test('MCP takes null for params that are left out, and names one of the wrong kind', async () => {
  const answerTo = async (message) => (await api.send('POST', '/mcp', message, MCP_HEADERS)).text;
  for (const params of [null, { cursor: null }])
    expect(await answerTo(rpc('tools/list')(params))).toContain('run_ends');
  expect(await answerTo(tool('list_specifications')(null))).toContain('"specificationId":"ends"');
  expect(await answerTo(rpc('resources/read')({ uri: 7 }))).toContain('params.uri: must be text');
});

/** A message with an id that was used before would only be a repeat. */
const withMessageId = (params) =>
  params.message?.messageId === 'new' ? { ...params, message: { ...params.message, messageId: randomUUID() } } : params;
const data = { skill: 'run_ends', input: { word: 'a' } };
const { task } = (
  await api.ok(
    'POST',
    '/a2a',
    rpc('SendMessage')({ message: { messageId: 'first', role: 'ROLE_USER', parts: [{ data }] } }),
    { 'a2a-version': '1.0' },
  )
).result;

test.each([
  [
    'SendMessage',
    '1.0',
    {
      message: { messageId: 'new', role: 'ROLE_USER', contextId: 'a', parts: [{ data }], metadata: {} },
      configuration: { historyLength: 1 },
    },
  ],
  ['message/send', '0.3', { message: { messageId: 'new', role: 'user', parts: [{ kind: 'data', data }] } }],
  ['GetTask', '1.0', { id: task.id, historyLength: 1 }],
  ['tasks/get', '0.3', { id: task.id, historyLength: 1 }],
  [
    'ListTasks',
    '1.0',
    {
      contextId: 'a',
      pageSize: 1,
      pageToken: `99999999999999_${task.id}`,
      statusTimestampAfter: '2030-01-01T00:00:00Z',
    },
  ],
  ['ListTasks', '1.0', { status: 'TASK_STATE_WORKING', includeArtifacts: true }],
  ['CancelTask', '1.0', { id: task.id }],
  ['CreateTaskPushNotificationConfig', '1.0', { taskId: task.id, id: 'a', url: 'http://127.0.0.1:1', token: 'a' }],
  ['DeleteTaskPushNotificationConfig', '1.0', { taskId: task.id, id: 'a' }],
])("A2A's %s takes awkward values", async (method, version, good) => {
  const wrap = (params) => rpc(method)(withMessageId(params));
  expect(await faultsOfBody('POST', '/a2a', good, wrap, { 'a2a-version': version })).toEqual([]);
});

test.each([
  [
    '/a2a/rest/message:send',
    { message: { messageId: 'new', role: 'ROLE_USER', parts: [{ data }], extensions: ['a'] } },
  ],
  ['/a2a/rest/v1/message:send', { message: { messageId: 'new', role: 'ROLE_USER', content: [{ data: { data } }] } }],
])('%s takes awkward values', async (path, good) => {
  expect(await faultsOfBody('POST', path, good, withMessageId, { 'content-type': 'application/json' })).toEqual([]);
});

test('the runs that were accepted all come to rest, and no error is logged', async () => {
  // A task that has asked which skill to use is running until it is told.
  const isBusy = ({ workflow_id }) => workflow_id !== 'a2a/question';
  await eventually(async () => expect((await api.ok('GET', '/runs?status=queued,running')).filter(isBusy)).toEqual([]));
  expect(errorsLoggedBy(server)).toEqual([]);
});
