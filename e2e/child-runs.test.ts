import { expect, test } from 'vitest';
import { eventually, mcp, projectForTest, query, stackForFile, startEmbedded, steps } from './stack.ts';

const { api, ledger, database } = await stackForFile({ settings: { limits: { activations: 20_000 } } });
const child = (workflow_id, more = {}) => ({ id: 'child', type: 'workflow', workflow_id, ...more });
const end = (result) => ({ id: 'end', type: 'end', result });
const register = (...definition: Parameters<typeof steps>) => api.ok('POST', '/workflows', steps(...definition));
const runsOf = (workflow) => api.ok('GET', `/runs?workflow_id=${workflow}`);

test("a child gets its input, and its output is the step's result", async () => {
  await api.ok('POST', '/workflows', {
    ...steps('double', end(['$input.n', '$input.n'])),
    inputs: { n: { type: 'integer' } },
  });
  const calling = (input) => api.run(steps('parent', child('double', { input, output: 'pair' }), end('$pair')));

  const run = await calling({ n: 4 });
  expect(run.output).toEqual([4, 4]);
  expect((await calling({ n: 'four' })).error).toMatchObject({ code: 'invalid_input', step: 'child' });
  expect(await runsOf('double')).toMatchObject([
    { parent_id: run.id, root_id: run.id, revision: 1, status: 'completed' },
  ]);
  expect((await api.run(steps('orphan', child('missing')))).error).toMatchObject({ code: 'unknown_workflow' });
});

test('a step names the job of a guide that it runs as a child', async () => {
  const job = (label) => ({ steps: [{ tool: 'ledger-effect', with: { label } }] });
  await api.ok('POST', '/workflows', { name: 'chores', jobs: { wash: job('washed'), dry: job('dried') } });
  const calling = (more) => api.run(steps('parent', child('chores', more)));

  expect((await calling({ job: 'dry' })).status).toBe('completed');
  expect(await runsOf('chores')).toMatchObject([{ job: 'dry', status: 'completed' }]);
  for (const more of [{}, { job: 'iron' }])
    expect((await calling(more)).error).toMatchObject({
      code: 'invalid_job',
      message: expect.stringContaining('The jobs are wash, dry'),
    });
});

test("a child's failure reaches on_error, and the step's retries start a new child", async () => {
  await register('flaky', mcp('try', 'effect', { label: '$input.label', fail: 1 }), end('fine'));
  const calling = (label, more) =>
    api.run(
      steps(
        'parent',
        child('flaky', { input: { label }, output: 'said', on_error: 'end', ...more }),
        end(['$said', '$_last_error.class']),
      ),
    );
  expect((await calling('once', {})).output).toEqual([null, 'tool_error']);
  expect((await calling('twice', { retries: 1, retry_delay: 0 })).output).toEqual(['fine', null]);
  expect((await runsOf('flaky')).map(({ status }) => status)).toEqual(['completed', 'failed', 'failed']);
});

test('a child whose call may have had its effect is not run again', async () => {
  await register('unsure', mcp('unsure', 'effect', { hold: 'never' }, { timeout: 0.5, on_unknown: 'fail' }));
  expect((await api.run(steps('parent', child('unsure', { retries: 3, retry_delay: 0 })))).error).toMatchObject({
    outcome: 'unknown',
  });
  expect(await runsOf('unsure')).toHaveLength(1);
});

