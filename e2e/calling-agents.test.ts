import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { startOldAgent, startOtherAgent } from './other-agent.ts';
import { chain, dump, eventually, node, projectForTest, stackForFile, startEmbedded, steps } from './stack.ts';

const [parrot, rest, model] = await Promise.all([startOtherAgent(), startOtherAgent('HTTP+JSON'), startModelMock()]);
const elder = await startOldAgent();
afterAll(elder.close);
afterAll(() => Promise.all([parrot.close(), rest.close(), model.close()]));
const TOKEN = 'the-token-of-the-parrot';
const settings = {
  models: model.settings,
  a2a_agents: {
    parrot: { url: parrot.url, headers: { Authorization: `Bearer ${TOKEN}` } },
    rest: { url: rest.url },
    elder: { url: elder.url },
  },
};
const { api, database, ledger, project, withKey } = await stackForFile({ settings });

const ask = (input, more = {}) =>
  steps('ask', { id: 'a', type: 'a2a', agent: 'parrot', input, output: 'got', ...more });
const handoff = (context) => steps('pass', { id: 'h', type: 'handoff', to: 'parrot', context, output: 'got' });
const sentFor = (id) => parrot.messages.filter(({ messageId }) => messageId.startsWith(id));

test('a step and a graph node each get the result of a task, on either binding', async () => {
  const run = await api.run(ask({ n: 1 }, { skill: 'repeat' }));
  expect(run.output).toEqual({ got: { skill: 'repeat', input: { n: 1 } } });
  expect(sentFor(run.id)).toMatchObject([{ messageId: `${run.id}/a` }]);
  expect(parrot.requests.at(-1).headers.authorization).toBe(`Bearer ${TOKEN}`);
  expect(await dump(database)).not.toContain(TOKEN);
  const graph = await api.run(chain({ id: 'a', type: 'a2a_call', agent: 'rest', params: { n: '${params.n}' } }), {
    n: 2,
  });
  expect(graph.output).toEqual({ a: { n: 2 } });
  expect((await api.run(ask(undefined, { message: 'Hello' }))).output).toEqual({ got: 'Hello' });
});

test('an agent that the settings lack is refused before a run exists, and by validate', async () => {
  const wrong = ask({}, { agent: 'parot' });
  const { body } = await api.send('POST', '/runs', { workflow: wrong });
  expect(body.diagnostics).toMatchObject([
    { code: 'unknown_agent', path: 'steps[0].agent', hint: 'Did you mean "parrot"?' },
  ]);
  await project.write('wrong.json', wrong);
  expect((await project.run(['validate', 'wrong.json'])).stderr).toContain('Did you mean "parrot"?');
});

test("a failed task fails the step with the agent's words", async () => {
  expect((await api.run(ask({ fail: 'Out of seed' }))).error).toMatchObject({
    code: 'task_failed',
    message: expect.stringContaining('Out of seed'),
  });
});

test("the agent's question is a work item, and the answer goes to the same task", async () => {
  const { id } = await api.run(ask({ ask: 'Which colour?' }));
  const [item] = await api.items(id);
  expect(item).toMatchObject({ kind: 'input', prompt: expect.stringContaining('Which colour?') });
  await api.answer(item, 'Green');
  expect((await api.settled(id)).output).toEqual({ got: 'Green' });
  expect(sentFor(id)).toHaveLength(2);
});

test('cancelling the run cancels the task', async () => {
  const { id } = await api.launch(ask({ hold: 'never' }));
  await eventually(() => expect(sentFor(id)).toHaveLength(1));
  await api.ok('POST', `/runs/${id}/cancel`);
  expect(await api.settled(id)).toMatchObject({ status: 'cancelled', steps: [{ status: 'cancelled', error: null }] });
  expect(parrot.cancelled).toEqual([sentFor(id)[0].taskId]);
});

test('an agent that speaks only 0.3 is asked without blocking, answered and cancelled', async () => {
  const { id } = await api.run(ask({ n: 1 }, { agent: 'elder' }));
  expect(elder.calls[0].params).toMatchObject({
    message: { role: 'user', parts: [{ kind: 'data', data: { n: 1 } }] },
    configuration: { blocking: false },
  });
  await api.answer((await api.items(id))[0], { sure: true });
  await eventually(async () => expect((await api.settled(id)).output).toEqual({ got: { sure: true } }));
  const other = await api.run(ask({}, { agent: 'elder' }));
  await api.ok('POST', `/runs/${other.id}/cancel`);
  await eventually(() => expect(elder.calls.at(-1).method).toBe('tasks/cancel'));
});

test('a look that is refused is made again, and the task is not started afresh', async () => {
  const { id } = await api.launch(ask({ hold: 'look' }, { retries: 1 }));
  await eventually(() => expect(sentFor(id)).toHaveLength(1));
  parrot.refusals.push(401, 404);
  await eventually(() => expect(parrot.refusals).toEqual([]));
  parrot.release('look');
  await eventually(async () => expect((await api.settled(id)).output).toEqual({ got: { hold: 'look' } }));
  expect(sentFor(id)).toHaveLength(1);
});

