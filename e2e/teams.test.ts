import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { eventually, mcp, stackForFile, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const { api, ledger, project } = await stackForFile({
  settings: {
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
