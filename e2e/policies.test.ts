import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { createLedger, serveOnLoopback, startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { agentAt, bearer, request } from './a2a-peer.ts';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { startOtherAgent } from './other-agent.ts';
import { openSession } from './sockets.ts';
import { apiAt, chain, eventually, mcp, node, openProject, projectForTest, startEmbedded, steps } from './stack.ts';

/** What the HTTP service was sent. */
const received = [];
const shop = await serveOnLoopback(async (incoming, response) => {
  const body = await text(incoming);
  if (incoming.url === '/lossy/pay') return response.writeHead(500).end('{}');
  received.push(incoming.url + body);
  return response.end('{"found":true}');
});
const [model, parrot, pooled] = [await startModelMock(), await startOtherAgent(), createLedger()];
const url = `http://127.0.0.1:${shop.port}`;

const guarded = [
  'ledger.effect',
  'Till.upsert',
  'pooled.effect',
  'Shop.refund',
  'Open.refund',
  'Lossy.find',
  'Api.pay',
  'a2a:parrot',
  'workflow:guarded*',
  'file_tools.*',
];
const policies = [
  { name: 'no', tools: guarded, when: "toJson(args).contains('deny-')", deny: 'Not this one.' },
  { name: 'ask', tools: guarded, when: "toJson(args).contains('ask-')", approval: {} },
  { name: 'large', tools: ['ledger.echo'], when: 'args.value > 500', approval: {} },
  { name: 'ops-only', tools: ['ledger.read', 'workflow:ops'], when: "!('ops' in caller.roles)", deny: 'Only ops.' },
  { name: 'typed', tools: ['*.routed'], when: "args.region == '7'", deny: 'Not there.' },
  { name: 'down', tools: ['down.*', 'ledger.efect'], deny: 'Never.' },
];
const reconcile = { tool: 'find', arguments: { label: '${{ args.label }}' }, happened: 'result.found' };
let ledgerUrl;
const settings = (server) => ({
  policies,
  models: model.settings,
  allow: { hosts: ['127.0.0.1'], env: ['HIDDEN'], webhook_secrets: ['HOOK'] },
  mcp_servers: { twin: server, pooled: { ...pooled.stdio, max_concurrent: 2 }, down: { command: 'no-such-program' } },
  a2a_agents: { parrot: { url: parrot.url }, polly: { url: parrot.url } },
  services: {
    Till: { mcp_server: 'ledger' },
    Shop: {
      url: `${url}/shop`,
      methods: {
        refund: { request: 'POST /refunds' },
        twin: { request: 'POST /refunds' },
        any: { request: 'POST /{what}' },
      },
    },
    Bare: { url: `${url}/shop` },
    Open: { url: `${url}/open` },
    Lossy: {
      url: `${url}/lossy`,
      methods: { pay: { request: 'POST /pay', reconcile }, find: { request: 'GET /find' } },
    },
    Api: { url: `${url}/api`, openapi: './api.json' },
    Beside: { url: `${url}/api` },
  },
});
const opened = await openProject({
  settings: (given) => {
    ledgerUrl = given.url;
    return settings(given);
  },
  http: true,
  env: { HIDDEN: 'deny-hidden', HOOK: 'a-secret-of-hooks' },
});
const { project, ledger } = opened;
await project.write('api.json', {
  openapi: '3.1.0',
  info: { title: 'Api', version: '1' },
  paths: { '/payments': { post: { operationId: 'pay', responses: { 200: { description: 'Paid.' } } } } },
});
const { api, worker: server } = await startEmbedded(project);
afterAll(async () => {
  await opened.dispose();
  parrot.close();
  await Promise.all([model.close(), pooled.dispose()]);
});
afterAll(() => shop.close());
const open = await browserForFile(api.url);

const effectsOf = (label) =>
  [...ledger.calls(), ...pooled.calls(), ...received, ...parrot.messages].filter((effect) =>
    JSON.stringify(effect).includes(label),
  ).length;
const register = (workflow) => api.ok('PUT', `/workflows/${workflow.id}`, workflow);
const keyOf = async (name, roles = []) =>
  apiAt(api.url, (await api.ok('POST', '/keys', { name, roles, scopes: ['run', 'read', 'write'] })).key);
const call = (service, method, input) => steps('call', { id: 'a', type: 'call', service, method, input });
const pay = (id, more = {}) => ({ ...steps(id, mcp('pay', 'effect', { label: '$input.label' })), ...more });
const FAIL = { id: 'stop', type: 'fail', code: 'no', message: 'No.' };
const guide = (label) => ({
  id: 'desk',
  name: 'Desk',
  mcp_tools: ['ledger-effect'],
  jobs: { pay: { steps: [{ name: 'pay', tool: 'ledger-effect', with: { label } }] } },
});
const guardedFlow = (id, more = {}) => ({
  ...steps(id, mcp('go', 'progress', { label: '$input.label' })),
  ...more,
});
await Promise.all([pay('pay'), guardedFlow('guarded'), guide('x')].map(register));

let told = [];
function modelCalls(name, label) {
  model.script(({ turn, toolResults }) => {
    told = toolResults;
    return turn === 1 ? { toolCalls: [{ name, arguments: { label } }] } : 'Done';
  });
}

/** Each starts a run that would make one call with the label. */
const ROUTES = {
  'a step': (label) => api.launch(pay('step'), { label }),
  'a step with retries': (label) => api.launch(steps('r', mcp('a', 'effect', { label }, { retries: 3 }))),
  'a graph': (label) => api.launch(chain(node('a', 'effect', { label }))),
  'a guide': (label) => api.launch(guide(label)),
  'a guide endpoint': (label) =>
    api.ok(
      'POST',
      '/mcp/guides/desk?wait=1',
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'ledger-effect', arguments: { label } } },
      { accept: 'application/json, text/event-stream' },
    ),
  async 'a chat'(label) {
    modelCalls('ledger-effect', label);
    const { id } = await api.ok('POST', '/chats', { workflow_id: 'desk' });
    await api.settled(id);
    await api.answer((await api.items(id))[0], 'Go');
  },
  "an agent's tool"(label) {
    modelCalls('ledger__effect', label);
    const agents = { clerk: { instructions: 'Be brief.', tools: ['ledger.effect'] } };
    return api.launch({ ...steps('agent', { id: 'a', type: 'agent', agent_id: 'clerk', prompt: 'Go' }), agents });
  },
  'an A2A step': (label) => api.launch(steps('a', { id: 'a', type: 'a2a', agent: 'parrot', input: { label } })),
  "an agent's second name": (label) =>
    api.launch(steps('a', { id: 'a', type: 'a2a', agent: 'polly', input: { label } })),
  'a handoff step': (label) => api.launch(steps('h', { id: 'h', type: 'handoff', to: 'parrot', context: { label } })),
  async "a work item's handoff"(label) {
    const { id } = await api.run(steps('h', { id: 'h', type: 'halt', reason: label }));
    await api.ok('POST', `/work-items/${(await api.items(id))[0].id}/handoff`, { to: 'parrot' });
  },
  'a call in a child': (label) =>
    api.launch(steps('p', { id: 'c', type: 'workflow', workflow_id: 'pay', input: { label } })),
  'the start of a child': (label) =>
    api.launch(steps('p', { id: 'c', type: 'workflow', workflow_id: 'guarded', input: { label } })),
  'a pool': (label) => api.launch(steps('p', mcp('a', 'effect', { label }, { server: 'pooled' }))),
  'a probe': (label) => api.launch(call('Lossy', 'pay', { label })),
  'a compensation': (label) =>
    api.launch(steps('u', mcp('a', 'noop', {}, { compensate: { tool: 'effect', arguments: { label } } }), FAIL)),
  async 'a retry with a mended document'(label) {
    const { id } = await api.run(steps('again', FAIL), { label });
    await api.ok('POST', `/runs/${id}/retry`, { source: JSON.stringify(pay('again')) });
  },
  "the editor's route": (label) =>
    void api.send('POST', '/workflows/execute', { workflow: chain(node('a', 'effect', { label })) }),
  "the editor's socket": (label) => openSession(api.url, label, { workflow: chain(node('a', 'effect', { label })) }),
  'an A2A skill': (label) => agentAt(api.url).send(request('run_pay', { label })),
  'a service of a guarded server': (label) => api.launch(call('Till', 'effect', { label })),
  'the server of a guarded service': (label) => api.launch(steps('s', mcp('a', 'upsert', { label }))),
  "a server's second name": (label) => api.launch(steps('s', mcp('a', 'effect', { label }, { server: 'twin' }))),
  'an inline server at the same address': (label) =>
    api.launch({
      ...steps('s', mcp('a', 'effect', { label }, { server: 'mine' })),
      mcp_servers: { mine: { url: `${ledgerUrl}?again` } },
    }),
  'an HTTP method': (label) => api.launch(call('Shop', 'refund', { label })),
  'a method on the same route': (label) => api.launch(call('Shop', 'twin', { label })),
  'a path argument that spells the route': (label) => api.launch(call('Shop', 'any', { what: 'Refunds', label })),
  'another service at that address': (label) => api.launch(call('Bare', 'refunds', { label })),
  'another spelling on an open service': (label) => api.launch(call('Open', 'REFUND/', { label })),
  "the route of another service's OpenAPI operation": (label) => api.launch(call('Beside', 'payments', { label })),
};

