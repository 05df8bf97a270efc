import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { createLedger, freePort, isListening, startHaproxy } from '@belay/testkit';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { serveCountingPeers } from './counting-peers.ts';
import { eventually, mcp, stackForFile, steps } from './stack.ts';

const peers = await serveCountingPeers();
const behind = createLedger();
const { port } = await behind.serve();
const slow = await startHaproxy(['timeout server 2s', `server tool 127.0.0.1:${port}`]);
// Nothing listens at this server's port, so HAProxy forwards no call that is sent there.
const absent = await startHaproxy(['timeout server 60s', 'retries 0', `server tool 127.0.0.1:${await freePort()}`]);

const bridgePort = await freePort();
const BRIDGE = fileURLToPath(new URL('node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs', import.meta.url));
const flags = ['--host', '127.0.0.1', '--port', String(bridgePort), '--requestTimeout', '2000'];
const bridge = spawn(process.execPath, [BRIDGE, ...flags, '--', behind.stdio.command, ...behind.stdio.args], {
  stdio: 'ignore',
});
afterAll(async () => {
  for (const stop of [peers.close, slow.stop, absent.stop, () => bridge.kill()]) stop();
  await behind.dispose();
});

const vouched = { unsent_statuses: [503] };
const { api, ledger } = await stackForFile({
  settings: {
    mcp_servers: {
      bank: { url: `${peers.url}/mcp` },
      vouched: { url: `${peers.url}/mcp`, ...vouched },
      pooled: { url: `${peers.url}/mcp`, max_concurrent: 10 },
      haproxy: { url: `${slow.url}/mcp` },
      bridge: { url: `http://127.0.0.1:${bridgePort}/mcp` },
    },
    services: {
      bank: { url: peers.url },
      vouched: { url: peers.url, ...vouched },
      absent: { url: absent.url },
      absent_vouched: { url: absent.url, ...vouched },
    },
    a2a_agents: {
      bank: { url: peers.url },
      vouched: { url: peers.url, ...vouched },
      safe: { url: peers.url, repeatable: true },
    },
    allow: { hosts: ['127.0.0.1'] },
  },
});

const RETRIES = { retries: 1, retry_delay: 0 };
const STEP = {
  mcp: (server, values, tool = 'pay') => ({ type: 'mcp', server, tool, arguments: values, ...RETRIES }),
  service: (service, input) => ({ type: 'call', service, method: 'pay', input, ...RETRIES }),
  a2a: (agent, input) => ({ type: 'a2a', agent, input, ...RETRIES }),
  handoff: (to, context) => ({ type: 'handoff', to, context }),
};
const one = (step) => steps('one', { id: 'pay', ...step });

/** Makes each call in a branch of one run. Tells of each how often the tool got it, and what Belay made of the first answer. */
async function outcomesOf(cases, stepFor) {
  const prefix = crypto.randomUUID();
  const branches = cases.map((values, n) => ({ id: `n${n}`, ...stepFor({ ...values, tag: `${prefix}${n}` }) }));
  const { id } = await api.run(steps('table', { id: 'all', type: 'parallel', branches }));
  // The stream of events ends with the run.
  await api.send('POST', `/runs/${id}/cancel`);
  const events = await api.ok('GET', `/runs/${id}/events`);
  const updates = [...events.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));
  return cases.map((_, n) => {
    const [first] = updates.filter(
      ({ type, path }) => /retrying|item_opened/.test(type) && path.split('/')[1] === `n${n}`,
    );
    const seen = first?.kind ?? (first?.delay_ms === 0 ? 'failed' : first && 'never sent');
    return `${seen}, ${peers.effects.get(`${prefix}${n}`)}`;
  });
}

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
const UNKNOWN = 'unknown_outcome, 1';
const table = (keys, values) => Object.fromEntries(keys.map((key, n) => [key, values[n]]));

describe.each(['mcp', 'service', 'a2a', 'handoff'])('a call of the kind %s', (kind) => {
  const FAILED = kind === 'handoff' ? 'escalation, 1' : 'failed, 2';

  test('is made again only after a status that proves that it had no effect', async () => {
    const statuses = range(300, 599);
    const isRefusal = (status) => status >= 400 && status < 500 && status !== 408 && status !== 499;
    const expected = statuses.map((status) =>
      status === 429 ? 'never sent, 2' : isRefusal(status) ? FAILED : UNKNOWN,
    );
    const found = await outcomesOf(
      statuses.map((status) => ({ status })),
      (values) => STEP[kind]('bank', values),
    );
    expect(table(statuses, found)).toEqual(table(statuses, expected));
  });

  test('counts as never sent after a status that the operator lists, and no other', async () => {
    const found = await outcomesOf([{ status: 503 }, { status: 502 }], (values) => STEP[kind]('vouched', values));
    expect(found).toEqual(['never sent, 2', UNKNOWN]);
  });
});

test.each([
  ['mcp', [-32_020, -32_021, -32_022, -32_042]],
  ['a2a', [-32_001, -32_002, -32_003, -32_004, -32_005, -32_007, -32_008, -32_009]],
])('over %s, only the JSON-RPC errors that are refusals count as failures', async (kind, own) => {
  const refusals = [-32_700, -32_600, -32_601, -32_602, ...own];
  const codes = [-32_700, ...range(-32_604, -32_600), ...range(-32_099, -32_000), -1, 1, 400, 500];
  const found = await outcomesOf(
    codes.map((code) => ({ code })),
    (values) => STEP[kind]('bank', values),
  );
  expect(table(codes, found)).toEqual(
    table(
      codes,
      codes.map((code) => (refusals.includes(code) ? 'failed, 2' : UNKNOWN)),
    ),
  );
});

