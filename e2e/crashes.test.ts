import { startPostgres, startRedis } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { chain, eventually, node, projectForTest, startCluster, startEmbedded } from './stack.ts';

/** One finished call, one held in flight, and one still to come. Labels start with the name. */
function interruptible(name, tool) {
  return chain(
    node('before', 'effect', { label: `${name} before` }),
    node('held', tool, { label: `${name} held`, hold: 'gate', value: 'from the tool' }),
    node('after', 'effect', { label: `${name} after`, value: '${held.value}' }),
  );
}

const counts = (ledger, name) => ['before', 'held', 'after'].map((step) => ledger.calls(`${name} ${step}`).length);

test.each([
  ['embedded', startEmbedded, { env: { DATABASE_URL: undefined } }],
  ['cluster', startCluster, { redis: true }],
])('after kill -9 in the middle of calls, only what is safe is repeated (%s)', async (topology, start, options) => {
  const { project, ledger } = await projectForTest(options);
  const first = await start(project);
  let { api } = first;
  const safe = await api.launch(interruptible('safe', 'read'));
  const resolutions = ['retry', 'fail', 'result'];
  const unsafe = await Promise.all(resolutions.map((name) => api.launch(interruptible(name, 'effect'))));
  await eventually(() => expect(ledger.calls().filter(({ label }) => label?.endsWith('held'))).toHaveLength(4));

  await first.worker.process.stop('SIGKILL');
  if (topology === 'embedded') ({ api } = await startEmbedded(project));
  else await project.serve('worker');
  const waiting = await Promise.all(unsafe.map(({ id }) => api.settled(id)));
  ledger.release('gate');

  expect(await api.settled(safe.id)).toMatchObject({
    status: 'completed',
    steps: [{ attempts: 1 }, { attempts: 2 }, { attempts: 1 }],
  });
  expect(counts(ledger, 'safe')).toEqual([1, 2, 1]);
  expect(ledger.calls('safe held').map(({ key }) => key)).toEqual([`${safe.id}/held`, `${safe.id}/held`]);

  for (const [index, resolution] of resolutions.entries()) {
    expect(waiting[index]).toMatchObject({
      status: 'waiting',
      steps: [{ status: 'completed' }, { status: 'waiting' }],
    });
    expect(counts(ledger, resolution)).toEqual([1, 1, 0]);
    const [item] = await api.items(unsafe[index].id);
    expect(item).toMatchObject({
      kind: 'unknown_outcome',
      step: 'held',
      data: { tool: 'effect', arguments: { hold: 'gate' } },
    });
    expect((await api.answer(item, { resolution, result: { value: 'from a person' } })).status).toBe(200);
  }
  const [retried, failed, supplied] = await Promise.all(unsafe.map(({ id }) => api.settled(id)));
  expect(retried.output.after.value).toBe('from the tool');
  expect(failed).toMatchObject({
    status: 'failed',
    error: { code: 'unknown_outcome', step: 'held', outcome: 'unknown' },
  });
  expect(supplied.output.after.value).toBe('from a person');
  expect(resolutions.map((name) => counts(ledger, name))).toEqual([
    [1, 2, 1],
    [1, 1, 0],
    [1, 1, 1],
  ]);
});

test('a worker paused past its lease cannot go on with the run, and its late result answers the work item', async () => {
  const { project, ledger } = await projectForTest({ redis: true });
  const { api, worker: paused } = await startCluster(project);
  const { id } = await api.launch(interruptible('paused', 'effect'));
  await eventually(() => expect(ledger.calls('paused held')).toHaveLength(1));

  paused.process.signal('SIGSTOP');
  await project.serve('worker');
  expect((await api.settled(id)).status).toBe('waiting');
  ledger.release('gate');
  await eventually(() => expect(ledger.entries().at(-1)).toMatchObject({ event: 'finished', label: 'paused held' }));
  paused.process.signal('SIGCONT');

  await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
  expect((await api.settled(id)).steps.map(({ output }) => output.value)).toEqual([
    null,
    'from the tool',
    'from the tool',
  ]);
  expect(counts(ledger, 'paused')).toEqual([1, 1, 1]);
  expect(await api.items(id, 'all')).toMatchObject([
    { kind: 'unknown_outcome', status: 'completed', completed_by: null },
  ]);
});

test('emptying Redis, or losing it for a while, loses no run', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const { project, ledger } = await projectForTest({ env: { REDIS_URL: redis.url } });
  const { api, worker } = await startCluster(project);
  await worker.process.stop();
  const launch = (label) => api.launch(chain(node('only', 'effect', { label })));

  const queued = await Promise.all(Array.from({ length: 20 }, (_, n) => launch(`queued ${n}`)));
  await redis.flush();
  await project.serve('worker');
  for (const { id } of queued) expect((await api.settled(id)).status).toBe('completed');

  await redis.stop();
  const meanwhile = await launch('while Redis was down');
  expect((await api.send('GET', '/readyz')).body).toEqual({
    status: 'failing',
    checks: { database: 'ok', queue: 'failing' },
  });
  await redis.restart();
  expect((await api.settled(meanwhile.id)).status).toBe('completed');
  expect(new Set(ledger.calls().map(({ label }) => label)).size).toBe(21);
  expect(ledger.calls()).toHaveLength(21);
});

test('a crash of Postgres in the middle of a call repeats nothing, and no process needs a restart', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const { project, ledger } = await projectForTest({ env: { DATABASE_URL: postgres.url } });
  const { api } = await startEmbedded(project);
  const { id } = await api.launch(interruptible('outage', 'effect'));
  await eventually(() => expect(ledger.calls('outage held')).toHaveLength(1));

  const restarted = postgres.restart();
  ledger.release('gate');
  await restarted;

  await eventually(async () => expect((await api.settled(id)).status).toBe('completed'));
  expect(counts(ledger, 'outage')).toEqual([1, 1, 1]);
  expect((await api.run(chain(node('next', 'effect')))).status).toBe('completed');
});

test('SIGTERM lets calls in flight finish, so a deploy leaves no unknown outcome', async () => {
  const { project, ledger } = await projectForTest({ redis: true });
  const { api, worker } = await startCluster(project);
  const { id } = await api.launch(interruptible('deploy', 'effect'));
  await eventually(() => expect(ledger.calls('deploy held')).toHaveLength(1));

  worker.process.signal('SIGTERM');
  await worker.process.printed(/Draining/);
  ledger.release('gate');
  expect((await worker.process.finished).code).toBe(0);
  expect(counts(ledger, 'deploy')).toEqual([1, 1, 0]);
  await project.serve('worker');

  expect((await api.settled(id)).status).toBe('completed');
  expect(await api.items(id, 'all')).toEqual([]);
  expect(counts(ledger, 'deploy')).toEqual([1, 1, 1]);
});