/** The step that a policy has judged for this label, once there is one. */
const judged = (label) =>
  eventually(async () => {
    for (const { id } of await api.ok('GET', '/runs?limit=4')) {
      const run = await api.ok('GET', `/runs/${id}`);
      const step = run.steps.find(({ policy, input }) => policy && JSON.stringify(input).includes(label));
      if (step) return { run, step };
    }
    throw new Error(`No step was judged for ${label}.`);
  });

describe.each(Object.entries(ROUTES).map(([route, start], index) => ({ route, start, index })))(
  '$route',
  ({ start, index }) => {
    test('is denied by a deny rule, and nothing is sent', async () => {
      const label = `deny-${index}.`;
      await start(label);
      const { run, step } = await judged(label);
      expect(step).toMatchObject({ policy: { verdict: 'denied', rules: ['no'] }, attempts: 1 });
      expect(JSON.stringify([await api.settled(run.id), await api.items(run.id)])).toContain('Not this one.');
      expect(effectsOf(label)).toBe(0);
    });

    test('is held by an approval rule, and sent once when it is approved', async () => {
      const label = `ask-${index}.`;
      await start(label);
      const { run, step } = await judged(label);
      expect(step.policy).toEqual({ verdict: 'approval', rules: ['ask'] });
      const item = (await api.items(run.id)).find(({ kind }) => kind === 'approval');
      expect(effectsOf(label)).toBe(0);
      expect((await api.answer(item, { approved: true })).status).toBe(200);
      await eventually(() => expect(effectsOf(label)).toBe(1));
      await api.settled(run.id);
      expect(effectsOf(label)).toBe(1);
    });
  },
);

