import {
  ADMIN_KEY,
  baseBackup,
  createDatabase,
  createLedger,
  dumpBackup,
  Project,
  startPostgres,
} from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, eventually, mcp, projectForTest, query, startEmbedded, steps } from './stack.ts';

const pause = { id: 'pause', type: 'halt', reason: 'Go on?' };
const paying = (name, more = {}) =>
  steps(name, pause, mcp('look', 'read', { label: `${name} look` }), mcp('pay', 'effect', { label: name }, more));

async function goOn(api, id) {
  await api.answer((await api.items(id))[0], 'Yes');
  return api.settled(id);
}

async function heldItem(api, id) {
  const held = { kind: 'unknown_outcome', prompt: expect.stringContaining('gone back in time') };
  return eventually(async () => {
    const items = await api.items(id);
    expect(items).toMatchObject([held]);
    return items[0];
  });
}

const completes = (api, id) => eventually(async () => expect((await api.settled(id)).status).toBe('completed'));

test('after a restore no call is made twice, and the operator releases runs singly or all at once', async () => {
  const { project, ledger, database } = await projectForTest({
    settings: (server) => ({ mcp_servers: { far: { ...server, pool: 'eu' } } }),
  });
  const first = await startEmbedded(project);
  let { api } = first;
  await api.ok('POST', '/workflows', steps('child', mcp('pay', 'effect', { label: 'child' })));
  const names = ['made', 'single', 'rest'];
  const [made, single, rest] = await Promise.all(names.map((name) => api.run(paying(name))));
  const dropped = await api.run(paying('dropped'));
  const parent = await api.run(steps('parent', pause, { id: 'sub', type: 'workflow', workflow_id: 'child' }));
  const failed = await api.run(steps('failed', mcp('pay', 'effect', { label: 'failed', fail: 1 })));
  const pooled = await api.launch(steps('pooled', mcp('pay', 'effect', { label: 'pooled' }, { server: 'far' })));
  await eventually(async () => expect(await query(database, 'SELECT FROM pool_calls')).toHaveLength(1));
  const restore = await dumpBackup(database.url);
  expect((await goOn(api, made.id)).status).toBe('completed');
  expect(await api.ok('GET', '/quarantine')).toEqual({ since: null, reason: null, count: 0, runs: [] });
  await first.worker.process.stop('SIGKILL');

  const copy = await createDatabase();
  onTestFinished(() => copy.drop());
  await restore(copy.url);
  const second = project.spawn(['up', '--pool', 'eu'], { DATABASE_URL: copy.url });
  api = apiAt((await second.printed(/is ready at (\S+)\n/))[1]);
  const belay = (...words) => project.run(['quarantine', ...words], { BELAY_URL: api.url });
  expect(second.stderr).toContain('The data is in another database');
  expect(await api.send('GET', '/readyz')).toMatchObject({
    status: 200,
    body: { status: 'degraded', alerts: ['quarantine'] },
  });

  await api.ok('POST', `/runs/${dropped.id}/cancel`);
  // The original is not in quarantine, and a command that names it must not reach the copy's server.
  expect((await project.run(['quarantine', 'status'])).stdout).toBe('There is no quarantine.\n');
  for (const { id } of [made, single, rest, parent]) await goOn(api, id);
  const retried = await api.ok('POST', `/runs/${failed.id}/retry`, {});
  const tick = { ...steps('tick', mcp('pay', 'effect', { label: 'tick' })), triggers: [{ cron: '* * * * * *' }] };
  await api.ok('POST', '/workflows', tick);
  const triggered = await eventually(async () => (await api.ok('GET', '/runs?workflow_id=tick'))[0].id);
  const held = [made.id, single.id, rest.id, parent.id, pooled.id, retried.id, triggered];
  const [item] = await Promise.all(held.map((id) => heldItem(api, id)));
  await api.ok('DELETE', '/workflows/tick');
  const effects = () => ledger.calls().flatMap(({ tool, label }) => (tool === 'effect' ? [label] : []));
  expect(effects()).toEqual(['failed', 'made']);
  expect((await api.settled(rest.id)).warning).toContain('in quarantine');
  expect((await api.run(steps('new', mcp('look', 'echo')))).status).toBe('completed');

  await api.answer(item, { resolution: 'result', result: {} });
  await completes(api, made.id);
  expect((await belay('release', single.id)).stdout).toContain('Released 1 run,');
  await completes(api, single.id);
  expect((await belay('status')).stdout).toMatch(new RegExp(`in 6 runs[^]*${rest.id}.*unknown_outcome`));
  expect(effects()).toEqual(['failed', 'made', 'single']);

  expect((await belay('release', '--all')).stdout).toContain('Released 6 runs,');
  for (const id of held) await completes(api, id);
  expect(effects().slice(3).map(String).toSorted()).toEqual(['child', 'failed', 'pooled', 'rest', 'tick']);
  await eventually(async () => expect((await api.ok('GET', '/readyz')).status).toBe('ok'));

  const again = await api.ok('POST', `/runs/${dropped.id}/retry`, {});
  await api.settled(again.id);
  await goOn(api, again.id);
  await heldItem(api, again.id);

  expect((await api.send('POST', '/quarantine/release', { run_ids: [made.id] })).status).toBe(404);
  expect((await api.send('POST', '/quarantine/release', {})).status).toBe(422);
  const { key } = await api.ok('POST', '/keys', { name: 'tenant', scopes: ['admin'], namespace: 'sales' });
  const clerk = await api.ok('POST', '/keys', { name: 'clerk', scopes: ['read', 'run', 'approve', 'write'] });
  for (const caller of [apiAt(api.url, key), apiAt(api.url, clerk.key)]) {
    expect((await caller.send('POST', '/quarantine')).status).toBe(403);
    expect((await caller.send('POST', '/quarantine/release', { all: true })).status).toBe(403);
  }
});

