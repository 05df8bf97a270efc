import { Project, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { chain, eventually, mcp, node, stackForFile, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const services = { Till: { mcp_server: 'ledger', methods: { progress: { requires_approval: true } } } };
const { api, project } = await stackForFile({ settings: { models: model.settings, services } });
/** It has none of the server's settings and none of its workflows. */
const elsewhere = await Project.create();
const saved: string[] = [];

async function record(id, status) {
  await eventually(async () => expect(await api.settled(id)).toMatchObject({ status }));
  const { source, cases, problems } = await api.ok('GET', `/runs/${id}/test`);
  expect([problems, cases[0].expect.status]).toEqual([[], status]);
  saved.push(await elsewhere.write(`${saved.length}.test.yaml`, { source, cases }));
  return cases[0];
}

async function answerAll(id, answerFor) {
  while ((await api.settled(id)).status === 'waiting')
    for (const item of await api.items(id))
      await api.ok('POST', `/work-items/${item.id}/complete`, { output: answerFor(item) });
}

test('a file that was run is named, and its test passes until the workflow changes', async () => {
  const flow = (label) => chain(node('a', 'effect'), node('b', 'effect', { label }));
  await project.write('flows/pay.json', flow('first'));
  const { id } = JSON.parse((await project.run(['run', 'flows/pay.json', '--json'])).stdout);
  const { stdout, code } = await project.run(['test', '--from-run', id]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('workflow: ./flows/pay.json')]);
  expect(stdout).not.toContain('timeline');
  await project.write('tests/pay.test.yaml', stdout);
  expect(await project.run(['test'])).toMatchObject({ code: 0 });
  await project.write('flows/pay.json', flow('second'));
  expect((await project.run(['test'])).stdout).toContain('b arguments.label: expected "first", got "second"');
  saved.push(await elsewhere.write('own.test.yaml', (await project.run(['test', '--from-run', id])).stdout));
});

test('loops, a quorum, a sleep and $now', async () => {
  const body = [mcp('each', 'effect', { label: 'round $item at $now' })];
  const branches = [mcp('slow', 'effect', { hold: 'never' }), mcp('quick', 'effect')];
  const workflow = steps(
    'busy',
    { id: 'all', type: 'loop', over: '$input.list', concurrency: 3, do: body, output: 'all' },
    { id: 'race', type: 'parallel', wait: 'any', branches, output: 'race' },
    { id: 'nap', type: 'sleep', duration: 0.05 },
    { id: 'stamp', type: 'assign', set: { at: '$now' } },
  );
  const written = await record((await api.run(workflow, { list: [1, 2, 3, 4, 5] })).id, 'completed');
  expect(written.mocks.slow).toEqual({ pending: true });
});

test('retries that end in a failure, and the retry of that run', async () => {
  const failing = mcp('pay', 'effect', { fail: 99 }, { retries: 2, retry_delay: 0.01 });
  const { id } = await api.run(steps('fails', mcp('look', 'effect'), failing));
  expect((await record(id, 'failed')).expect.calls).toEqual(['look', 'pay', 'pay', 'pay']);
  const retry = await api.ok('POST', `/runs/${id}/retry`, { from_step: 'pay' });
  expect((await record(retry.id, 'failed')).mocks.look).toHaveProperty('result');
});

test('approvals: waiting, edited, signed and expired', async () => {
  const { id } = await api.run(
    steps(
      'asks',
      { id: 'pay', type: 'call', service: 'Till', method: 'progress', input: { label: 'asked' } },
      { id: 'review', type: 'approval', prompt: 'Well?', output: 'verdict' },
      { id: 'late', type: 'approval', prompt: 'And?', timeout: 0.05, on_timeout: 'done' },
      { id: 'done', type: 'end' },
    ),
  );
  await record(id, 'waiting');
  await api.answer((await api.items(id))[0], { approved: true, arguments: { label: 'edited' } });
  await api.settled(id);
  await api.answer((await api.items(id))[0], { approved: true });
  expect(await record(id, 'completed')).toMatchObject({
    timeouts: ['late'],
    expect: { arguments: { pay: { label: 'edited' } } },
  });
});

test('an unknown outcome that someone settled, and a cancelled run', async () => {
  const { id } = await api.run(chain(node('a', 'effect', { hold: 'never' }, { timeout: 0.2 })));
  await answerAll(id, () => ({ resolution: 'result', result: 7 }));
  await record(id, 'completed');
  const other = await api.run(steps('halts', { id: 'ask', type: 'halt', reason: 'Why?' }));
  await api.ok('POST', `/runs/${other.id}/cancel`);
  await record(other.id, 'cancelled');
});

test('an agent with good and bad tool calls, and a child run', async () => {
  const toolCalls = [
    { name: 'ledger__effect', arguments: { label: 'one' } },
    { name: 'ledger__decline', arguments: { value: 'No' } },
    { name: 'nothing' },
  ];
  model.script(({ turn }) => (turn === 1 ? { toolCalls } : 'Done.'));
  await api.ok('POST', '/workflows', steps('child', mcp('inner', 'effect')));
  const { id } = await api.run({
    ...steps(
      'desk',
      { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go', output: 'said' },
      { id: 'sub', type: 'workflow', workflow_id: 'child', output: 'sub' },
    ),
    agents: { clerk: { instructions: 'Be brief.', tools: ['ledger.*'] } },
  });
  expect((await record(id, 'completed')).expect.calls).toEqual(expect.arrayContaining(['ask.ledger__effect', 'sub']));
});

test('a tool that asks a question, and a read that times out', async () => {
  const { id } = await api.run(chain(node('a', 'ask'), node('b', 'read', { hold: 'never' }, { timeout: 0.2 })));
  await record(id, 'waiting');
  await answerAll(id, () => ({ name: 'Ada' }));
  expect((await record(id, 'failed')).tools).toEqual({ 'ledger.read': { idempotent: true } });
});

test("a guide's job with a judgement", async () => {
  const job = {
    steps: [{ name: 'Each', tool: 'ledger-effect', loop: { over: 'the good ones' }, with: { label: '${item}' } }],
  };
  const { id } = await api.ok('POST', '/runs', {
    workflow: { name: 'guide', jobs: { one: job, two: job } },
    job: 'two',
  });
  await answerAll(id, () => ['x', 'y']);
  expect(await record(id, 'completed')).toMatchObject({ job: 'two', answers: { 'each:over': [['x', 'y']] } });
});

test('all of these pass as they are, in another folder', async () => {
  const { code, stdout } = await elsewhere.run(['test']);
  expect(stdout).toContain(`${saved.length} passed, 0 failed`);
  expect(code).toBe(0);
});