test('a model is told of a denial as a tool error, and goes on', async () => {
  const { id } = await ROUTES["an agent's tool"]('deny-told');
  expect((await api.settled(id)).status).toBe('completed');
  expect(told.join()).toContain('Not this one.');
});

test('a call is denied for what a variable holds, while its server is down, and on the built-in tools', async () => {
  const write = mcp('a', 'write_file', {}, { server: 'file_tools', arguments: { path: 'deny-a.txt', content: 'x' } });
  for (const workflow of [
    chain(node('a', 'effect', { label: '${env:HIDDEN}' })),
    steps('down', mcp('a', 'effect', {}, { server: 'down' })),
    steps('files', write),
    steps('search', { id: 'a', type: 'file_search', query: 'deny-b' }),
  ])
    expect((await api.run(workflow)).error).toMatchObject({ code: 'denied', step: 'a' });
  expect(effectsOf('deny-hidden')).toBe(0);
});

test.each(['ledger', 'pooled'])("a rule is tried on the types of the tool's schema too, at %s", async (name) => {
  const { error } = await api.run(steps('typed', mcp('a', 'routed', { region: 7 }, { server: name })));
  expect(error).toMatchObject({ code: 'denied', message: expect.stringContaining('Not there.') });
});

test('a rule that cannot be evaluated denies, and says why', async () => {
  const { error } = await api.run(steps('e', mcp('a', 'echo', { value: '900' })));
  expect(error).toMatchObject({
    code: 'denied',
    message: expect.stringMatching(/"large" could not be evaluated.*compare/),
  });
});

