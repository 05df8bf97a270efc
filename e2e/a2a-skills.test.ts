import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SendMessageRequest, Task, TaskState, verifyAgentCardSignature } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { LegacyJsonRpcTransport, LegacyRestTransport } from '@a2a-js/sdk/compat/v0_3/client';
import { ADMIN_KEY, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { agentAt, bearer, request, resultOf, statusDataOf, userMessage } from './a2a-peer.ts';
import { eventually, mcp, query, stackForFile, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const { api, ledger, project, database } = await stackForFile({ settings: { models: model.settings } });
const agent = agentAt(api.url);
const withScopes = async (...scopes) =>
  agentAt(api.url, bearer((await api.ok('POST', '/keys', { name: 'author', scopes })).key));

const workflow = (id, tool = 'effect') =>
  JSON.stringify(
    steps(id, mcp('pay', tool, { label: id }), { id: 'done', type: 'end', result: { for: '$input.who' } }),
  );
const passing = { name: 'pays', input: { who: 'A' }, mocks: { pay: { result: {} } }, expect: { output: { for: 'A' } } };
const failing = { ...passing, name: 'wrong', expect: { output: { for: 'B' } } };

const fetchImpl: typeof fetch = (url, init) => {
  const headers = new Headers(init?.headers);
  headers.set('authorization', `Bearer ${ADMIN_KEY}`);
  return fetch(url, { ...init, headers });
};
const discover = (factory) => new ClientFactory({ transports: [factory] }).createFromUrl(api.url);

test.each([
  ['rpc', () => discover(new JsonRpcTransportFactory({ fetchImpl }))],
  ['rest', () => discover(new RestTransportFactory({ fetchImpl }))],
  ['old-rpc', async () => new LegacyJsonRpcTransport({ endpoint: `${api.url}/a2a`, fetchImpl })],
  ['old-rest', async () => new LegacyRestTransport({ endpoint: `${api.url}/a2a/rest`, fetchImpl })],
])('the official client generates, builds, tests, commits and runs a workflow over %s', async (id, connect) => {
  const client = await connect();
  const params = (skill, input) =>
    SendMessageRequest.fromJSON({
      message: userMessage(request(skill, input)),
      configuration: { returnImmediately: false },
    });
  const use = async (skill, input) => {
    const sent = await client.sendMessage(params(skill, input));
    expect(Task.toJSON(sent)).toMatchObject({ status: { state: 'TASK_STATE_COMPLETED' } });
    return resultOf(Task.toJSON(await client.getTask({ id: sent.id, tenant: '' })));
  };
  model.script(({ prompt, instructions }) => {
    const isRepair =
      prompt.includes('Did you mean "effect"') && instructions.includes('"server":"ledger","tool":"effect"');
    return `Here it is:\n\`\`\`json\n${workflow(id, isRepair ? 'effect' : 'efect')}\n\`\`\``;
  });

  const { source, valid } = await use('generate', { description: 'Pay someone.' });
  expect([source.trim(), valid]).toEqual([workflow(id), true]);
  const built = await use('build', { source: `${source}\n${' '.repeat(200_000)}` });
  expect(built).toMatchObject({ valid: true, errors: [], plan_hash: expect.stringMatching(/^[\da-f]{64}$/) });
  expect(await use('test', { source, cases: [passing, failing] })).toMatchObject({ passed: 1, failed: 1 });
  expect(await use('commit', { source, cases: [passing] })).toEqual({ id, revision: 1 });
  expect(await api.ok('GET', `/audit?target=${id}`)).toMatchObject([{ action: 'workflow.created' }]);
  const events = await Array.fromAsync(
    client.sendMessageStream(params(`run_${id}`, { who: 'Ada' })),
    (event) => event['payload'],
  );
  expect(events[0].$case).toBe('task');
  expect(events.at(-2).value.artifact.parts[0].content.value).toEqual({ for: 'Ada' });
  expect(events.at(-1).value.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
  expect(ledger.calls(id)).toHaveLength(1);
});

test('the card is signed with a published key, and the extended one adds the workflows', async () => {
  await api.ok('POST', '/workflows', workflow('listed'));
  const { keys } = await api.ok('GET', '/.well-known/jwks.json');
  const verify = verifyAgentCardSignature(async (kid) => keys.find((key) => key.kid === kid));
  for (const version of ['', '1.0']) {
    const card = JSON.parse(
      await (await fetch(`${api.url}/.well-known/agent.json`, { headers: { 'a2a-version': version } })).text(),
    );
    await verify(card);
    expect(card.skills.map(({ id }) => id)).toEqual(['introspect', 'generate', 'build', 'test', 'commit', 'upgrade']);
    expect(card.capabilities.extensions[0].uri).toBe('urn:belay:a2a:deduplicates-messages');
    expect(card.url).toBe(version === '' ? `${api.url}/a2a` : undefined);
  }
  const extended = await (await discover(new JsonRpcTransportFactory({ fetchImpl }))).getAgentCard(undefined, verify);
  expect(extended.skills.map(({ id }) => id)).toContain('run_listed');
});

test('introspect tells of the workflows and the tools, and upgrade lists its changes', async () => {
  await api.ok('POST', '/workflows', workflow('seen'));
  const { specifications, servers, formats } = resultOf(await agent.send(request('introspect')));
  expect(specifications).toContainEqual(expect.objectContaining({ specificationId: 'seen', skill: 'run_seen' }));
  expect(servers.find(({ name }) => name === 'ledger').tools).toContain('effect');
  expect(formats).toContain('guide');
  const upgraded = resultOf(
    await agent.send(request('upgrade', { source: '# kept\nname: Old\nsteps: [{ id: a, type: end }]\n' })),
  );
  expect(upgraded.source).toMatch(/(?=.*# kept)(?=.*schema_version: 1)/s);
  expect(upgraded.changes).toHaveLength(1);
});

test('commit publishes nothing when the build or a case fails', async () => {
  const broken = await agent.send(request('commit', { source: workflow('never', 'efect') }));
  expect(statusDataOf(broken).error).toEqual({ code: 'invalid_workflow', message: expect.stringContaining('Line 1') });
  const wrong = await agent.send(request('commit', { source: workflow('never'), cases: [failing] }));
  expect([wrong.status.state, statusDataOf(wrong).error.code]).toEqual(['TASK_STATE_FAILED', 'cases_failed']);
  expect((await api.send('GET', '/workflows/never')).status).toBe(404);
});

test('a commit that is made again after a crash does not undo a later revision', async () => {
  const task = await agent.send(request('commit', { source: workflow('once') }));
  await api.ok('PUT', '/workflows/once', workflow('once', 'read'));
  await query(database, 'UPDATE idempotency_keys SET reply = NULL, locked_until = now()');
  await query(database, 'DELETE FROM journal WHERE run_id = $1', task.id);
  await query(database, 'DELETE FROM snapshots WHERE run_id = $1', task.id);
  const forget =
    "status = 'queued', state = 'parked', due_at = now(), journal_seq = 0, steps = 0, ended_at = NULL, output = NULL";
  await query(database, `UPDATE runs SET ${forget} WHERE id = $1`, task.id);
  expect((await api.settled(task.id)).output).toEqual({ id: 'once', revision: 1 });
  expect((await api.ok('GET', '/workflows/once')).revision).toBe(2);
  expect((await api.send('POST', `/runs/${task.id}/retry`, { from_step: 'commit' })).body.code).toBe('not_retryable');
});

test('each skill needs its scope, and a key sees the task that it started without the read scope', async () => {
  const [reader, runner, writer] = await Promise.all([withScopes('read'), withScopes('run'), withScopes('write')]);
  const source = workflow('scoped');
  expect(resultOf(await writer.send(request('commit', { source })))).toEqual({ id: 'scoped', revision: 1 });
  for (const [caller, skill, input] of [
    [runner, 'introspect', {}],
    [reader, 'generate', { description: 'x' }],
    [runner, 'build', { source }],
    [writer, 'test', { workflow_id: 'scoped', cases: [passing] }],
    [runner, 'commit', { source }],
    [reader, 'commit', { source }],
    [runner, 'upgrade', { source }],
    [reader, 'run_scoped', {}],
  ] as const)
    expect([skill, (await caller.refusal(request(skill, input))).status]).toEqual([skill, 403]);
  expect(resultOf(await reader.send(request('test', { workflow_id: 'scoped', cases: [passing] }))).passed).toBe(1);
});

test('generate gives up after three repairs, and counts the tokens of every turn', async () => {
  model.script(() => workflow('hopeless', 'efect'));
  const task = await agent.send(request('generate', { description: 'Pay.' }));
  expect(resultOf(task)).toMatchObject({ valid: false, diagnostics: [{ severity: 'error' }] });
  expect((await api.settled(task.id)).usage).toEqual({ input_tokens: 40, output_tokens: 20 });
});

test('belay generate writes a new file, and never over one', async () => {
  model.script(() => workflow('written'));
  const generate = () => project.run(['generate', 'Pay', 'someone', '--out', 'new/pay.json']);
  expect(await generate()).toMatchObject({ code: 0, stdout: '' });
  expect(await readFile(join(project.dir, 'new/pay.json'), 'utf8')).toBe(`${workflow('written')}\n`);
  expect(await generate()).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
});

test('a message with no skill is asked for one, and people get no work item for that', async () => {
  const asked = await agent.send({ text: 'Hello' });
  expect(asked.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
  expect(statusDataOf(asked).data.skills).toContain('build');
  await eventually(async () => expect(await api.ok('GET', `/runs/${asked.id}/steps`)).toHaveLength(1));
  expect(await api.items(asked.id, 'all')).toEqual([]);

  const about = { taskId: asked.id };
  expect((await agent.refusal({ text: 'Any' }, about)).error.message).toContain('Which skill do you want?');
  const done = await agent.send(request('build', { source: workflow('chosen') }), about);
  expect([done.id, resultOf(done).valid]).toEqual([asked.id, true]);
  expect(done.history.map(({ role }) => role)).toEqual(['ROLE_USER', 'ROLE_AGENT', 'ROLE_USER']);
  expect(done.history[1]).toEqual(asked.status.message);
  expect((await api.settled(asked.id)).status).toBe('cancelled');
});

test('a task that asks for its skill can be cancelled, and then takes none', async () => {
  const { id } = await agent.send({ text: 'Hello' });
  expect((await agent.ok('CancelTask', { id })).status.state).toBe('TASK_STATE_CANCELED');
  expect((await agent.refusal(request('introspect'), { taskId: id })).error.message).toContain('takes no message');
});