test('"invalid params" from a tool with an output schema is a failure only if the arguments do not fit', async () => {
  const cases = [
    { id: 'A1', code: -32_602 },
    { id: 7, code: -32_602 },
  ];
  expect(await outcomesOf(cases, (values) => STEP.mcp('bank', values, 'typed'))).toEqual([UNKNOWN, 'failed, 2']);
});

test('a handoff that gets a 503 is tried again if its agent is repeatable', async () => {
  expect((await api.run(one(STEP.handoff('safe', { tag: 'safe', status: 503 })))).status).toBe('completed');
  expect(peers.effects.get('safe')).toBe(2);
});

async function asked(workflow) {
  const { id } = await api.run(workflow);
  const [item] = await api.items(id);
  expect(item?.kind).toBe('unknown_outcome');
  return item;
}

test.each([
  ['haproxy', 'HTTP 504'],
  ['bridge', 'JSON-RPC error -32603'],
])('a call that outlasts the timeout of a real proxy is made once (%s)', async (server, said) => {
  await vi.waitUntil(() => isListening(bridgePort), { timeout: 40_000 });
  const item = await asked(one(STEP.mcp(server, { label: server, hold: 'never' }, 'effect')));
  expect([item.prompt, behind.calls(server).length]).toEqual([expect.stringContaining(said), 1]);
});

test("HAProxy's 503 for a server that is down is unknown, until the operator lists it", async () => {
  expect((await asked(one(STEP.service('absent', {})))).prompt).toContain('HTTP 503');
  const { id } = await api.launch(one(STEP.service('absent_vouched', {})));
  await eventually(async () => expect((await api.ok('GET', `/runs/${id}`)).steps[0].attempts).toBeGreaterThan(2));
  await api.ok('POST', `/runs/${id}/cancel`);
});

test.each([
  ['bank', 'upsert'],
  ['pooled', 'pooled_upsert'],
])(
  'a call is not repeated under an annotation that its server has withdrawn without a word (%s)',
  async (server, tool) => {
    expect((await api.run(one(STEP.mcp(server, { tag: `${tool} kept`, status: 502 }, tool)))).status).toBe('completed');
    await asked(one(STEP.mcp(server, { tag: tool, status: 502, withdraw: true }, tool)));
    expect([peers.effects.get(`${tool} kept`), peers.effects.get(tool)]).toEqual([2, 1]);
  },
);

test('a retry of the run does not repeat a pooled call whose outcome was unknown', async () => {
  const item = await asked(one(STEP.mcp('pooled', { tag: 'pooled', status: 503 })));
  await api.answer(item, { resolution: 'fail' });
  await eventually(async () => expect((await api.settled(item.run_id)).status).toBe('failed'));
  const { id } = await api.ok('POST', `/runs/${item.run_id}/retry`, {});
  expect([(await api.settled(id)).status, peers.effects.get('pooled')]).toEqual(['waiting', 1]);
});

test("a step's retries look again in its child run, and do not make that child's effects again", async () => {
  const child = steps('child', mcp('paid', 'effect'), mcp('looked', 'read'), mcp('flaky', 'effect', { fail: 1 }));
  await api.ok('POST', '/workflows', child);
  const { status } = await api.run(one({ type: 'workflow', workflow_id: 'child', ...RETRIES }));
  expect([status, ...['paid', 'looked', 'flaky'].map((label) => ledger.calls(label).length)]).toEqual([
    'completed',
    1,
    2,
    2,
  ]);
});

describe("what a person types must fit the tool's schemas", () => {
  const gated = (server, tag) => one({ ...STEP.mcp(server, { id: 'A1', tag }, 'typed'), requires_approval: true });

  test("as an approver's arguments", async () => {
    const { id } = await api.run(gated('bank', 'edited'));
    const [item] = await api.items(id);
    const refused = await api.answer(item, { approved: true, arguments: { id: 7, tag: 'edited' } });
    expect([refused.status, refused.body.detail]).toEqual([
      422,
      expect.stringContaining('arguments.id must be string'),
    ]);
    await api.answer(item, { approved: true, arguments: { id: 'A2', tag: 'edited' } });
    expect([(await api.settled(id)).status, peers.effects.get('edited')]).toEqual(['completed', 1]);
  });

  test('as the result of an unknown outcome', async () => {
    const item = await asked(one(STEP.mcp('bank', { id: 'A1', tag: 'typed', status: 503 }, 'typed')));
    for (const result of [undefined, { payed: true }])
      expect((await api.answer(item, { resolution: 'result', result })).status).toBe(422);
    expect((await api.answer(item, { resolution: 'result', result: { paid: true } })).status).toBe(200);
  });

  test("also where only the run's worker knows the server", async () => {
    const { id } = await api.run({ ...gated('own', 'own'), mcp_servers: { own: { url: `${peers.url}/mcp` } } });
    await api.answer((await api.items(id))[0], { approved: true, arguments: { id: 7, tag: 'own' } });
    await api.settled(id);
    expect(await api.items(id)).toMatchObject([{ prompt: expect.stringContaining('arguments.id must be string') }]);
    expect(peers.effects.has('own')).toBe(false);
  });
});