test("the caller's roles reach a child, and nobody gains roles by a retry", async () => {
  const [ops, guest] = [await keyOf('olga', ['ops']), await keyOf('gus')];
  await register(steps('reads', mcp('roles', 'read'), FAIL));
  const parent = steps('parent', { id: 'c', type: 'workflow', workflow_id: 'reads' });
  const retried = async (by, { id }) => api.settled((await by.ok('POST', `/runs/${id}/retry`)).id);
  const [allowed, denied] = [await ops.run(parent), await guest.run(parent)];
  expect([allowed.error.code, denied.error.code]).toEqual(['no', 'denied']);
  expect((await retried(ops, denied)).error.code).toBe('denied');
  expect(ledger.calls('roles')).toHaveLength(1);

  await register(steps('ops', FAIL));
  const failed = await ops.ok('POST', '/runs?wait=50', { workflow_id: 'ops' });
  const refusal = { status: 403, body: { code: 'denied' } };
  expect(await guest.send('POST', '/runs', { workflow_id: 'ops' })).toMatchObject(refusal);
  expect(await guest.send('POST', `/runs/${failed.id}/retry`, {})).toMatchObject(refusal);
  expect((await retried(ops, failed)).error.code).toBe('no');
});

test("an A2A task's run has its sender's roles", async () => {
  await register(steps('looks', mcp('by-task', 'read')));
  const { key } = await api.ok('POST', '/keys', { name: 'agent', roles: ['ops'], scopes: ['run'] });
  await agentAt(api.url).send(request('run_looks', {}));
  expect(ledger.calls('by-task')).toHaveLength(0);
  await agentAt(api.url, bearer(key)).send(request('run_looks', {}));
  expect(ledger.calls('by-task')).toHaveLength(1);
});

test('a denied workflow is not started by a webhook, a schedule or A2A', async () => {
  const triggers = [{ webhook: { secret: '${env:HOOK}' } }, { cron: '* * * * * *', input: { label: 'deny-tick' } }];
  await register(guardedFlow('guarded-triggers', { triggers }));
  const body = JSON.stringify({ label: 'deny-hook' });
  const signature = `sha256=${createHmac('sha256', 'a-secret-of-hooks').update(body).digest('hex')}`;
  const headers = { 'content-type': 'application/json', 'x-hub-signature-256': signature };
  expect(await api.send('POST', '/hooks/guarded-triggers', body, headers)).toMatchObject({
    status: 403,
    body: { code: 'denied' },
  });
  expect(JSON.stringify(await agentAt(api.url).refusal(request('run_guarded', { label: 'deny-task' })))).toContain(
    'Not this one.',
  );
  await eventually(() => expect(server.process.stderr).toContain('A policy denied a scheduled run'));
  expect(await api.ok('GET', '/runs?workflow_id=guarded-triggers')).toEqual([]);
  await api.ok('DELETE', '/workflows/guarded-triggers');
});

test('a run whose start needs an approval does nothing before it, takes no edit, and can be cancelled', async () => {
  const launch = (label) => api.ok('POST', '/runs?wait=50', { workflow_id: 'guarded', input: { label } });
  const { id, status, steps: shown } = await launch('ask-start');
  expect([status, shown]).toMatchObject(['waiting', [{ id: 'policy:start', policy: { rules: ['ask'] } }]]);
  await api.answer((await api.items(id))[0], { approved: true, arguments: { label: 'ask-other' } });
  await eventually(async () => expect((await api.items(id))[0].prompt).toContain('cannot be changed'));
  expect(effectsOf('ask-start') + effectsOf('ask-other')).toBe(0);
  await api.answer((await api.items(id))[0], { approved: true });
  await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
  expect(effectsOf('ask-start')).toBe(1);

  const cancelled = await launch('ask-cancelled');
  await api.ok('POST', `/runs/${cancelled.id}/cancel`);
  await eventually(async () => expect((await api.settled(cancelled.id)).status).toBe('cancelled'));
  expect([await api.items(cancelled.id), effectsOf('ask-cancelled')]).toEqual([[], 0]);
});

test('each retry of such a run is approved anew, and a rejected one forgets no earlier effect', async () => {
  await register(steps('guarded-twice', mcp('go', 'progress', { label: '$input.label' }), FAIL));
  const answered = async ({ id }, approved) => {
    await api.settled(id);
    await api.answer((await api.items(id))[0], { approved });
    return eventually(async () => (await api.settled(id)).error.code);
  };
  const first = await api.ok('POST', '/runs', { workflow_id: 'guarded-twice', input: { label: 'ask-twice' } });
  expect(await answered(first, true)).toBe('no');
  expect(await answered(await api.ok('POST', `/runs/${first.id}/retry`), false)).toBe('rejected');
  expect(await answered(await api.ok('POST', `/runs/${first.id}/retry`), true)).toBe('no');
  expect(effectsOf('ask-twice')).toBe(1);
  expect(await api.ok('GET', `/runs/${first.id}/test`)).toMatchObject({ problems: [] });
});

