import { createLedger } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, mcp, projectForTest, stackForFile, startCluster, steps } from './stack.ts';

const remote = createLedger();
afterAll(() => remote.dispose());
const served = await remote.serve({ revision: '2025-06-18' });
const perRun = (server) => ({ ...server, connection: 'per_run' });
const { api, ledger } = await stackForFile({
  settings: (server) => ({
    mcp_servers: { ledger: perRun(server), session: perRun({ url: served.url }), shared: server },
    worker: { max_runs: 1, max_connected_runs: 2 },
  }),
});

const pause = { id: 'pause', type: 'halt', reason: 'Go on?' };
const paused = (name, options = {}, tool = 'read') =>
  steps(
    name,
    mcp('first', 'effect', { label: `${name} first` }, options),
    pause,
    mcp('second', tool, { label: `${name} second` }, { retries: 2, ...options }),
  );
const pids = (name) => ['first', 'second'].flatMap((step) => ledger.calls(`${name} ${step}`).map(({ pid }) => pid));
const gone = (pid) => eventually(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'));
const lost = (why) => ({ status: 'failed', error: { code: 'connection_lost', message: expect.stringMatching(why) } });

async function goOn(run, through = api) {
  await through.answer((await through.items(run.id))[0], 'yes');
  return through.settled(run.id);
}

test('waiting runs keep a process each, leave their places to others, and end it when they end', async () => {
  const [kept, cancelled] = [await api.run(paused('kept')), await api.run(paused('cancelled'))];
  const third = await api.launch(paused('third'));
  expect((await api.run(steps('other', mcp('a', 'read', {}, { server: 'shared' })))).status).toBe('completed');
  await api.ok('GET', '/mcp/servers/ledger/tools');
  expect(pids('third')).toEqual([]);

  expect((await goOn(kept)).status).toBe('completed');
  await api.ok('POST', `/runs/${cancelled.id}/cancel`);
  expect((await goOn(await api.settled(third.id))).status).toBe('completed');
  const [own] = pids('kept');
  expect(pids('kept')).toEqual([own, own]);
  const all = new Set(['kept', 'cancelled', 'third'].flatMap(pids));
  expect(all.size).toBe(3);
  await Promise.all([...all].map(gone));
});

test('after its process dies, even a repeatable call fails, and so does a retry that reuses earlier calls', async () => {
  const run = await api.run(paused('killed'));
  const [pid] = pids('killed');
  process.kill(pid, 'SIGKILL');
  await gone(pid);
  expect(await goOn(run)).toMatchObject(lost(/SIGKILL/));
  const retry = await api.ok('POST', `/runs/${run.id}/retry`, {});
  expect(await api.settled(retry.id)).toMatchObject(lost(/is a retry/));
  expect(pids('killed')).toEqual([pid]);

  const afresh = await api.ok('POST', `/runs/${run.id}/retry`, { from_step: 'first' });
  expect((await goOn(await api.settled(afresh.id))).status).toBe('completed');
  const [, again, second] = pids('killed');
  expect(second).toBe(again);
});

test('a repeatable call that kills its server is not repeated on a new one', async () => {
  const run = await api.run(steps('crash', mcp('boom', 'crash', {}, { repeatable: true })));
  expect(run).toMatchObject(lost(/exited/));
  expect([run.error.outcome, ledger.calls('boom').length]).toEqual(['unknown', 1]);
});

test('an expired session is not replaced', async () => {
  const run = await api.run(paused('expired', { server: 'session' }));
  await served.expireSessions();
  expect(await goOn(run)).toMatchObject(lost(/session has expired/));
  expect(remote.calls().map(({ label }) => label)).toEqual(['expired first']);
});

test('a child run has a connection of its own', async () => {
  await api.ok('POST', '/workflows', steps('inner', mcp('inner', 'read')));
  const child = { id: 'child', type: 'workflow', workflow_id: 'inner' };
  const run = await api.run(steps('outer', mcp('before', 'read'), child, mcp('after', 'read')));
  const [before, inner, after] = ['before', 'inner', 'after'].map((label) => ledger.calls(label)[0].pid);
  expect([run.status, after]).toEqual(['completed', before]);
  expect(inner).not.toBe(before);
});

test('a run whose worker is drained or killed does not go on against fresh state', async () => {
  const cluster = await projectForTest({
    redis: true,
    settings: (server) => ({ mcp_servers: { ledger: perRun(server) } }),
  });
  const started = await startCluster(cluster.project);
  let { worker } = started;
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const run = await started.api.run(paused(signal));
    await worker.process.stop(signal);
    await gone(cluster.ledger.calls(`${signal} first`)[0].pid);
    worker = await cluster.project.serve('worker');
    expect(await goOn(run, started.api)).toMatchObject(lost(/worker that held it/));
    expect(cluster.ledger.calls(`${signal} second`)).toEqual([]);
  }
});