test.each([
  ['a cancel', 'cancelled', (call) => [call]],
  ["the step's timeout", 'failed', (call) => [{ ...call, timeout: 1 }]],
  [
    'a faster branch',
    'completed',
    (call) => [
      { id: 'race', type: 'parallel', wait: 'any', branches: [call, { id: 'nap', type: 'sleep', duration: 1 }] },
    ],
  ],
])('%s reaches children at any depth, and closes their items', async (_, status, wrap) => {
  await register(`bottom-${status}`, { id: 'ask', type: 'approval', prompt: 'Never answered' });
  await register(`middle-${status}`, child(`bottom-${status}`));
  const { id } = await api.launch(steps('top', ...wrap(child(`middle-${status}`))));
  if (status === 'cancelled') await api.settled(id).then(() => api.ok('POST', `/runs/${id}/cancel`));

  await eventually(async () => expect((await api.settled(id)).status).toBe(status));
  await eventually(async () =>
    expect(
      await query(database, "SELECT status FROM runs WHERE $1 = ANY(ancestors) AND status <> 'cancelled'", id),
    ).toEqual([]),
  );
  expect(await api.items(id)).toEqual([]);
});

test('cancelling a child alone fails its step', async () => {
  await register('abandoned', { id: 'ask', type: 'halt', reason: 'Never answered' });
  const { id } = await api.run(steps('parent', child('abandoned')));
  await api.ok('POST', `/runs/${(await api.items(id))[0].run_id}/cancel`);
  expect((await api.settled(id)).error).toMatchObject({ code: 'child_cancelled', step: 'child' });
});

test('a child that ended just before its worker died still tells its parent', async () => {
  const { project, database: own, ledger: calls } = await projectForTest();
  const first = await startEmbedded(project);
  await first.api.ok('POST', '/workflows', steps('once', mcp('once', 'effect'), end('done')));
  await query(
    own,
    `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'away' USING ERRCODE = '57P03'; END $$`,
  );
  await query(own, 'CREATE TRIGGER away BEFORE INSERT ON inbox EXECUTE FUNCTION refuse()');
  const { id } = await first.api.launch(steps('parent', child('once', { output: 'said' }), end('$said')));
  await eventually(async () =>
    expect(await first.api.ok('GET', '/runs?workflow_id=once&status=completed')).toHaveLength(1),
  );

  await first.worker.process.stop('SIGKILL');
  await query(own, 'DROP TRIGGER away ON inbox');

  expect(await (await startEmbedded(project)).api.settled(id)).toMatchObject({ status: 'completed', output: 'done' });
  expect(calls.calls('once')).toHaveLength(1);
  await eventually(async () => expect(await query(own, "SELECT id FROM runs WHERE state <> 'ended'")).toEqual([]));
});

test('an endless cycle and a workflow that calls itself fail at their limits, while other runs go on', async () => {
  await register('itself', child('itself', { retries: 2 }));
  const spin = { id: 'spin', type: 'assign', set: { n: 1 }, next: 'spin' };
  const [cycle, recursion] = await Promise.all([
    api.launch(steps('cycle', spin)),
    api.ok('POST', '/runs', { workflow_id: 'itself' }),
  ]);

  expect((await api.run(steps('bystander', mcp('bystander', 'effect')))).status).toBe('completed');

  expect((await api.settled(cycle.id)).error).toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining('limits.activations'),
  });
  expect((await api.settled(recursion.id)).error).toMatchObject({
    code: 'limit_exceeded',
    message: expect.stringContaining('limits.child_depth'),
  });
  expect([(await runsOf('itself')).length, ledger.calls('bystander').length]).toEqual([17, 1]);
});

test("a loop's journal grows in line with its rounds", async () => {
  const loop = steps(
    'long',
    { id: 'all', type: 'loop', over: '$input.list', max: 10_000, do: [mcp('each', 'noop', { value: '$item' })] },
    end(null),
  );
  const journalBytes = async (length) => {
    const { id, status } = await api.run(loop, { list: Array.from({ length }, (_, n) => n) });
    expect(status).toBe('completed');
    return Number(
      (
        await query(
          database,
          'SELECT sum(length(events) + length(records)) AS bytes FROM journal WHERE run_id = $1',
          id,
        )
      )[0].bytes,
    );
  };
  expect((await journalBytes(2000)) / (await journalBytes(200))).toBeCloseTo(10, 0);
});