test('a run that policies judged becomes a test that passes', async () => {
  const ops = await keyOf('recorded', ['ops']);
  const workflow = steps(
    't',
    mcp('a', 'read'),
    mcp('b', 'echo', { value: 1 }),
    mcp('c', 'echo', { value: 900 }),
    mcp('d', 'effect', { label: 'deny-t' }),
  );
  const { id } = await ops.run(workflow);
  await api.answer((await api.items(id))[0], { approved: true });
  await eventually(async () => expect((await api.settled(id)).status).toBe('failed'));
  expect(await api.ok('GET', `/runs/${id}/test`)).toMatchObject({ problems: [] });
});

test('a repeat of a held call at a guide endpoint joins it', async () => {
  await ROUTES['a guide endpoint']('ask-repeat');
  await ROUTES['a guide endpoint']('ask-repeat');
  const items = await api.ok('GET', '/work-items?status=open&limit=100');
  expect(items.filter((item) => JSON.stringify(item).includes('ask-repeat'))).toHaveLength(1);
});

test('the commands say what would happen and what did, and warn of a pattern that matches nothing', async () => {
  await keyOf('otto', ['ops']);
  const check = (...args) => project.run(['policies', 'check', ...args]);
  const typo = 'The pattern "ledger.efect" of the policy "down" matches no known tool. Did you mean "ledger.effect"?';
  const [otto, held, listed] = await Promise.all([
    check('Till.read', '--as', 'otto', '--json'),
    check('ledger.echo', '--arguments', '{"value": 900}', '--role', 'ops'),
    project.run(['policies', 'list']),
  ]);
  expect(JSON.parse(otto.stdout)).toMatchObject({ verdict: 'allowed', warnings: expect.arrayContaining([typo]) });
  expect(held.stdout).toBe('approval: The policy "large" asks for an approval.\n');
  expect(listed.stdout).toContain('deny: Only ops.');
  expect(listed.stdout).toContain('approval: 1 from anyone who may approve');
  await eventually(() => expect(server.process.stderr).toContain('matches no known tool'));
  const { id } = await api.run(pay('shown'), { label: 'deny-shown' });
  expect((await project.run(['runs', 'show', id])).stdout).toContain('pay: denied (policy no)');
  expect((await (await keyOf('reader')).send('GET', '/policies')).status).toBe(403);
});

test('with no server, run, test, validate and policies check all apply the policies', async () => {
  const { project: alone, ledger: own } = await projectForTest({ settings: { policies: policies.slice(2) } });
  await alone.write('flow.json', steps('flow', mcp('a', 'read')));
  const cases = [
    { name: 'guest', expect: { error: { code: 'denied' }, calls: [] } },
    { name: 'ops', caller: { name: 'olga', roles: ['ops'] }, mocks: { a: { result: 1 } }, expect: { calls: ['a'] } },
  ];
  await alone.write('flow.test.yaml', { workflow: './flow.json', cases });
  const [ran, tested, validated] = await Promise.all(
    [['run', 'flow.json'], ['test'], ['validate', 'flow.json']].map((args) => alone.run(args)),
  );
  expect([ran.code, ran.stderr, own.calls()]).toEqual([1, expect.stringContaining('Only ops.'), []]);
  expect(tested.stdout).toContain('2 passed, 0 failed');
  expect(validated.stderr).toContain('The pattern "down.*" of the policy "down" matches no known tool.');
  const checked = await alone.run(['policies', 'check', 'ledger.read', '--as', 'nobody']);
  expect(checked.stdout).toBe('denied: Denied by the policy "ops-only": Only ops.\n');
});

test('the console lists the policies, tries a call, and shows a verdict on its step', async () => {
  const page = await open('/policies');
  await page.getByRole('cell', { name: 'ops-only' }).waitFor();
  await page.getByLabel('Tool', { exact: true }).fill('ledger.echo');
  await page.getByLabel('Arguments').fill('{"value": 900}');
  await page.getByRole('button', { name: 'Check' }).click();
  await page.getByText('The policy "large" asks for an approval.').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const { id } = await api.run(pay('seen'), { label: 'deny-seen' });
  await (await open(`/runs/${id}?step=pay`)).getByText('Denied by policy: no').waitFor();
});
