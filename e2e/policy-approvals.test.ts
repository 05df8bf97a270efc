// Policies, approvals by several people and the audit log, where they meet.
import { createLedger, serveOnLoopback, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { agentAt, bearer, request, statusDataOf } from './a2a-peer.ts';
import { accept, connectMcp } from './mcp-clients.ts';
import { startOtherAgent } from './other-agent.ts';
import { eventually, mcp, stackForFile, steps } from './stack.ts';

const TWO = { approvers: ['finance'], count: 2, exclude_requester: true };
const over = (amount) => `args.value > ${amount}`;
const [pooled, helper, model] = [createLedger(), await startOtherAgent(), await startModelMock()];
const shop = await serveOnLoopback((_, response) => response.end('{}'));
const { api, ledger, withKey } = await stackForFile({
  settings: (bank) => ({
    mcp_servers: { bank, pooled: { ...pooled.stdio, max_concurrent: 1 } },
    services: {
      Shop: {
        url: `http://127.0.0.1:${shop.port}`,
        methods: { pay: { request: 'POST /pay', requires_approval: TWO }, twin: { request: 'POST /pay' } },
      },
    },
    a2a_agents: { helper: { url: helper.url, requires_approval: TWO } },
    models: model.settings,
    policies: [
      { name: 'finance-undoes', tools: ['bank.upsert'], when: "!('finance' in caller.roles)", deny: 'Finance only.' },
      { name: 'two', tools: ['bank.echo', 'workflow:held'], when: over(500), approval: TWO },
      { name: 'one', tools: ['pooled.echo'], when: over(500), approval: { approvers: ['finance'] } },
      { name: 'chief', tools: ['*.echo'], when: over(5000), approval: { approvers: ['chief'] } },
      { name: 'never', tools: ['*.echo', 'workflow:*'], when: `has(args.value) && ${over(50_000)}`, deny: 'Too much.' },
      { name: 'no-7', tools: ['pooled.routed'], when: "args.region == '7'", deny: 'Not there.' },
      { name: 'ask-8', tools: ['pooled.routed'], when: "args.region == '8'", approval: TWO },
      { name: 'no-guests', tools: ['workflow:fails'], when: "caller.name == 'gus'", deny: 'No guests.' },
    ],
  }),
});
afterAll(async () => {
  helper.close();
  await Promise.all([pooled.dispose(), model.close()]);
});
afterAll(() => shop.close());
const person = (name, roles = ['finance']) => withKey(['run', 'read', 'write', 'approve'], { name, roles });
const [rita, ann, bob, gus] = await Promise.all(['rita', 'ann', 'bob', 'gus'].map((name) => person(name)));
const chief = await person('chief', []);
const YES = { approved: true };
const FAIL = { id: 'stop', type: 'fail', code: 'no', message: 'No.' };

const register = (workflow) => api.ok('PUT', `/workflows/${workflow.id}`, workflow);
const pay = (server, value, more) => rita.launch(steps('pay', mcp('pay', 'echo', { value }, { server, ...more })));
const itemOf = ({ id }, shape = {}) =>
  eventually(async () => {
    const items = await api.items(id);
    expect(items).toMatchObject([shape]);
    return items[0];
  });
const endOf = ({ id }) =>
  eventually(async () => {
    const run = await api.settled(id);
    expect(run.status).not.toBe('waiting');
    return run;
  });
async function approve(who, item, more) {
  const { status, body } = await who.answer(item, { ...YES, version: item.version, ...more });
  expect(status).toBe(200);
  return body;
}
const audited = async (action, target) =>
  (await api.ok('GET', `/audit?action=${action}&limit=100`)).filter((entry) => entry.target === target);

test("a step's gate and a policy make one item, which needs two people other than the requester", async () => {
  const run = await pay('bank', 900, { requires_approval: true });
  const item = await itemOf(run, { quorum: { needed: 2 } });
  expect((await rita.answer(item, YES)).status).toBe(403);
  expect((await approve(ann, item)).status).toBe('open');
  await approve(bob, item);
  expect((await endOf(run)).status).toBe('completed');
  expect(await api.items(run.id, 'all')).toHaveLength(1);
});

test.each(['bank', 'pooled'])('an edit that a rule denies is shown on its step and audited once, at %s', async (at) => {
  const run = await pay(at, 900);
  await approve(ann, await itemOf(run), { arguments: { value: 90_000 } });
  expect(await endOf(run)).toMatchObject({
    error: { code: 'denied' },
    steps: [{ policy: { verdict: 'denied', rules: ['never'] } }],
  });
  expect(await audited('call.denied', run.id)).toMatchObject([{ details: { arguments: { value: 90_000 } } }]);
  expect(await api.items(run.id)).toEqual([]);
});

test.each([
  ['bank', [bob, chief]],
  ['pooled', [chief]],
])('an edit that a stricter rule catches needs its approver too, at %s', async (at, others) => {
  const run = await pay(at, 900);
  await approve(ann, await itemOf(run), { arguments: { value: 9000 } });
  const raised = { approvers: ['finance', 'chief'], data: { arguments: { value: 9000 } } };
  for (const other of others) {
    const item = await itemOf(run, raised);
    expect((await api.ok('GET', `/runs/${run.id}`)).steps[0].policy.rules).toContain('chief');
    await approve(other, item);
  }
  expect(await endOf(run)).toMatchObject({ status: 'completed', steps: [{ input: { value: 9000 } }] });
});

test("an edit to below the rule's amount still needs two people", async () => {
  const run = await pay('bank', 900);
  const edited = await approve(ann, await itemOf(run), { arguments: { value: 1 } });
  expect(edited).toMatchObject({ status: 'open', quorum: { given: 1, needed: 2 } });
  expect((await rita.answer(edited, { ...YES, version: 2 })).status).toBe(403);
  await approve(bob, edited);
  expect((await endOf(run)).status).toBe('completed');
});

test("a denial that only a pool's worker can see is shown on its step and audited once", async () => {
  const run = await rita.launch(steps('p', mcp('a', 'routed', { region: 7 }, { server: 'pooled' })));
  expect((await endOf(run)).steps[0].policy).toEqual({ verdict: 'denied', rules: ['no-7'] });
  expect(await audited('call.denied', run.id)).toMatchObject([{ actor: 'rita', details: { policy: 'no-7' } }]);
});

test("an approval that only a pool's worker sees the need of is asked for, and holds no slot meanwhile", async () => {
  const run = await rita.launch(steps('p', mcp('a', 'routed', { region: 8 }, { server: 'pooled' })));
  const item = await itemOf(run, { quorum: { needed: 2 } });
  expect((await endOf(await pay('pooled', 1))).status).toBe('completed');
  await approve(ann, item);
  await approve(bob, item, { arguments: { region: '8' } });
  await approve(ann, await itemOf(run, { version: 2 }));
  expect(await endOf(run)).toMatchObject({ status: 'completed', steps: [{ policy: { rules: ['ask-8'] } }] });
});

test('the start of a run can need two people, takes no edit, and needs them again for a retry', async () => {
  await register(steps('held', FAIL));
  const run = await rita.ok('POST', '/runs', { workflow_id: 'held', input: { value: 900 } });
  await approve(ann, await itemOf(run), { arguments: { value: 90_000 } });
  const item = await itemOf(run, { prompt: expect.stringContaining('cannot be changed'), answers: [] });
  expect(item.data.arguments).toEqual({ value: 900 });
  await approve(ann, item);
  await approve(bob, item);
  expect((await endOf(run)).error.code).toBe('no');
  await itemOf(await ann.ok('POST', `/runs/${run.id}/retry`, {}), { excluded: ['ann', 'rita'], answers: [] });
});

test('a retry asks again at an approval step whose rules have become stricter', async () => {
  const flow = (rule) => steps('asks', { id: 'ask', type: 'approval', prompt: 'Go?', ...rule }, FAIL);
  const run = await rita.launch(flow({}));
  await approve(ann, await itemOf(run));
  await endOf(run);
  const source = JSON.stringify(flow({ count: 2 }));
  await itemOf(await rita.ok('POST', `/runs/${run.id}/retry`, { source }), { quorum: { given: 0, needed: 2 } });
});

test('a run that two people approved becomes a test that passes', async () => {
  const run = await pay('bank', 900);
  await approve(ann, await itemOf(run), { arguments: { value: 800 } });
  await approve(bob, await itemOf(run, { version: 2 }));
  await endOf(run);
  expect(await api.ok('GET', `/runs/${run.id}/test`)).toMatchObject({ problems: [] });
});

test('a denied launch, retry and tick are audited, and a repeated request only once', async () => {
  await register(steps('fails', FAIL));
  const launch = () => gus.send('POST', '/runs', { workflow_id: 'fails', input: { a: 1 } }, { 'idempotency-key': 'k' });
  for (const _ of [1, 2]) expect((await launch()).status).toBe(403);
  const failed = await endOf(await rita.ok('POST', '/runs', { workflow_id: 'fails', input: { a: 2 } }));
  expect((await gus.send('POST', `/runs/${failed.id}/retry`, {})).status).toBe(403);
  expect(await audited('launch.denied', 'fails')).toMatchObject(
    [2, 1].map((a) => ({ actor: 'gus', details: { policy: 'no-guests', arguments: { a } } })),
  );
  await register({ ...steps('ticks', FAIL), triggers: [{ cron: '* * * * * *', input: { value: 90_000 } }] });
  await eventually(async () => expect((await audited('launch.denied', 'ticks'))[0].actor).toBe('cron trigger'));
  await api.ok('DELETE', '/workflows/ticks');
});

const keyOf = async (name) =>
  (await api.ok('POST', '/keys', { name, scopes: ['run', 'read', 'approve'], roles: ['finance'] })).key;

test.each([1, 2])('an MCP form of client version %s approves only the arguments that it showed', async (sdk) => {
  const id = `forms${sdk}`;
  await register(steps(id, mcp('pay', 'echo', { value: 90 }, { requires_approval: { count: 2 } })));
  const shown = [];
  async function form({ message }) {
    shown.push(message);
    const [run] = await api.ok('GET', `/runs?workflow_id=${id}`);
    if (shown.length < 3) await approve(ann, await itemOf(run), { arguments: { value: shown.length } });
    return accept(YES);
  }
  const { call } = await connectMcp({ url: api.url, key: await keyOf('max'), sdk, form });
  const { caseId } = await call(`run_${id}`);
  expect(await endOf({ id: caseId })).toMatchObject({ status: 'completed', steps: [{ input: { value: 2 } }] });
  expect(shown).toEqual([90, 1, 2].map((value) => expect.stringContaining(`"value": ${value}`)));
});

test("an A2A task stays open after its sender's approval, and shows what is missing", async () => {
  await register(steps('tasked', mcp('pay', 'echo', { value: 1 }, { requires_approval: { count: 2 } })));
  const agent = agentAt(api.url, bearer(await keyOf('max')));
  const { id: taskId } = await agent.send(request('run_tasked', {}));
  const asked = statusDataOf(await agent.send({ data: YES }, { taskId }));
  expect(asked).toMatchObject({ quorum: { given: 1, needed: 2 } });
  expect(JSON.stringify(await agent.refusal({ data: YES }, { taskId }))).toContain('already');
  const { run_id: id } = await approve(ann, { id: asked.workItemId, version: asked.version });
  expect((await endOf({ id })).status).toBe('completed');
});

const GATED_ROUTES = {
  'an A2A agent': () => rita.launch(steps('g', { id: 'a', type: 'a2a', agent: 'helper', input: {} })),
  "an HTTP method's twin": () => rita.launch(steps('g', { id: 'a', type: 'call', service: 'Shop', method: 'twin' })),
  "an agent's tool"() {
    model.script(({ turn }) => (turn === 1 ? { toolCalls: [{ name: 'say', arguments: {} }] } : 'Done'));
    const say = { description: 'Says.', service: 'bank', method: 'noop', requires_approval: TWO };
    const agents = { clerk: { instructions: 'Be brief.', tools: ['say'] } };
    return rita.launch({
      ...steps('g', { id: 'a', type: 'agent', agent_id: 'clerk', prompt: 'Go' }),
      agents,
      tools: { say },
    });
  },
  async "a guide's endpoint"() {
    const jobs = { go: { steps: [{ name: 'go', tool: 'bank-noop', requires_approval: TWO }] } };
    await register({ id: 'desk', name: 'Desk', mcp_tools: ['bank-noop'], jobs });
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'bank-noop', arguments: {} } };
    await rita.ok('POST', '/mcp/guides/desk?wait=0.1', call, { accept: 'application/json, text/event-stream' });
    return (await api.ok('GET', '/runs?workflow_id=desk'))[0];
  },
};

test.each(Object.keys(GATED_ROUTES))('the rules of requires_approval hold for %s', async (route) => {
  const run = await GATED_ROUTES[route]();
  const item = await itemOf(run, { approvers: ['finance'], excluded: ['rita'], quorum: { needed: 2 } });
  await approve(ann, item);
  await approve(bob, item);
  expect((await endOf(run)).status).toBe('completed');
});

test("the caller's roles reach the run that undoes a child", async () => {
  const compensate = { server: 'bank', tool: 'upsert', arguments: { label: 'undone' } };
  await register(steps('child', mcp('a', 'noop', {}, { compensate })));
  const run = await rita.launch(steps('parent', { id: 'c', type: 'workflow', workflow_id: 'child' }, FAIL));
  await eventually(() => expect(ledger.calls('undone')).toHaveLength(1));
  expect((await endOf(run)).error.code).toBe('no');
});
