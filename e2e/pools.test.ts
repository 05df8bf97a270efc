import { startRedis } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { chain, eventually, node, openProject, startCluster } from './stack.ts';

const redis = await startRedis();
const { project, ledger, dispose } = await openProject({
  env: { REDIS_URL: redis.url },
  settings: (server) => ({
    mcp_servers: {
      far: { ...server, pool: 'eu', max_concurrent: 3, tools: { upsert: { max_concurrent: 1 } } },
      slow: { ...server, tools: { effect: { rate_limit: '2/hour' } } },
    },
  }),
});
afterAll(() => dispose().then(() => redis.stop()));
const { api, worker } = await startCluster(project);

const far = (id, tool, params = {}) => ({ ...node(id, tool, params), mcp_server: 'far' });
const together = (...nodes) => ({ name: 'Together', nodes });
const stepsOf = async (id) => (await api.ok('GET', `/runs/${id}`)).steps;
let europeans = [];

async function startEuropean() {
  const started = project.spawn(['worker', '--pool', 'eu']);
  await started.printed(/is ready/);
  europeans.push(started);
  return started;
}

/** The most calls with this label that the tool server had open at once. */
function peak(label) {
  let open = 0;
  const entries = ledger.entries().filter((entry) => entry.label === label);
  return Math.max(...entries.map(({ event }) => (open += event === 'started' ? 1 : -1)));
}

test('a call says that its pool has no worker, can be withdrawn, and is made once one starts, even without its job', async () => {
  const [kept, dropped] = [
    await api.launch(chain(far('kept', 'effect'))),
    await api.launch(chain(far('dropped', 'effect'))),
  ];
  await eventually(async () => expect((await stepsOf(kept.id))[0].warning).toContain('belay worker --pool eu'));
  await api.ok('POST', `/runs/${dropped.id}/cancel`);
  expect(await api.settled(dropped.id)).toMatchObject({ status: 'cancelled', steps: [{ error: null }] });
  await redis.flush();
  await Promise.all([startEuropean(), startEuropean()]);
  const run = await api.settled(kept.id);
  expect([run.status, run.steps[0].warning]).toEqual(['completed', undefined]);
  expect([ledger.calls('kept'), ledger.calls('dropped')]).toMatchObject([[{ key: `${kept.id}/kept` }], []]);
  expect(await api.ok('GET', '/mcp/servers/far/tools')).toContainEqual(expect.objectContaining({ name: 'effect' }));
});

test('max_concurrent holds across two workers, for the server and for a tool', async () => {
  const many = (label, tool) =>
    Array.from({ length: 8 }, (_, n) => far(`n${n}`, tool, { label, hold: label, delay_ms: 20 }));
  for (const [label, tool, most] of [
    ['wide', 'effect', 3],
    ['narrow', 'upsert', 1],
  ]) {
    const runs = await Promise.all([1, 2].map(() => api.launch(together(...many(label, tool)))));
    await eventually(() => expect(ledger.calls(label)).toHaveLength(most));
    ledger.release(label);
    for (const { id } of runs) expect((await api.settled(id)).status).toBe('completed');
    expect([ledger.calls(label).length, peak(label)]).toEqual([16, most]);
  }
});

test("a rate limit holds a tool's calls back, and not the server's other tools", async () => {
  const slow = (id, tool) => ({ ...node(id, tool, { label: `rated ${tool}` }), mcp_server: 'slow' });
  const { id } = await api.launch(together(slow('a', 'effect'), slow('b', 'effect'), slow('c', 'effect')));
  await eventually(async () =>
    expect((await stepsOf(id)).filter(({ status }) => status === 'completed')).toHaveLength(2),
  );
  expect((await api.run(chain(slow('d', 'read')))).status).toBe('completed');
  await api.ok('POST', `/runs/${id}/cancel`);
  expect([(await api.settled(id)).status, ledger.calls('rated effect').length]).toEqual(['cancelled', 2]);
});

test("a pooled server's question is a work item", async () => {
  const { id } = await api.run(chain(far('q', 'ask')));
  await api.answer((await api.items(id))[0], { name: 'Ada' });
  expect(JSON.stringify((await api.settled(id)).output)).toContain('Ada');
});

test("the death of the run's own worker does not touch a pooled call", async () => {
  const { id } = await api.launch(chain(far('apart', 'effect', { hold: 'apart' })));
  await eventually(() => expect(ledger.calls('apart')).toHaveLength(1));
  await worker.process.stop('SIGKILL');
  ledger.release('apart');
  await project.serve('worker');
  expect([(await api.settled(id)).status, await api.items(id, 'all'), ledger.calls('apart').length]).toEqual([
    'completed',
    [],
    1,
  ]);
});

test("when a pool's workers die, their slots come back and only a safe call is made again", async () => {
  const held = (label, tool) => api.launch(chain(far(label, tool, { hold: 'dying' })));
  const [unsafe, safe] = [await held('unsafe', 'effect'), await held('safe', 'read'), await held('third', 'effect')];
  await eventually(() => expect(['unsafe', 'safe', 'third'].flatMap((label) => ledger.calls(label))).toHaveLength(3));
  await Promise.all(europeans.map((started) => started.stop('SIGKILL')));
  europeans = [];
  ledger.release('dying');
  await startEuropean();
  expect((await api.settled(safe.id)).status).toBe('completed');
  expect((await api.settled(unsafe.id)).status).toBe('waiting');
  expect([ledger.calls('unsafe').length, ledger.calls('safe').length]).toEqual([1, 2]);
});

test("SIGTERM lets a pool's worker finish its calls", async () => {
  const { id } = await api.launch(chain(far('drained', 'effect', { hold: 'drained' })));
  await eventually(() => expect(ledger.calls('drained')).toHaveLength(1));
  const [last] = europeans;
  last.signal('SIGTERM');
  await last.printed(/Draining/);
  ledger.release('drained');
  expect([(await last.finished).code, (await api.settled(id)).status]).toEqual([0, 'completed']);
});
