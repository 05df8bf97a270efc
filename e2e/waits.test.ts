import { expect, test } from 'vitest';
import { eventually, mcp, projectForTest, query, stackForFile, startCluster, steps } from './stack.ts';

const { api, ledger, withKey, database } = await stackForFile({
  settings: (stdio) => ({ mcp_servers: { older: ledgerOfRevision(stdio) } }),
});

function ledgerOfRevision({ command, args: [main, options] }) {
  return { command, args: [main, JSON.stringify({ ...JSON.parse(options), revision: '2025-11-25' })] };
}

const approval = (id, more = {}) => ({ id, type: 'approval', prompt: id, ...more });
const end = (result) => ({ id: 'end', type: 'end', result });

test('waits in branches, loop rounds and children each have an item, outlive every process, and take answers in any order', async () => {
  const { project, database: own } = await projectForTest({ redis: true });
  const before = await startCluster(project);
  await before.api.ok(
    'POST',
    '/workflows',
    steps('inner', { id: 'ask', type: 'halt', reason: 'Inner' }, end('$response')),
  );
  await before.api.ok(
    'POST',
    '/workflows',
    steps('outer', { id: 'down', type: 'workflow', workflow_id: 'inner', output: 'said' }, end('$said')),
  );
  const branches = [
    approval('direct'),
    {
      id: 'rounds',
      type: 'loop',
      over: '$input.list',
      concurrency: 2,
      do: [{ id: 'each', type: 'halt', reason: 'Round $item' }],
    },
    { id: 'child', type: 'workflow', workflow_id: 'outer' },
  ];
  const { id, status } = await before.api.run(
    steps('all', { id: 'fan', type: 'parallel', branches, output: 'all' }, end('$all')),
    { list: ['a', 'b'] },
  );
  expect(status).toBe('waiting');
  await eventually(async () =>
    expect(await query(own, "SELECT 1 FROM runs WHERE state <> 'parked' OR due_at IS NOT NULL")).toEqual([]),
  );

  await Promise.all([before.gateway, before.scheduler, before.worker].map(({ process }) => process.stop('SIGKILL')));
  const { api: after } = await startCluster(project);

  const items = await after.items(id);
  const answers = { Inner: 'from below', 'Round b': 2, direct: { approved: true }, 'Round a': 1 };
  expect(items.map(({ prompt }) => prompt).toSorted()).toEqual(Object.keys(answers).toSorted());
  const statuses = [];
  for (const [prompt, answer] of Object.entries(answers)) {
    expect(
      (
        await after.answer(
          items.find((item) => item.prompt === prompt),
          answer,
        )
      ).status,
    ).toBe(200);
    statuses.push((await after.settled(id)).status);
  }
  expect(statuses).toEqual(['waiting', 'waiting', 'waiting', 'completed']);
  expect((await after.settled(id)).output).toEqual([
    { approved: true, by: 'admin', at: expect.any(String) },
    [1, 2],
    'from below',
  ]);
});

test('of many answers at once, one wins and the others get 409', async () => {
  const { id } = await api.run(steps('race', { id: 'ask', type: 'halt', reason: 'Who is first?' }, end('$response')));
  const [item] = await api.items(id);
  const replies = await Promise.all(Array.from({ length: 10 }, (_, n) => api.answer(item, n)));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, ...Array(9).fill(409)]);
  expect((await api.settled(id)).output).toBe(replies.findIndex(({ status }) => status === 200));
});

