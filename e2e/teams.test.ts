import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { eventually, mcp, stackForFile, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const { api, ledger, project } = await stackForFile({
  settings: {
    limits: { child_depth: 3 },
    models: { ...model.settings, info: { 'mock/small': { price: { input: 5000, output: 10_000 } } } },
    policies: [{ name: 'no-gossip', tools: ['workflow:publish'], when: "args.text == 'gossip'", deny: 'No gossip.' }],
  },
});
const open = await browserForFile(api.url);

const undo = { tool: 'effect', arguments: { label: 'retract' } };
await api.ok('POST', '/workflows', {
  ...steps('publish', mcp('post', 'effect', { value: '$input.text' }, { requires_approval: true, compensate: undo })),
  description: 'Publishes a text.',
  inputs: { text: { type: 'string' } },
});
const team = (id, ...after) => ({
  ...steps(id, { id: 'answer', type: 'agent', agent_id: 'lead', prompt: 'Report', output: 'reply' }, ...after),
  agents: {
    lead: { instructions: 'lead', tools: ['agent:searcher', 'agent:writer'] },
    searcher: { instructions: 'searcher', description: 'Finds facts.', tools: ['ledger.read', 'agent:searcher'] },
    writer: { instructions: 'writer', tools: ['workflow:publish'] },
  },
});
const call = (name, values) => ({ name, arguments: values });
const FIRST_CALLS = {
  lead: [call('ask_searcher', { message: 'Find the facts' }), call('ask_writer', { message: 'Publish the news' })],
  searcher: [call('ledger__read', { label: 'facts' })],
  writer: [call('run_publish', { text: 'news' }), call('run_publish', { text: 'gossip' })],
};
const play = (hold?) =>
  model.script(({ instructions: agent, turn }) =>
    turn === 1 ? { toolCalls: FIRST_CALLS[agent] } : { text: `The ${agent} has finished its work. `.repeat(4), hold },
  );
const lastOf = (agent) => model.requests.findLast(({ instructions }) => instructions === agent);
const itemOf = (id) =>
  eventually(async () => {
    const items = await api.items(id);
    expect(items).toHaveLength(1);
    return items[0];
  });

test("a team shows live as a tree, its child's approval reaches the top run, and a test can be made from it", async () => {
  const rest = Promise.withResolvers<void>();
  play(rest.promise);
  const gate = { id: 'gate', type: 'approval', prompt: 'Start?', next: 'answer' };
  const workflow = team('newsroom');
  const { id } = await api.launch({ ...workflow, steps: [gate, ...workflow.steps] });
  const page = await open(`/runs/${id}?view=team`);
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  const tree = page.getByRole('region', { name: 'Team' });
  await tree.getByText('The searcher has finished').waitFor();
  await tree.getByText('No gossip.').waitFor();
  await page.getByText('ledger.effect').first().waitFor();
  expect(await tree.getByRole('button').allInnerTexts()).toEqual(
    [
      'lead.*45 tokens.*cost 0.30',
      'Turn 1',
      'searcher.*Find the facts',
      'Turn 1',
      'ledger.read',
      'Turn 2',
      'writer',
      'Turn 1',
      'Child run of publish',
      'Child run of publish',
    ].map((line) => expect.stringMatching(new RegExp(line, 's'))),
  );
  await tree.getByText('Waiting: {"text":"news"}').waitFor();
  expect(await tree.getByRole('link').getAttribute('href')).toContain(`/runs/${(await itemOf(id)).run_id}`);
  expect(await accessibilityFaults(page)).toEqual([]);
  rest.resolve();
  expect(await api.settled(id)).toMatchObject({ status: 'waiting' });
  await api.answer(await itemOf(id), { approved: true });
  const run = await eventually(async () => {
    const found = await api.settled(id);
    expect(found).toMatchObject({ status: 'completed', usage: { cost: 0.6 } });
    return found;
  });
  expect(run.steps.find(({ path }) => path === 'answer/tools[1]/ask')).toMatchObject({
    agent: 'writer',
    input: { message: 'Publish the news' },
    usage: { cost: 0.2 },
  });
  expect(run.steps.find(({ path }) => path === 'answer/tools[0]/ask/turn#2').agent).toBe('searcher');
  expect(lastOf('lead')?.body.tools[0].function).toMatchObject({ name: 'ask_searcher', description: 'Finds facts.' });
  expect(lastOf('writer')?.body.tools).toMatchObject([
    { function: { name: 'run_publish', description: 'Publishes a text.', parameters: { required: ['text'] } } },
  ]);
  expect(lastOf('writer')?.toolResults[1]).toContain('No gossip.');
  expect(ledger.calls('post')).toHaveLength(1);
  const made = await api.ok('GET', `/runs/${id}/test`);
  expect(JSON.stringify(made)).toContain('answer.ask_searcher.ledger__read');
  expect(made.problems).toEqual([]);
});

test('belay run names the sub-agents, and a run that fails undoes the child that one of them ran', async () => {
  play();
  await project.write('sorry.json', team('sorry', { id: 'stop', type: 'fail', message: 'No.' }));
  const { stderr } = await project.run(['run', 'sorry.json'], { BELAY_URL: api.url });
  for (const line of [
    '→ answer › searcher: "Find the facts"',
    '✓ answer › searcher/turn#2',
    '(workflow publish)',
    'belay items approve',
  ])
    expect(stderr).toContain(line);
  const id = /Run (\S+) started/.exec(stderr)?.[1];
  await api.answer(await itemOf(id), { approved: true });
  await eventually(async () =>
    expect(await api.settled(id)).toMatchObject({ status: 'failed', compensation: { status: 'completed' } }),
  );
  expect(ledger.calls('retract')).toHaveLength(1);
});

test('a cancel of the top run reaches the child of a sub-agent, and an unknown workflow is named', async () => {
  play();
  const { id } = await api.launch(team('dropped'));
  const item = await itemOf(id);
  await api.ok('POST', `/runs/${id}/cancel`, {});
  await eventually(async () => expect((await api.settled(item.run_id)).status).toBe('cancelled'));
  const lost = await api.run({ ...team('lost'), agents: { lead: { tools: ['workflow:nowhere'] } } });
  expect(lost.error).toMatchObject({ code: 'unknown_workflow', message: expect.stringContaining('"nowhere"') });
});

const desk = (id, tools, more = {}) => ({
  ...steps(id, { id: 'answer', type: 'agent', agent_id: 'lead', prompt: 'Report', output: 'reply' }),
  agents: { lead: { instructions: 'lead', tools: ['agent:clerk'] }, clerk: { instructions: 'clerk', tools } },
  ...more,
});
/** The lead asks the clerk, who makes one list of calls in each turn. */
const clerkCalls = (...turns) =>
  model.script(({ instructions, turn }) => {
    const toolCalls = (instructions === 'lead' ? [[call('ask_clerk', { message: 'Go' })]] : turns)[turn - 1];
    return toolCalls ? { toolCalls } : 'Done.';
  });
const retryOf = async ({ id }) => api.settled((await api.ok('POST', `/runs/${id}/retry`, {})).id);

test('a failed child that a model runs again repeats no finished effect, and nor does a retry of the team', async () => {
  await api.ok('POST', '/workflows', steps('ship', mcp('pack', 'effect'), mcp('send', 'decline', { value: 'Shut.' })));
  await api.ok('POST', '/workflows', steps('bill', mcp('charge', 'effect')));
  const ship = call('run_ship', {});
  clerkCalls([call('ledger__effect', { label: 'own' }), call('run_bill', {}), ship], [ship], [ship]);
  // The budget ends the first run after the clerk's second turn.
  const run = await api.run(
    desk('shop', ['ledger.effect', 'workflow:ship', 'workflow:bill'], { budget: { tokens: 45 } }),
  );
  const counts = () => ['own', 'charge', 'pack', 'send'].map((label) => ledger.calls(label).length);
  expect([run.error.code, counts()]).toEqual(['budget_exceeded', [1, 1, 1, 2]]);
  expect([(await retryOf(run)).status, counts()]).toEqual(['completed', [1, 1, 1, 3]]);
  expect(model.requests).toHaveLength(6);
});

test.each([
  ['fails with it', {}, 'waiting'],
  ['goes on from it and fails for another cause', { on_error: 'stop' }, 'failed'],
])(
  "a child's unknown outcome fails the top run if the child %s, and a retry does not repeat it",
  async (label, more, status) => {
    const lost = mcp('pay', 'throw', { label, value: 'Lost.' }, more);
    await api.ok('PUT', '/workflows/pay', steps('pay', lost, { id: 'stop', type: 'fail', message: 'No.' }));
    clerkCalls([call('run_pay', {})], [call('run_pay', { other: 'words' })]);
    const { id } = await api.launch(desk('payer', ['workflow:pay']));
    const item = await itemOf(id);
    expect([item.kind, (await api.settled(id)).status]).toEqual(['unknown_outcome', 'waiting']);
    await api.answer(item, { resolution: 'fail' });
    await eventually(async () =>
      expect((await api.settled(id)).error).toMatchObject({ code: 'unknown_outcome', outcome: 'unknown' }),
    );
    const retry = await retryOf({ id });
    expect(retry.error?.code ?? (await itemOf(retry.id)).kind).toBe('unknown_outcome');
    expect([retry.status, ledger.calls(label).length, model.requests.length]).toEqual([status, 1, 2]);
  },
);

test('workflows that run each other as tools stop at the limit on depth, and no model is told', async () => {
  await api.ok('POST', '/workflows', desk('circle', ['workflow:circle']));
  clerkCalls([call('run_circle', {})], [call('run_circle', {})]);
  const { error } = await api.run(desk('top', ['workflow:circle']));
  expect(error).toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining('limits.child_depth') });
  expect(model.requests.filter(({ turn }) => turn > 1)).toEqual([]);
});

test('calls of a workflow with one idempotency key have one effect, and each gets its result', async () => {
  const keyed = { inputs: { order: { type: 'string' } }, idempotency_key: '${{ input.order }}' };
  await api.ok('POST', '/workflows', { ...steps('refund', mcp('refund', 'effect', {}, { output: 'paid' })), ...keyed });
  const refund = call('run_refund', { order: 'A1' });
  clerkCalls([refund, refund], [refund]);
  const run = await api.run(desk('refunder', ['workflow:refund']));
  const outputs = run.steps.filter(({ target }) => target?.kind === 'workflow').map(({ output }) => output);
  expect([run.status, ledger.calls('refund').length]).toEqual(['completed', 1]);
  expect(outputs).toEqual(Array(3).fill(outputs[0] ?? 'an output'));
});

test("a sub-agent's bad provider options fail the run before its first step", async () => {
  const workflow = desk('options', []);
  for (const provider_options of [{ mock: { route: 'b' } }, { nobody: { seed: 1 } }]) {
    const run = await api.run({ ...workflow, agents: { ...workflow.agents, clerk: { provider_options } } });
    expect([run.error.code, run.steps]).toEqual(['bad_provider_options', []]);
  }
});
