import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { connectMcp, GATED, HELD, REFUND } from './mcp-clients.ts';
import { apiAt, mcp, stackForFile, steps } from './stack.ts';

const { api, ledger } = await stackForFile();
const { url } = api;
const job = (id) => ({ steps: [{ name: 'Note', tool: 'ledger-echo', with: { label: id } }] });
const GUIDE = {
  id: 'chores',
  name: 'Chores',
  overview: 'Do them in order.',
  jobs: { wash: job('wash'), dry: job('dry') },
};
for (const workflow of [REFUND, GATED, HELD, GUIDE, steps('broken', mcp('a', 'read', { fail: 99 }))])
  await api.ok('POST', '/workflows', workflow);
const keyWith = async (scopes, more = {}) => (await api.ok('POST', '/keys', { name: 'tester', scopes, ...more })).key;
const failure = (code, text = '') => ({ isError: true, error: { code, message: expect.stringContaining(text) } });

async function waitingCase(workflow_id = 'refund') {
  const { id: caseId } = await api.ok('POST', '/runs?wait=30', { workflow_id, input: { order: randomUUID() } });
  return { caseId, workItemId: (await api.items(caseId))[0].id };
}

/** Every tool but the other workflows', with the scope that it needs and sound arguments. */
const TOOLS = {
  launch_case: ['run', () => ({ specificationId: 'refund', caseData: { order: 'a' } })],
  cancel_case: ['run', ({ caseId }) => ({ caseId })],
  get_case_state: ['read', ({ caseId }) => ({ caseId })],
  list_specifications: ['read', () => ({})],
  get_workitems: ['read', ({ caseId }) => ({ caseId })],
  complete_workitem: ['run', ({ workItemId }) => ({ workItemId, outputData: { amount: 1 } })],
  run_refund: ['run', () => ({ order: 'a' })],
};

test('the six tools and one for each workflow are listed, and only those that only read say so', async () => {
  const { tools } = await connectMcp({ url });
  const others = ['run_broken', 'run_chores', 'run_gated', 'run_held'];
  expect(new Set(tools.map(({ name }) => name))).toEqual(new Set([...Object.keys(TOOLS), ...others]));
  for (const { name, annotations, inputSchema } of tools) {
    const reads = TOOLS[name]?.[0] === 'read';
    expect([name, annotations.readOnlyHint, 'idempotencyKey' in inputSchema.properties]).toEqual([name, reads, !reads]);
    expect([name, annotations.idempotentHint]).toEqual([name, !/^(run|launch)_/.test(name)]);
  }
  expect(tools.find(({ name }) => name === 'run_refund')).toMatchObject({
    description: 'Refunds an order.',
    inputSchema: { properties: { order: { type: 'string', description: 'Which order.' } }, required: ['order'] },
  });
});

test.each(Object.entries(TOOLS))(
  '%s needs its scope, and finds nothing of another namespace',
  async (name, [scope, sound]) => {
    const values = sound(await waitingCase());
    const callWith = async (...key) => (await connectMcp({ url, key: await keyWith(...key) })).call(name, values);
    expect(await callWith([scope === 'run' ? 'read' : 'run', 'write'])).toMatchObject(failure('forbidden', scope));
    expect(await callWith(['admin'], { namespace: 'other' })).toMatchObject(
      name === 'list_specifications' ? { specifications: [] } : failure('not_found'),
    );
    // The case is another key's.
    expect(await callWith([scope, 'read'])).not.toHaveProperty('isError');
  },
);

