import { setTimeout as sleep } from 'node:timers/promises';
import { createLedger, startRedis, startTcpProxy } from '@belay/testkit';
import { HttpApi } from './http-api.ts';
import { figure } from './measure.ts';
import { openRig } from './rig.ts';

const RUNS = 50;
/** Longer than a lease, and than any client's first tries to reconnect. */
const OUTAGE_MS = 15_000;
const TARGET_SECONDS = 10;

/** A safe call that is held until its gate opens, and then one that must not be repeated. */
function workflow(server: string, label: string) {
  const call = { type: 'mcp_call', mcp_server: server };
  return {
    name: 'Held',
    nodes: [
      { id: 'held', ...call, tool: 'read', params: { label: `${label} held`, hold: label } },
      { id: 'after', ...call, tool: 'effect', params: { label } },
    ],
    edges: [{ source: 'held', target: 'after' }],
  };
}

/** How long runs stand still after each kind of fault, with default settings and no process restarted. */
export async function recovery(): Promise<void> {
  const [redis, ledger] = [await startRedis(), createLedger()];
  const { url } = await ledger.serve();
  const settings = { mcp_servers: { tools: { url }, far: { url, pool: 'far' } } };
  const { project, postgres, close } = await openRig(settings, { redis });
  const links = { Postgres: await startTcpProxy(postgres.url), Redis: await startTcpProxy(redis.url) };
  const env = { DATABASE_URL: links.Postgres.url, REDIS_URL: links.Redis.url };
  const startWorker = async (pool: string) => {
    const started = project.spawn(['worker', '--pool', pool], env);
    await started.printed(/is ready/);
    return started;
  };
  try {
    const [gateway, worker, poolWorker] = await Promise.all([
      project.serve('gateway', env),
      startWorker('default'),
      startWorker('far'),
      project.serve('scheduler', env),
    ]);
    const api = new HttpApi(gateway.url);
    const launch = (server: string, label: string) =>
      Promise.all(Array.from({ length: RUNS }, () => api.send('POST', '/runs', { workflow: workflow(server, label) })));
    const hold = async (server: string, label: string) => {
      const runs = await launch(server, label);
      for (let waited = 0; ledger.calls(`${label} held`).length < RUNS; waited++) {
        if (waited === 300) throw new Error('The calls did not start.');
        await sleep(100);
      }
      return runs;
    };
    // A request that meets a silent connection gets 503, and a client would send it again.
    const settled = (id: string) => {
      const read = () => api.send('GET', `/runs/${id}?wait=60`);
      return read().catch(read).catch(read);
    };
    const time = async (what: string, label: string, runs: readonly { readonly id: string }[]) => {
      const began = performance.now();
      ledger.release(label);
      const ended = await Promise.all(runs.map(({ id }) => settled(id)));
      const seconds = (performance.now() - began) / 1000;
      if (ended.some(({ status }) => status !== 'completed') || ledger.calls(label).length !== RUNS)
        throw new Error(`A run did not recover from: ${what}.`);
      const miss = seconds > TARGET_SECONDS ? `, which misses the target of ${TARGET_SECONDS} s` : '';
      if (miss) process.exitCode = 1;
      console.log(`  ${what.padEnd(48)}${figure(seconds, 1).padStart(5)} s${miss}`);
    };
    console.log(`\nRecovery: until all of ${RUNS} runs have completed`);

    for (const [doomed, server, pool, what] of [
      [worker, 'tools', 'default', 'kill -9 of a worker in the middle of calls'],
      [poolWorker, 'far', 'far', "the same of a pool's worker"],
    ] as const) {
      const runs = await hold(server, pool);
      await startWorker(pool);
      await doomed.stop('SIGKILL');
      await time(what, pool, runs);
    }

    const cut = await hold('tools', 'postgres');
    // The results arrive while they cannot be recorded.
    await Promise.all([postgres.restart(OUTAGE_MS), sleep(1000).then(() => ledger.release('postgres'))]);
    await time(`Postgres is back, ${OUTAGE_MS / 1000} s after a crash`, 'postgres', cut);

    await redis.stop();
    const [unwoken] = await Promise.all([launch('far', 'redis'), sleep(OUTAGE_MS)]);
    await redis.restart();
    await time(`Redis is back, empty, ${OUTAGE_MS / 1000} s after a crash`, 'redis', unwoken);

    const silenced = await hold('tools', 'silent postgres');
    links.Postgres.silence();
    await time('every connection to Postgres has gone silent', 'silent postgres', silenced);

    // The connections that the last outage broke are open again by then.
    await sleep(2000);
    links.Redis.silence();
    await time('the same of Redis', 'silent redis', await launch('far', 'silent redis'));
    await api.close();
  } finally {
    await close();
    for (const link of Object.values(links)) link.close();
    await ledger.dispose();
  }
}