/** A run waits in a backup of the whole cluster, and has made its call since. The original is then gone. */
async function loseCommits(settings = {}) {
  const [postgres, ledger] = [await startPostgres({ fsync: 'off' }), createLedger()];
  const env = { DATABASE_URL: postgres.url, BELAY_ADMIN_KEY: ADMIN_KEY };
  const project = await Project.create({ mcp_servers: { ledger: ledger.stdio }, ...settings }, env);
  onTestFinished(() => Promise.all([project.dispose(), ledger.dispose(), postgres.stop()]));
  const { api, worker } = await startEmbedded(project);
  const { id } = await api.run(paying('pay'));
  const backup = await baseBackup(postgres.url);
  expect((await goOn(api, id)).status).toBe('completed');
  await postgres.stop();
  return { project, ledger, api, worker, id, backup };
}

test('a failover to a replica that was behind is noticed by the processes that are running', async () => {
  const { ledger, api, id, backup } = await loseCommits();
  onTestFinished(await backup.start({ asStandby: true }));
  expect((await api.send('GET', '/quarantine')).status).toBe(503);
  await backup.promote();
  expect((await eventually(() => api.ok('GET', '/quarantine'))).reason).toContain('new timeline');
  await eventually(() => goOn(api, id));
  await heldItem(api, id);
  expect(ledger.calls('pay')).toHaveLength(1);
});

test('a failover that is declared lossless starts no quarantine, and a command starts one that Belay cannot see', async () => {
  const { project, ledger, worker, id, backup } = await loseCommits({ database: { lossless_failover: true } });
  await worker.process.stop('SIGKILL');
  onTestFinished(await backup.start({ asStandby: true }));
  await backup.promote();
  expect((await project.run(['quarantine', 'status'])).stdout).toBe('There is no quarantine.\n');
  expect((await project.run(['quarantine', 'start'])).stdout).toContain(id);
  const { api } = await startEmbedded(project);
  await goOn(api, id);
  await heldItem(api, id);
  expect(ledger.calls('pay')).toHaveLength(1);
});