describe.each([1, 2])('to a %i.x client', (sdk) => {
  test('bad arguments are failures with a JSON body', async () => {
    const { call } = await connectMcp({ url, sdk });
    const { caseId, workItemId } = await waitingCase();
    for (const [name, values, code, text] of [
      ['launch_case', {}, 'invalid_request', 'specificationId'],
      ['launch_case', { specificationId: 'refund', casedata: {} }, 'invalid_request', 'casedata'],
      ['launch_case', { specificationId: 'no\0ne' }, 'not_found'],
      ['launch_case', { specificationId: 'refund', caseData: '{"order":' }, 'bad_request', 'caseData is not JSON'],
      ['launch_case', { specificationId: 'refund', caseData: [] }, 'invalid_input', 'mapping'],
      ['launch_case', { specificationId: 'chores', job: 'iron' }, 'invalid_request', 'iron'],
      ['cancel_case', { caseId: 7 }, 'invalid_request', 'caseId'],
      ['cancel_case', { caseId, idempotencyKey: '' }, 'bad_request', 'idempotency key'],
      ['get_case_state', { caseId: 'none' }, 'not_found', 'none'],
      ['get_case_state', { caseId, waitSeconds: -1 }, 'invalid_request', 'waitSeconds'],
      ['list_specifications', { all: true }, 'invalid_request', 'all'],
      ['get_workitems', { caseId: 'none' }, 'not_found', 'none'],
      ['get_workitems', { cursor: 'none' }, 'invalid_request', 'cursor'],
      ['complete_workitem', { workItemId }, 'invalid_request', 'outputData'],
      ['complete_workitem', { workItemId, outputData: { amount: 'all' } }, 'invalid_output', 'amount'],
      ['complete_workitem', { workItemId: caseId, outputData: {} }, 'not_found'],
      ['run_refund', { order: 1 }, 'invalid_input', 'order'],
      ['run_refund', { order: 'a', idempotencyKey: 1 }, 'invalid_request', 'idempotencyKey'],
      ['run_chores', {}, 'invalid_request', 'wash'],
      ['run_none', {}, 'not_found', 'run_none'],
      ['constructor', {}, 'not_found', 'constructor'],
    ])
      expect([name, await call(name, values)]).toEqual([name, failure(code, text)]);
    expect(await api.items(caseId)).toHaveLength(1);
  });

  test('a run that fails is a failure of its run_ tool, and a plain state to get_case_state', async () => {
    const { call } = await connectMcp({ url, sdk });
    const { caseId, error, ...rest } = await call('run_broken');
    expect([error.step, rest]).toEqual(['a', { isError: true, status: 'failed', output: null }]);
    const state = await call('get_case_state', { caseId });
    expect([state.isError, state]).toMatchObject([
      undefined,
      { error, steps: [{ id: 'a', status: 'failed' }], workItems: [] },
    ]);
  });
});

test('an idempotency key makes each changing call once, and refuses another request', async () => {
  const { call, client } = await connectMcp({ url });
  for (const [name, [scope, sound]] of Object.entries(TOOLS)) {
    if (scope === 'read') continue;
    const values = { ...sound(await waitingCase()), idempotencyKey: name };
    const first = await call(name, values);
    expect([first.isError, await call(name, values)]).toEqual([undefined, first]);
  }
  expect(await call('run_refund', { order: 'b', idempotencyKey: 'run_refund' })).toEqual(
    failure('idempotency_key_reused'),
  );
  const params = { name: 'run_refund', arguments: { order: 'c' }, _meta: { 'belay/idempotencyKey': 'meta' } };
  expect(await client.callTool(params)).toEqual(await client.callTool(params));
});

test('data may be JSON text, and text stays text where only that fits', async () => {
  const { call } = await connectMcp({ url });
  const ask = (id, type) => ({ id, type: 'halt', reason: id, schema: { type }, output: id });
  const end = { id: 'done', type: 'end', result: ['$input.n', '$zip', '$size'] };
  await api.ok('POST', '/workflows', steps('typed', ask('zip', 'string'), ask('size', 'object'), end));
  const { caseId } = await call('launch_case', { specificationId: 'typed', caseData: '{"n": 1}', job: null });
  for (const outputData of ['12345', '{"kg": 2}']) {
    await call('get_case_state', { caseId, waitSeconds: 30 });
    const [{ workItemId }] = (await call('get_workitems', { caseId })).workItems;
    expect(await call('complete_workitem', { workItemId, outputData })).toEqual({
      workItemId,
      caseId,
      status: 'completed',
    });
  }
  expect((await call('get_case_state', { caseId, waitSeconds: 30 })).output).toEqual([1, '12345', { kg: 2 }]);
});