test('an approval, its timeout and a cancel that race give one outcome, and the answer is told the truth', async () => {
  const workflow = steps(
    'three-way',
    approval('ask', { timeout: 0.6, on_timeout: 'late' }),
    mcp('act', 'effect', { label: 'act $input.n' }, { next: '__FINISHED__' }),
    mcp('late', 'effect', { label: 'late $input.n' }),
  );
  const race = async (n) => {
    const { id } = await api.launch(workflow, { n });
    const item = await eventually(async () => (await api.items(id, 'all'))[0] ?? expect.unreachable());
    // The pauses only spread the three over the window. Any order must hold.
    const after = (ms, act) => new Promise((resolve) => setTimeout(resolve, ms)).then(act);
    const cancelling = n % 2 === 1 && after(1000 - n * 30, () => api.send('POST', `/runs/${id}/cancel`));
    const [answer] = await Promise.all([after(300 + n * 20, () => api.answer(item, { approved: true })), cancelling]);
    const run = await eventually(async () =>
      (await api.settled(id)).ended_at ? api.settled(id) : expect.unreachable(),
    );
    const [{ status }] = await api.items(id, 'all');
    const calls = ['act', 'late'].flatMap((step) => ledger.calls(`${step} ${n}`).map(() => step));

    expect(answer.status).toBe(status === 'completed' ? 200 : 409);
    const followsFrom = { completed: ['act'], expired: ['late'], cancelled: [] }[status];
    expect(run.status === 'cancelled' ? [[], followsFrom] : [followsFrom]).toContainEqual(calls);
    if (status === 'cancelled') expect(run.status).toBe('cancelled');
  };
  await Promise.all(Array.from({ length: 30 }, (_, n) => race(n)));
});

test('only a key whose name or role is among the approvers may answer, and the item keeps who did and when', async () => {
  const workflow = steps(
    'guarded',
    approval('ask', { approvers: ['finance', '$input.owner'], output: 'verdict' }),
    end('$verdict.by'),
  );
  const keys = { eve: {}, dana: { roles: ['finance'] }, olaf: {} };
  const [eve, dana, olaf] = await Promise.all(
    Object.entries(keys).map(([name, more]) => withKey(['approve'], { name, ...more })),
  );
  for (const [name, allowed] of Object.entries({ dana, olaf })) {
    const { id } = await api.run(workflow, { owner: 'olaf' });
    const [item] = await api.items(id);
    for (const refused of [eve, api]) expect((await refused.answer(item, { approved: true })).status).toBe(403);
    expect((await allowed.answer(item, { approved: true })).status).toBe(200);
    expect(await api.ok('GET', `/work-items/${item.id}`)).toMatchObject({
      completed_by: name,
      completed_at: expect.any(String),
    });
    expect((await api.settled(id)).output).toBe(name);
  }
});

test('a sleeping run holds no worker, and wakes by itself', async () => {
  const { id } = await api.launch(steps('nap', { id: 'nap', type: 'sleep', duration: 2 }, mcp('woken', 'effect')));
  await eventually(async () =>
    expect(await query(database, 'SELECT state, status FROM runs WHERE id = $1', id)).toEqual([
      { state: 'parked', status: 'running' },
    ]),
  );
  const {
    status,
    steps: [nap],
  } = await api.settled(id);
  expect([status, ledger.calls('woken').length]).toEqual(['completed', 1]);
  expect(Date.parse(nap.ended_at) - Date.parse(nap.started_at)).toBeGreaterThanOrEqual(2000);
});

test.each(['ledger', 'older'])(
  "a server's own question is a work item, answered with the run scope (%s)",
  async (server) => {
    const { id, status } = await api.run(
      steps('asked', mcp('ask', 'ask', { label: server }, { server, output: 'reply' }), end('$reply.answer')),
    );
    const [item] = await api.items(id);
    expect([status, item]).toMatchObject(['waiting', { kind: 'input', prompt: 'What is your name?' }]);

    const runner = await withKey(['read', 'run']);
    expect(await runner.answer(item, { name: 7 })).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('output.name must be string') },
    });
    expect((await runner.answer(item, { name: 'Ada' })).status).toBe(200);

    expect(JSON.stringify((await api.settled(id)).output)).toContain('Ada');
    expect(ledger.calls(server)).toHaveLength(1);
  },
);
