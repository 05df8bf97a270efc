// The official Python SDK on both sides of Belay: as the client, and as the exposed agent.
import { json } from 'node:stream/consumers';
import { ADMIN_KEY, freePort } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { loopbackServer } from '../a2a-peer.ts';
import { apiAt, eventually, query, stackForFile } from '../stack.ts';
import { here, pythonWith, run, startServer } from './software.ts';

const [python1, python03] = await Promise.all([pythonWith('a2a-1'), pythonWith('a2a-0.3')]);
async function startAgent(bin, program) {
  const port = await freePort();
  return startServer(`${bin}/python`, [here(`python/${program}`), String(port)], port);
}
const [py1, py03] = await Promise.all([
  startAgent(python1, 'a2a_1_server.py'),
  startAgent(python03, 'a2a_03_server.py'),
]);
const pushes = [];
const hook = await loopbackServer(async (incoming, response) => {
  pushes.push({ token: incoming.headers['x-a2a-notification-token'], body: await json(incoming) });
  response.end();
});
afterAll(() => {
  for (const server of [py1, py03]) server.stop();
  hook.close();
});

const agents = Object.fromEntries(
  Object.entries({ py1, py03 }).flatMap(([name, { url }]) =>
    ['rpc', 'rest'].map((path) => [`${name}_${path}`, { url: `${url}/${path}`, expose: true }]),
  ),
);
const names = Object.keys(agents);
const stack = await stackForFile({ settings: { a2a_agents: agents, allow: { hosts: [hook.host] } } });

test.each([
  ['1.0', python1, 'a2a_1_served_client.py'],
  ['0.3', python03, 'a2a_03_served_client.py'],
])(
  'the Python client of %s reaches each Python agent through Belay, over both bindings',
  async (version, bin, program) => {
    const urls = names.map((name) => `${stack.api.url}/a2a/agents/${name}`);
    const visits = JSON.parse(await run(`${bin}/python`, [here(`python/${program}`), ADMIN_KEY, hook.url, ...urls]));
    const expected = (hasBytes) => ({
      parts: ['echo', { n: 1 }, 'https://files.example/a.pdf', ...(hasBytes ? ['00ff80'] : [])],
      message: ['At once', 'At once'],
      notes: ['Step 0', 'Step 1', 'Step 2'],
      chunks: ['Shi', 'pped to', 'day'],
      stored: 'Shipped today',
      asked: ['input-required', 'Which colour?'],
      pushToken: expect.any(String),
      answered: 'You said Green',
      sameTask: true,
      sameContext: true,
      cancelled: 'canceled',
    });
    expect(visits).toEqual(
      names.flatMap((name) => [true, version === '1.0'].map((carries) => expected(carries && name !== 'py03_rest'))),
    );
    for (const { pushToken } of visits)
      await eventually(() =>
        expect(JSON.stringify(pushes.filter(({ token }) => token === pushToken))).toContain('Green'),
      );
  },
);

test("a Python agent's task survives kill -9 in the middle of its stream, and gets its message once", async () => {
  const message = { messageId: 'once', role: 'ROLE_USER', parts: [{ text: 'nap' }] };
  const sendToAll = ({ ok }, returnImmediately) =>
    Promise.all(
      names.map(async (name) => {
        const params = { message, configuration: { returnImmediately } };
        return (await ok('POST', `/a2a/agents/${name}`, { jsonrpc: '2.0', id: 1, method: 'SendMessage', params }))
          .result.task;
      }),
    );
  const ids = (await sendToAll(stack.api, true)).map(({ id }) => id);
  // A run is first parked when its task's id is journalled.
  const parked = "SELECT 1 FROM runs WHERE id = $1 AND (state = 'parked' OR ended_at IS NOT NULL)";
  await Promise.all(
    ids.map((id) => eventually(async () => expect(await query(stack.database, parked, id)).toHaveLength(1))),
  );
  await stack.server.process.stop('SIGKILL');
  const { url } = await stack.project.serve('up');
  const artifacts = [{ parts: [{ text: 'You said nap' }] }];
  expect(await sendToAll(apiAt(url), false)).toMatchObject(ids.map((id) => ({ id, artifacts })));
  expect([py1, py03].map(({ output }) => output.match(/Got nap/g).length)).toEqual([2, 2]);
});
