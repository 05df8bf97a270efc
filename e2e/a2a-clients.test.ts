// What clients really send: nulls, loose spellings, conditional requests and trailing slashes.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { ADMIN_KEY } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { loopbackServer } from './a2a-peer.ts';
import { apiAt, stackForFile, steps } from './stack.ts';

const hook = await loopbackServer((_, response) => response.end());
afterAll(hook.close);
const { api } = await stackForFile({ settings: { allow: { hosts: [hook.host] } } });
await api.ok('POST', '/workflows', steps('echo', { id: 'done', type: 'end', result: { got: '$input' } }));
const anonymous = apiAt(api.url, '');

const rpc = (method) => (params) => api.send('POST', '/a2a/', { jsonrpc: '2.0', id: 1, method, params });
const rest = (path) => (params) => api.send('POST', `/a2a/rest${path}/`, params);
const SENDERS = {
  '1.0 JSON-RPC': rpc('SendMessage'),
  '0.3 JSON-RPC': rpc('message/send'),
  '1.0 HTTP+JSON': rest('/message:send'),
  '0.3 HTTP+JSON': rest('/v1/message:send'),
};
const nulls = (names) => Object.fromEntries(names.split(' ').map((name) => [name, null]));

test.each(Object.keys(SENDERS))('over %s, a null is a field left out, except in data', async (dialect) => {
  const data = { skill: 'run_echo', input: { kept: null, list: [null] } };
  const { body } = await SENDERS[dialect]({
    ...nulls('tenant metadata'),
    configuration: {
      blocking: true,
      ...nulls('returnImmediately historyLength acceptedOutputModes pushNotificationConfig taskPushNotificationConfig'),
    },
    message: {
      messageId: randomUUID(),
      role: 'user',
      parts: [{ data, ...nulls('kind text file raw url metadata') }, null],
      ...nulls('kind taskId contextId metadata extensions referenceTaskIds'),
    },
  });
  const reply = body.result ?? body;
  expect(JSON.stringify((reply.task ?? reply).artifacts)).toContain('{"got":{"kept":null,"list":[null]}}');
});

/** Copies of the value, each with one field or item replaced. */
function* damaged(value, put) {
  for (const [name, item] of typeof value === 'object' ? Object.entries(value) : [])
    for (const other of [put, ...damaged(item, put)]) yield Object.assign(structuredClone(value), { [name]: other });
}

test('no missing or mistyped field of a request gets a JavaScript error', async () => {
  const push = { url: hook.url, authentication: { schemes: ['Bearer'], scheme: 'Bearer' } };
  const message = {
    messageId: 'm',
    role: 'user',
    extensions: [],
    parts: [
      { kind: 'text', text: 'a' },
      { kind: 'file', file: { bytes: 'AA==' } },
    ],
  };
  const send = {
    message,
    configuration: { acceptedOutputModes: [], pushNotificationConfig: push, taskPushNotificationConfig: push },
  };
  const requests = [
    ...Object.values(SENDERS).map((sender) => [sender, send]),
    [rpc('tasks/pushNotificationConfig/set'), { taskId: 't', pushNotificationConfig: push }],
    [
      rest('/v1/tasks/t/pushNotificationConfigs'),
      { name: 'tasks/t/pushNotificationConfigs/a', pushNotificationConfig: push },
    ],
    [rpc('CreateTaskPushNotificationConfig'), { taskId: 't', ...push }],
    ...['tasks/get', 'tasks/cancel', 'GetTask'].map((method) => [rpc(method), { id: 't', historyLength: 1 }]),
  ];
  const faults = new Set();
  for (const [sender, params] of requests)
    for (const bad of [null, ...damaged(params, null), ...damaged(params, 7)]) {
      const { status, text } = await sender(bad);
      if (status >= 500 || /undefined|Cannot read|is not (a function|iterable)|Received|-32603/.test(text))
        faults.add(text);
    }
  expect([...faults]).toEqual([]);
});

test('HTTP+JSON of 0.3 gives its card and takes a push configuration as the Python SDK has them', async () => {
  const card = await api.ok('GET', '/a2a/rest/v1/card');
  expect([card.security, card.skills.at(-1).id]).toEqual([[{ bearer: [] }, { handoff: [] }], 'run_echo']);
  const message = { messageId: randomUUID(), role: 'ROLE_USER', content: [{ text: 'Hello' }] };
  const { task } = await api.ok('POST', '/a2a/rest/v1/message:send', { message });
  const name = `tasks/${task.id}/pushNotificationConfigs/a`;
  const config = { name, pushNotificationConfig: { id: 'a', url: `${hook.url}/` } };
  await api.ok('POST', `/a2a/rest/v1/tasks/${task.id}/pushNotificationConfigs`, { parent: `tasks/${task.id}`, config });
  expect(await api.ok('GET', `/a2a/rest/v1/${name}`)).toEqual(config);
});

test('the card has an ETag for each version, which changes with the signing key', async () => {
  const get = (headers = {}) => anonymous.send('GET', '/.well-known/agent-card.json', undefined, headers);
  const tag = (await get()).headers.get('etag');
  const again = await get({ 'if-none-match': `"other", ${tag}` });
  expect([again.status, again.text, again.headers.get('etag')]).toEqual([304, '', tag]);
  expect((await get({ 'if-none-match': tag, 'a2a-version': '1.0' })).status).toBe(200);
  await api.ok('POST', '/signing-key/rotate');
  expect((await get({ 'if-none-match': tag })).status).toBe(200);
});

test('a trailing slash gives the same route, under the same guards', async () => {
  const { paths } = await api.ok('GET', '/docs/openapi.json');
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replaceAll(/\{.*?}/g, 'x')}`),
  );
  const others = [
    ...['/mcp', '/mcp/guides', '/mcp/guides/x', '/a2a', '/a2a/rest/message:send', '/hooks/x'].map(
      (path) => `POST ${path}`,
    ),
    ...[
      '/a2a/rest/tasks',
      '/a2a/rest/v1/card',
      '/ws/execute',
      '/ws/execute/x',
      '/console',
      '/console/runs',
      '/docs',
    ].map((path) => `GET ${path}`),
    ...['/healthz', '/readyz', '/metrics', '/.well-known/agent.json', '/.well-known/jwks.json'].map(
      (path) => `GET ${path}`,
    ),
  ];
  const { key } = await api.ok('POST', '/keys', { name: 'reader', scopes: ['read'] });
  for (const route of new Set([...documented, ...others])) {
    const [method, path] = route.split(' ');
    const seen = (ending) =>
      Promise.all(
        [{}, { authorization: `Bearer ${key}` }].map(async (headers) => {
          const { status, body } = await fetch(api.url + path + ending, { method, headers });
          await body?.cancel();
          return [route, status];
        }),
      );
    expect(await seen('/')).toEqual(await seen(''));
  }
  const foreign = { origin: 'http://elsewhere.example' };
  expect((await api.send('POST', '/mcp/', {}, foreign)).status).toBe(403);
  expect((await api.send('GET', '/workflows/?limit=1')).body).toHaveLength(1);
});

test('the API reference finds its files from an address with a trailing slash', async () => {
  const [, script] = /<script src=['"](.*?)['"]/.exec((await api.send('GET', '/docs/')).text);
  expect((await fetch(new URL(script, `${api.url}/docs/`))).status).toBe(200);
});

test('a WebSocket opens at an address with a trailing slash', async () => {
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  const socket = new WebSocket(`${api.url.replace('http', 'ws')}/ws/execute/session/`, { headers });
  const [response] = await once(socket, 'upgrade');
  expect(response.statusCode).toBe(101);
  socket.close();
});
