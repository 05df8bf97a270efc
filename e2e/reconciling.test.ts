import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Project, serveOnLoopback, startModelMock } from '@belay/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { connectMcp } from './mcp-clients.ts';
import { eventually, stackForFile, steps } from './stack.ts';

const refunds = [];
const tried = new Set();
/** Stores each key and honours none. An order's first request breaks: before its effect if the order says "lost". */
const shop = await serveOnLoopback(async (request, response) => {
  const url = new URL(request.url, 'http://shop');
  const reply = (value) => response.end(JSON.stringify(value));
  if (request.method === 'GET')
    return reply({ refunds: refunds.filter(({ order }) => order === url.searchParams.get('order')) });
  const { order, request_id = request.headers['idempotency-key'] } = JSON.parse(await text(request));
  const isFirst = !tried.has(order);
  tried.add(order);
  if (!(isFirst && order.includes('lost'))) refunds.push({ order, request_id });
  return isFirst ? response.destroy() : reply(refunds.at(-1));
});
afterAll(() => shop.close());

const rule = {
  tool: 'list',
  arguments: { order: '${{ args.order }}' },
  happened: 'result.refunds.exists(r, r.request_id == key)',
  result: '${{ result.refunds.filter(r, r.request_id == key)[0] }}',
};
const reconcile = { ...rule, retry_after: 0.5 };
const serviceAt = (path, refund, more = {}) => ({
  url: `http://127.0.0.1:${shop.port}/${path}`,
  methods: { refund: { request: 'POST /refunds', ...refund }, list: { request: 'GET /refunds' } },
  ...more,
});
const services = {
  Header: serviceAt('a', { reconcile }),
  Argument: serviceAt('b', { reconcile, idempotency_argument: 'request_id' }),
  Pooled: serviceAt('c', { reconcile }, { max_concurrent: 1 }),
  Plain: serviceAt('d', {}),
};
/** An A2A agent that notes each message as a refund, and never answers. */
const peer = await serveOnLoopback(async (request, response) => {
  const supportedInterfaces = [
    { url: `http://127.0.0.1:${peer.port}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ];
  if (request.method === 'GET')
    return response.end(JSON.stringify({ name: 'Billing', supportedInterfaces, skills: [] }));
  refunds.push({ order: 'by agent', request_id: JSON.parse(await text(request)).params.message.messageId });
  return response.destroy();
});
const turns = [{ toolCalls: [{ name: 'Header__refund', arguments: { order: 'by model' } }] }, { text: 'Refunded.' }];
const model = await startModelMock(() => turns.shift());
afterAll(() => peer.close());
afterAll(() => model.close());
const billing = {
  url: `http://127.0.0.1:${peer.port}`,
  reconcile: { ...reconcile, server: 'Plain', arguments: { order: 'by agent' } },
};
const settings = { services, models: model.settings, a2a_agents: { billing } };
const { api, project } = await stackForFile({ settings });
const open = await browserForFile(api.url);

const refunding = (service, order, more = {}) =>
  steps('refund', { id: 'pay', type: 'call', service, method: 'refund', input: { order }, ...more });
const refundsOf = (order) => refunds.filter((refund) => refund.order === order);

test.each(['Header', 'Argument', 'Pooled'])(
  'a call whose answer or request is lost has one effect: %s',
  async (service) => {
    const orders = [service, `${service} lost`];
    const [made, lost] = await Promise.all(orders.map((order) => api.run(refunding(service, order))));
    expect([made.status, lost.status]).toEqual(['completed', 'completed']);
    expect(orders.map(refundsOf)).toEqual(
      [made, lost].map(({ id }, at) => [{ order: orders[at], request_id: `${id}/pay` }]),
    );
    expect(made.steps).toMatchObject([{ reconciled: true, output: refundsOf(service)[0] }, { id: 'pay:probe' }]);
    expect(lost.steps[0]).toMatchObject({
      attempts: 2,
      probes: [{ verdict: 'not_found' }, { verdict: 'did_not_happen' }],
    });
  },
);

test("a model's call is reconciled by the settings' rule", async () => {
  const agents = { clerk: { instructions: 'Be brief.', tools: ['Header.refund'] } };
  const run = await api.run({
    ...steps('desk', { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go' }),
    agents,
  });
  const reconciled = run.steps.filter((step) => step.reconciled).map(({ output }) => output);
  expect([run.status, reconciled.length, refundsOf('by model')]).toEqual(['completed', 1, reconciled]);
});

test('a message to an A2A agent is reconciled by its id, on the server that the rule names', async () => {
  const run = await api.run(steps('ask', { id: 'ask', type: 'a2a', agent: 'billing', message: 'Refund it.' }));
  expect(refundsOf('by agent')).toEqual([run.steps[0].output]);
  expect(run.steps[0].reconciled).toBe(true);
});

test('a handoff is reconciled by its message id', async () => {
  const run = await api.run(steps('over', { id: 'over', type: 'handoff', to: 'billing' }));
  const keys = refundsOf('by agent').filter(({ request_id }) => request_id.startsWith(run.id));
  expect([run.status, keys.length]).toEqual(['completed', 1]);
});

test('a key that needs escaping is found, in a header and in an argument', async () => {
  for (const service of ['Header', 'Argument']) {
    const run = await api.run(refunding(service, `${service} escaped`, { id: 'шаг' }));
    expect([run.steps[0].reconciled, refundsOf(`${service} escaped`).length]).toEqual([true, 1]);
  }
});

test("a guide's call is reconciled, in a job, over MCP and in a chat", async () => {
  const jobs = { go: { steps: [{ tool: 'Header-refund', with: { order: 'by job' } }] } };
  const guide = { id: 'desk-guide', name: 'Desk', jobs };
  expect((await api.run(guide)).status).toBe('completed');
  await api.ok('PUT', '/workflows/desk-guide', guide);
  const client = await connectMcp({ url: api.url, path: '/mcp/guides/desk-guide' });
  const served = await client.call('Header-refund', { order: 'by assistant' });
  expect(JSON.stringify(served)).toContain(refundsOf('by assistant')[0].request_id);
  turns.push({ toolCalls: [{ name: 'Header-refund', arguments: { order: 'by chat' } }] }, { text: 'Refunded.' });
  const { id } = await api.ok('POST', '/chats', { workflow: guide });
  await api.settled(id);
  await api.answer((await api.items(id))[0], 'Refund it.');
  await eventually(async () => expect((await api.settled(id)).steps.some((step) => step.reconciled)).toBe(true));
  expect(['by job', 'by assistant', 'by chat'].map((order) => refundsOf(order).length)).toEqual([1, 1, 1]);
});

test('validation gives the same advice by every route, and the workflow stays valid', async () => {
  const workflow = refunding('Plain', 'advised');
  const advice = [{ code: 'not_repeatable', message: 'After a crash, Plain.refund needs a person.' }];
  const verdict = { valid: true, errors: [], warnings: [], advice };
  expect(await api.ok('POST', '/workflows/validate?strict=true', workflow)).toMatchObject(verdict);
  expect(await api.ok('POST', '/workflows/validate', refunding('Header', 'advised'))).not.toHaveProperty('advice');
  await project.write('advised.yaml', workflow);
  const live = await project.run(['validate', 'advised.yaml', '--live', '--json'], { BELAY_URL: api.url });
  expect(JSON.parse(live.stdout)).toMatchObject(verdict);
  expect(await project.run(['validate', 'advised.yaml', '--live'], { BELAY_URL: api.url })).toMatchObject({
    stdout: 'advised.yaml: valid\n',
    stderr: '',
  });
  expect(await project.run(['validate', 'advised.yaml', '--strict'])).toMatchObject({
    code: 0,
    stdout: 'advised.yaml: valid\n',
    stderr: expect.stringMatching(/^advised.yaml:\d+:\d+: advice: After a crash, Plain.refund .*\n$/),
  });
  await api.ok('PUT', '/workflows/refund', workflow);
  const page = await open('/workflows/refund');
  await page.getByText(advice[0].message).waitFor();
});

test("with no retry_after in a step's rule, a person is shown what the probe said", async () => {
  const run = await api.run(refunding('Plain', 'asked lost', { reconcile: rule }));
  const probe = { tool: 'Plain.list', result: { refunds: [] } };
  expect(await api.items(run.id)).toMatchObject([{ kind: 'unknown_outcome', data: { probe } }]);
});

test.each(['recorded', 'recorded lost'])(
  'a reconciled run becomes a test that needs no settings: %s',
  async (order) => {
    const { id } = await api.run(refunding('Header', order));
    const { source, cases, problems } = await api.ok('GET', `/runs/${id}/test`);
    const elsewhere = await Project.create();
    await elsewhere.write('pay.test.yaml', { source, cases });
    const { code } = await elsewhere.run(['test']);
    await elsewhere.dispose();
    expect([problems, code]).toEqual([[], 0]);
  },
);

test('the command, the console and the metrics show the verdict', async () => {
  const { id } = await api.run(refunding('Header', 'shown'));
  const verdict = 'The probe Header.list found that the call had its effect.';
  const { stdout } = await project.run(['runs', 'show', id], { BELAY_URL: api.url });
  expect(stdout).toContain('completed (reconciled)');
  expect(stdout).toContain(verdict);
  expect(await api.ok('GET', '/metrics')).toMatch(/reconcile_verdicts_total\{verdict="happened"\} [1-9]/);
  const page = await open(`/runs/${id}`);
  await page.locator('[data-step="pay"]').first().click();
  await page.getByRole('list', { name: 'Probes' }).getByText(verdict).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

/** An MCP server that dies after each payment, before it answers. */
const BANK = `
const fs = require('node:fs');
const tools = ['pay', 'list', 'wipe'].map((name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: name === 'list' } }));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (params?.name === 'pay') process.exit(fs.appendFileSync('paid', params._meta['belay/idempotencyKey'] + ' '));
  const result =
    method === 'initialize' ? { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'bank', version: '1' } }
    : method === 'tools/list' ? { tools }
    : method === 'tools/call' && { content: [], structuredContent: { keys: fs.readFileSync('paid', 'utf8').trim().split(' ') } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }));
});`;

async function bankProject(probe, more = {}) {
  const pay = { reconcile: { tool: probe, happened: 'key in result.keys', retry_after: 1 } };
  const bank = { command: process.execPath, args: ['bank.cjs'], tools: { pay }, ...more };
  const own = await Project.create({ mcp_servers: { bank } });
  onTestFinished(() => own.dispose());
  await own.write('bank.cjs', BANK);
  await own.write('pay.yaml', steps('pay', { id: 'pay', type: 'mcp', server: 'bank', tool: 'pay' }));
  return own;
}

test.each([{}, { max_concurrent: 1 }])('belay run reconciles an MCP call by the key in its _meta: %j', async (more) => {
  const { code, stderr } = await (await bankProject('list', more)).run(['run', 'pay.yaml']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('pay (reconciled)')]);
});

test.each([
  ['list', 0, ''],
  ['wipe', 1, 'unsafe_probe'],
  ['lsit', 1, 'has no tool "lsit"'],
])("the lock says whether the settings' probe %s can be used", async (probe, code, words) => {
  const own = await bankProject(probe);
  await own.run(['lock', 'pay.yaml']);
  const checked = await own.run(['validate', 'pay.yaml']);
  expect([Math.min(checked.code, 1), checked.stdout + checked.stderr]).toEqual([code, expect.stringContaining(words)]);
});

test('the lock has a probe that the settings put on another server', async () => {
  const pay = { reconcile: { server: 'books', tool: 'wipe', happened: 'key in result.keys' } };
  const books = { command: process.execPath, args: ['bank.cjs'] };
  const own = await bankProject('list');
  await own.write('belay.yaml', { mcp_servers: { books, bank: { ...books, tools: { pay } } } });
  await own.run(['lock', 'pay.yaml']);
  expect(await own.run(['validate', 'pay.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('unsafe_probe'),
  });
});

test('a per_run server that died cannot be probed, and its call is not repeated', async () => {
  const own = await bankProject('list', { connection: 'per_run' });
  await own.write(
    'pay.yaml',
    steps('pay', { id: 'pay', type: 'mcp', server: 'bank', tool: 'pay', on_unknown: 'fail' }),
  );
  expect((await own.run(['run', 'pay.yaml'])).stderr).toContain('The probe bank.list failed');
  expect((await readFile(join(own.dir, 'paid'), 'utf8')).trim().split(' ')).toHaveLength(1);
});

test("a module's call is reconciled by the key in its context", async () => {
  const pay = { reconcile: { tool: 'list', happened: 'result == key', retry_after: 1 } };
  const own = await Project.create({
    services: { Till: { module: 'till.mjs', methods: { pay, list: { repeatable: true } } } },
  });
  onTestFinished(() => own.dispose());
  await own.write(
    'till.mjs',
    `import fs from 'node:fs';
    export const pay = (_, { idempotencyKey }) => process.exit(fs.appendFileSync(new URL('paid', import.meta.url), idempotencyKey));
    export const list = () => fs.readFileSync(new URL('paid', import.meta.url), 'utf8');`,
  );
  await own.write('pay.yaml', steps('pay', { id: 'pay', type: 'call', service: 'Till', method: 'pay' }));
  expect(await own.run(['run', 'pay.yaml'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('pay (reconciled)'),
  });
});

test('the lock checks the tool of a compensation, at its own line', async () => {
  const own = await bankProject('list');
  const undone = (tool) =>
    `name: pay\nsteps:\n  - id: pay\n    type: mcp\n    server: bank\n    tool: pay\n    compensate:\n      tool: ${tool}\n`;
  await own.write('pay.yaml', undone('wipe'));
  await own.run(['lock', 'pay.yaml']);
  const sound = await own.run(['validate', 'pay.yaml']);
  expect([sound.code, sound.stdout + sound.stderr]).toEqual([0, expect.stringMatching(/pay.yaml:8.*wipe/)]);
  await own.write('pay.yaml', undone('wpie'));
  await own.run(['lock', 'pay.yaml']);
  const { code, stdout, stderr } = await own.run(['validate', 'pay.yaml']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(/pay.yaml:8.*has no tool "wpie"/)]);
});
