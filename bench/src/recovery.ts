import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_KEY, createLedger, Project, startPostgres, startRedis } from '@belay/testkit';
import { HttpApi } from './http-api.ts';
import { figure } from './measure.ts';

const RUNS = 50;
const WORKFLOW = {
  name: 'Held',
  nodes: [{ id: 'held', type: 'mcp_call', mcp_server: 'tools', tool: 'read', params: { hold: 'gate', value: 1 } }],
};

/** How long runs stand still after their worker is killed, with the default lease. */
export async function recovery(): Promise<void> {
  const [postgres, redis, ledger] = [await startPostgres(), await startRedis(), createLedger()];
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, BELAY_ADMIN_KEY: ADMIN_KEY };
  const project = await Project.create({ mcp_servers: { tools: ledger.stdio } }, env);
  try {
    const [gateway, doomed] = await Promise.all([
      project.serve('gateway'),
      project.serve('worker'),
      project.serve('scheduler'),
    ]);
    const api = new HttpApi(gateway.url);
    const runs = await Promise.all(
      Array.from({ length: RUNS }, () => api.send('POST', '/runs', { workflow: WORKFLOW })),
    );
    for (let waited = 0; ledger.calls().length < RUNS && waited < 300; waited++) await sleep(100);
    await project.serve('worker');
    await doomed.process.stop('SIGKILL');
    const began = performance.now();
    ledger.release('gate');
    const ended = await Promise.all(runs.map(({ id }) => api.send('GET', `/runs/${id}?wait=60`)));
    if (ended.some(({ status }) => status !== 'completed') || ledger.calls().length !== 2 * RUNS)
      throw new Error('A run did not recover.');
    console.log(`\nkill -9 of a worker with ${RUNS} calls in flight`);
    console.log(`  another worker had finished every run after ${figure((performance.now() - began) / 1000, 1)} s`);
    await api.close();
  } finally {
    await project.dispose();
    await Promise.all([ledger.dispose(), redis.stop(), postgres.stop()]);
  }
}