test('a model can use an agent as a tool', async () => {
  model.script(({ turn, tools, toolResults }) =>
    turn === 1 ? { toolCalls: [{ name: tools[0], arguments: { message: 'Polly' } }] } : toolResults[0],
  );
  const workflow = {
    ...steps('use', { id: 'a', type: 'agent', agent_id: 'x', prompt: 'Go', output: 'got' }),
    agents: { x: { tools: ['a2a:parrot'] } },
  };
  expect((await api.run(workflow)).output).toEqual({ got: 'Polly' });
  expect(JSON.stringify(model.requests[0].body)).toContain('Says it again.');
});

test('after kill -9 the run goes back to its task, and sends nothing again', async () => {
  const own = await projectForTest({ settings });
  const first = await startEmbedded(own.project);
  const before = parrot.requests.length;
  const { id } = await first.api.launch(ask({ hold: 'crash' }));
  await eventually(() => expect(parrot.requests.length).toBeGreaterThan(before + 1));
  await first.worker.process.stop('SIGKILL');
  parrot.release('crash');
  expect((await (await startEmbedded(own.project)).api.settled(id)).output).toEqual({ got: { hold: 'crash' } });
  expect(sentFor(id)).toHaveLength(1);
});

test('a handoff has a fresh token on each request, and escalates after three retries', async () => {
  parrot.requests.length = 0;
  parrot.refusals.push(429, 429, 429, 429);
  const { id } = await api.run(handoff({ order: 7 }));
  const [item] = await api.items(id);
  expect([item.kind, parrot.requests.length]).toEqual(['escalation', 4]);
  await api.answer(item, { resolution: 'retry' });
  expect((await api.settled(id)).output).toMatchObject({ got: { input: { order: 7 } }, _current_agent: 'parrot' });
  expect(sentFor(id)).toMatchObject([{ messageId: `${id}/h/send` }]);
  const claims = parrot.requests.map(({ headers }) =>
    JSON.parse(Buffer.from(headers['x-handoff-token'].split('.')[1], 'base64url')),
  );
  expect(new Set(claims.map(({ jti }) => jti)).size).toBe(claims.length);
  expect(claims[0]).toMatchObject({
    iss: api.url,
    aud: parrot.url,
    sub: 'handoff',
    fromAgent: 'pass',
    toAgent: 'parrot',
    exp: claims[0].iat + 60,
  });
});

test.each([401, 404, 413])('a handoff that is refused with %s escalates at once', async (status) => {
  parrot.refusals.push(status);
  const run = await api.run(handoff({}));
  expect(await api.items(run.id)).toMatchObject([
    { kind: 'escalation', data: { reason: expect.stringContaining(`HTTP ${status}`) } },
  ]);
});

test("the escalation of a handed-off approval is for that approval's approvers alone", async () => {
  const [finance, other] = [await withKey(['approve'], { roles: ['finance'] }), await withKey(['approve'])];
  const { id } = await api.run(steps('review', { id: 'ok', type: 'approval', prompt: 'Go?', approvers: ['finance'] }));
  await finance.ok('POST', `/work-items/${(await api.items(id))[0].id}/handoff`, { to: 'parrot' });
  await eventually(async () => expect(await api.items(id)).toHaveLength(2));
  const [, escalation] = await api.items(id);
  const answer = { resolution: 'result', result: { approved: true } };
  expect((await other.answer(escalation, answer)).status).toBe(403);
  expect((await finance.answer(escalation, answer)).status).toBe(200);
  await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
});

test("a work item is handed off only with the right to answer it, and the agent's answer must fit", async () => {
  const { id } = await api.run(chain(node('pay', 'effect', {}, { requires_approval: true })));
  const [item] = await api.items(id);
  const path = `/work-items/${item.id}/handoff`;
  expect((await (await withKey(['read', 'run'])).send('POST', path, { to: 'parrot' })).status).toBe(403);
  expect((await api.send('POST', path, { to: 'nobody' })).status).toBe(422);
  expect((await project.run(['items', 'handoff', item.id, '--to', 'parrot'])).code).toBe(0);
  await eventually(async () => expect(await api.items(id)).toHaveLength(2));
  const escalation = (await api.items(id))[1];
  expect([escalation.kind, escalation.prompt, ledger.calls('pay')]).toEqual([
    'escalation',
    expect.stringContaining('does not fit'),
    [],
  ]);
  await api.answer(escalation, { resolution: 'result', result: { approved: true } });
  await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
  expect((await api.settled(id)).steps.map(({ path: at }) => at)).toEqual(['pay', 'pay/handoff']);
  expect((await api.ok('GET', `/work-items/${item.id}`)).completed_by).toBe('parrot, for admin');
  expect(await api.ok('GET', `/audit?target=${item.id}`)).toMatchObject([
    { actor: 'parrot, for admin', action: 'work_item.answered', details: { approved: true, tool: 'ledger.effect' } },
    { actor: 'admin', action: 'work_item.handed_off', details: { to: 'parrot' } },
  ]);
});