test('a key without approve cannot approve, by the tool or by a made-up reply to a form', async () => {
  const key = await keyWith(['read', 'run']);
  const { call } = await connectMcp({ url, key });
  const { caseId, workItemId } = await waitingCase('gated');
  expect(await call('complete_workitem', { workItemId, outputData: { approved: true } })).toEqual(
    failure('forbidden', 'approve'),
  );
  const reply = {
    jsonrpc: '2.0',
    id: `work-item/${workItemId}/1`,
    result: { action: 'accept', content: { approved: true } },
  };
  const headers = { authorization: `Bearer ${key}`, accept: 'application/json, text/event-stream' };
  expect((await api.send('POST', '/mcp', reply, headers)).status).toBe(202);
  expect(await api.items(caseId)).toHaveLength(1);
});

test('without an OIDC issuer there is no metadata, and a token is just a wrong key', async () => {
  const { status, headers } = await apiAt(url, 'e30.e30.c2ln').send('POST', '/mcp');
  expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
  expect((await api.send('GET', '/.well-known/oauth-protected-resource')).status).toBe(404);
});

test('a workflow with any id has a legal tool, until it is deleted', async () => {
  const ids = ['退款', '退货', 'pay.bill', `${'long'.repeat(40)}1`, `${'long'.repeat(40)}2`];
  for (const id of ids) await api.ok('POST', '/workflows', steps(id, { id: 'done', type: 'end', result: id }));
  const { call, tools, client } = await connectMcp({ url });
  for (const id of ids) {
    const { name } = tools.find(({ title }) => title === id);
    expect([name, (await call(name)).output]).toEqual([expect.stringMatching(/^run_[\w-]{1,60}$/), id]);
    await api.ok('DELETE', `/workflows/${encodeURIComponent(id)}`);
    expect(await call(name)).toEqual(failure('not_found'));
  }
  expect((await client.listTools()).tools).toHaveLength(tools.length - ids.length);
});

test('a guide with several jobs takes one by name, and is a prompt', async () => {
  const { call, client } = await connectMcp({ url });
  const { inputSchema } = (await call('list_specifications')).specifications.find(({ name }) => name === 'Chores');
  expect(inputSchema).toMatchObject({ properties: { job: { enum: ['wash', 'dry'] } }, required: ['job'] });
  expect(await call('run_chores', { job: 'dry' })).toMatchObject({ status: 'completed' });
  expect([ledger.calls('wash').length, ledger.calls('dry').length]).toEqual([0, 1]);
  await api.settled((await call('launch_case', { specificationId: 'chores', caseData: { job: 'wash' } })).caseId);
  expect(ledger.calls('wash')).toHaveLength(1);

  expect((await client.listPrompts()).prompts).toMatchObject([{ name: 'chores', title: 'Chores' }]);
  const { messages } = await client.getPrompt({ name: 'chores', arguments: { request: 'The towels' } });
  expect(messages.map(({ content }) => content.text)).toEqual([
    expect.stringContaining('Do them in order.'),
    'The towels',
  ]);
  await expect(client.getPrompt({ name: 'refund' })).rejects.toThrow('not a guide');
});

test("specifications and cases are resources, for their own namespace's readers", async () => {
  const { call, client } = await connectMcp({ url });
  const { caseId } = await waitingCase();
  const read = async (uri, by = client) => JSON.parse((await by.readResource({ uri })).contents[0].text);
  const uris = ['belay://specifications/refund', `belay://cases/${caseId}`];
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(expect.arrayContaining(uris));
  expect(JSON.parse((await read(uris[0])).source)).toEqual(JSON.parse(JSON.stringify(REFUND)));
  expect(await read(uris[1])).toEqual(await call('get_case_state', { caseId }));
  for (const uri of ['belay://cases/none', 'belay://specifications/%', 'belay://other'])
    await expect(read(uri)).rejects.toThrow('not found');
  const stranger = await connectMcp({ url, key: await keyWith(['read'], { namespace: 'other' }) });
  const runner = await connectMcp({ url, key: await keyWith(['run']) });
  for (const uri of uris) {
    await expect(read(uri, stranger.client)).rejects.toThrow('not found');
    await expect(read(uri, runner.client)).rejects.toThrow('read scope');
  }
});
