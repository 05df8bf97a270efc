// The official A2A SDKs, as agents that Belay calls and as clients of Belay.
import { json } from 'node:stream/consumers';
import { ADMIN_KEY, freePort } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { loopbackServer } from '../a2a-peer.ts';
import { eventually, stackForFile, steps } from '../stack.ts';
import { startJsAgent, visitWithJs } from './a2a-js-sdk.ts';
import { here, pythonWith, run, startServer } from './software.ts';

const [python1, python03] = await Promise.all([pythonWith('a2a-1'), pythonWith('a2a-0.3')]);
async function startPythonAgent(bin, program) {
  const port = await freePort();
  return startServer(`${bin}/python`, [here(`python/${program}`), String(port)], port);
}
const [py1, py03, js1, js03] = await Promise.all([
  startPythonAgent(python1, 'a2a_1_server.py'),
  startPythonAgent(python03, 'a2a_03_server.py'),
  startJsAgent('1.0'),
  startJsAgent('0.3'),
]);
const pushes = [];
const hook = await loopbackServer(async (incoming, response) => {
  pushes.push({ token: incoming.headers['x-a2a-notification-token'], body: await json(incoming) });
  response.end();
});
afterAll(() => {
  for (const server of [py1, py03]) server.stop();
  for (const server of [js1, js03, hook]) server.close();
});

const agents = Object.fromEntries(
  Object.entries({ py1, py03, js1, js03 }).flatMap(([name, { url }]) =>
    ['rpc', 'rest'].map((path) => [`${name}_${path}`, { url: `${url}/${path}` }]),
  ),
);
const { api } = await stackForFile({ settings: { a2a_agents: agents, allow: { hosts: [hook.host] } } });

describe.each(Object.keys(agents))('Belay calls %s', (agent) => {
  const ask = (message, more = {}) => steps('ask', { id: 'a', type: 'a2a', agent, message, output: 'got', ...more });
  const ended = (id) =>
    eventually(async () => {
      const now = await api.ok('GET', `/runs/${id}`);
      expect(['completed', 'failed', 'cancelled']).toContain(now.status);
      return now;
    });

  test.each([
    ['hello', 'You said hello'],
    ['message', 'At once'],
    ['chunks', 'Shipped today'],
    ['history', 'Only here'],
    ['nothing', null],
  ])('and gets the answer to "%s"', async (message, got) => {
    expect(await api.run(ask(message))).toMatchObject({ status: 'completed', output: { got } });
  });

  test('and gets its data back unchanged', async () => {
    const input = { n: 1, data: { list: [0.5, 'é', null] }, snake_case: false };
    expect((await api.run(ask('data', { input }))).output).toEqual({ got: input });
  });

  test('and is told why a task failed', async () => {
    const { error } = await api.run(ask('fail'));
    expect(error).toMatchObject({ code: 'task_failed', message: expect.stringContaining('Out of seed') });
  });

  test.each([
    ['Green', 'You said Green'],
    ['nothing', null],
  ])('and answers its question with "%s"', async (answer, got) => {
    const { id } = await api.run(ask('ask'));
    const [item] = await api.items(id);
    expect(item.prompt).toContain('Which colour?');
    await api.answer(item, answer);
    expect((await ended(id)).output).toEqual({ got });
  });

  test('and has a task cancelled when the step times out', async () => {
    const { error } = await api.run(ask('hold', { timeout: 2 }));
    expect(error).toMatchObject({ code: 'timed_out', message: expect.stringContaining('was cancelled') });
    expect(error.outcome).toBeUndefined();
  });
});

describe('Belay is called', async () => {
  const end = (result) => ({ id: 'done', type: 'end', result });
  await api.ok('POST', '/workflows', steps('echo', end({ n: '$input.n' })));
  await api.ok(
    'POST',
    '/workflows',
    steps('ask', { id: 'q', type: 'halt', reason: 'Colour?' }, end({ colour: '$response' })),
  );

  const inBothVersions = {
    skills: ['run_ask', 'run_echo'],
    sent: { n: 1 },
    got: { n: 1 },
    streamed: [{ n: 2 }, 'completed'],
    asked: ['input-required', 'Colour?'],
    pushToken: expect.any(String),
    answered: { colour: 'Green' },
    cancelled: 'canceled',
    missing: 'not found',
  };
  const inVersion1 = {
    ...inBothVersions,
    pushConfigs: ['kept'],
    listed: ['canceled', 'completed', 'completed', 'completed'],
  };
  async function check(seen, expected) {
    expect(seen).toEqual(expected);
    await eventually(() =>
      expect(JSON.stringify(pushes.filter(({ token }) => token === seen.pushToken))).toContain('Green'),
    );
  }

  test.each(['JSONRPC', 'HTTP+JSON'])('by the JavaScript SDK over %s', async (binding) => {
    await check(await visitWithJs(api.url, ADMIN_KEY, hook.url, binding), inVersion1);
  });

  test.each([
    ['1.0', python1, 'a2a_1_client.py', inVersion1],
    ['0.3', python03, 'a2a_03_client.py', inBothVersions],
  ])('by the Python SDK of %s over both bindings', async (_, bin, program, expected) => {
    const seen = JSON.parse(await run(`${bin}/python`, [here(`python/${program}`), api.url, ADMIN_KEY, hook.url]));
    await check(seen.JSONRPC, expected);
    await check(seen['HTTP+JSON'], expected);
  });
});
