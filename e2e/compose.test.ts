import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadSettings } from '@belay/settings';
import { startRedis } from '@belay/testkit';
import pg from 'pg';
import { afterAll, expect, test } from 'vitest';
import { composeServices, SECRETS, startService } from './compose-cluster.ts';
import { chain, eventually, node, openProject, query } from './stack.ts';

const APPS = ['gateway', 'agent', 'scheduler', 'worker'];
const services = await composeServices(SECRETS);
const redis = await startRedis();
const { project, ledger, database, dispose } = await openProject({
  env: { REDIS_URL: redis.url },
  settings: (server) => ({ mcp_servers: { limited: { ...server, max_concurrent: 2 } } }),
});
afterAll(() => dispose().then(() => redis.stop()));

const recorder = await project.write(
  'record-modules.cjs',
  `const { appendFileSync } = require('node:fs');
  require('node:module').registerHooks({
    load: (url, context, next) => (appendFileSync('modules', url + '\\n'), next(url, context)),
  });`,
);
const apps = await Promise.all(
  APPS.map((name) => startService(project, services[name], { NODE_OPTIONS: `--require ${recorder}` })),
);
const [gateway, agent, , worker] = apps;
const { api } = gateway;

/** The exit code of the service's own health check. */
function healthCheck(name, { url }) {
  const [, , ...args] = services[name].healthcheck.test.map((word) => word.replaceAll('$$', '$'));
  const child = execFile(process.execPath, args, { env: { BELAY_PORT: new URL(url).port } });
  return once(child, 'exit').then(([code]) => code);
}

/** For each app, the checks that fail. The status code must agree with them. */
async function failing() {
  const answers = await Promise.all(apps.map((app) => app.readiness()));
  return answers.map(({ code, status, ...checks }) => {
    const names = Object.keys(checks).filter((name) => checks[name] !== 'ok');
    expect([code, status]).toEqual(names.length > 0 ? [503, 'failing'] : [200, 'ok']);
    return names.join(' ');
  });
}

async function recovers() {
  await eventually(async () => expect(await failing()).toEqual(['', '', '', '']));
  expect((await api.run(chain(node('after', 'read')))).status).toBe('completed');
}

/** Changes the database from outside it, and ends its sessions so that the change reaches them. */
async function alterDatabase(change) {
  const name = new URL(database.url).pathname.slice(1);
  const server = { url: new URL('postgres', database.url).href };
  await query(server, `ALTER DATABASE ${name} ${change}`);
  await query(server, 'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1', name);
}

test.each(Object.keys(SECRETS))('Compose refuses the file without %s', async (name) => {
  await expect(composeServices({ ...SECRETS, [name]: '' })).rejects.toThrow(`${name} is missing a value`);
});

test('every service has a health check and a user other than root, and only loopback ports', () => {
  expect(Object.keys(services).toSorted()).toEqual([...APPS, 'postgres', 'redis'].toSorted());
  for (const name of Object.keys(services)) {
    const { user, healthcheck, ports = [] } = services[name];
    expect(user).toMatch(/^(node|postgres|redis)$/);
    expect(healthcheck.test[0]).toBe('CMD');
    expect(ports.filter(({ host_ip }) => host_ip !== '127.0.0.1')).toEqual([]);
  }
});

test('workers can be scaled, and are given longer to stop than they drain for', () => {
  const { ports, container_name, stop_grace_period } = services.worker;
  expect([ports, container_name]).toEqual([undefined, undefined]);
  const { drainMs } = loadSettings({}, project.dir).worker;
  expect(Number(/^(\d+)s$/.exec(stop_grace_period)[1]) * 1000).toBeGreaterThanOrEqual(drainMs + 10_000);
});

test("the file's commands make a cluster that passes the file's health checks", async () => {
  await recovers();
  for (const [index, name] of APPS.entries())
    await eventually(async () => expect(await healthCheck(name, apps[index])).toBe(0));
  for (const app of apps) expect(await app.metrics()).toMatchObject({ 'ready{check="queue"}': 1 });
  expect((await agent.api.ok('GET', '/.well-known/agent-card.json')).skills).not.toEqual([]);
});

test('unless tracing is configured, no process loads its SDK and no tool is sent a trace', async () => {
  const headers = { traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01` };
  await api.ok('POST', '/runs?wait=30', { workflow: chain(node('untraced', 'read')) }, headers);
  expect(ledger.calls('untraced').map(({ traceparent }) => traceparent)).toEqual([undefined]);
  const modules = await readFile(join(project.dir, 'modules'), 'utf8');
  expect(modules).toContain('/prom-client/');
  // prom-client imports `api`, which holds only interfaces that do nothing.
  expect(modules.match(/\/@opentelemetry\/(?!api\/)[^/]+/g)).toBeNull();
});

test("no app loads the MCP SDK's server before a client asks for it", async () => {
  const modules = await readFile(join(project.dir, 'modules'), 'utf8');
  expect(modules).toContain('/fastify/');
  expect(modules.match(/\/@modelcontextprotocol\/server\/.*/g)).toBeNull();
});

test('no app is ready while Redis is away, yet each stays alive and recovers', async () => {
  await redis.stop();
  await eventually(async () => expect(await failing()).toEqual(['queue', 'queue', 'queue sweeps', 'queue']));
  expect(await healthCheck('worker', worker)).toBe(1);
  for (const app of apps) expect((await app.api.send('GET', '/healthz')).status).toBe(200);
  await redis.restart();
  await recovers();
});

test.each([
  ['refuses connections', 'ALLOW_CONNECTIONS false', 'ALLOW_CONNECTIONS true', false],
  ['only reads', 'SET default_transaction_read_only = on', 'RESET default_transaction_read_only', true],
])('no app is ready while Postgres %s', async (_, fault, repair, isReadable) => {
  await alterDatabase(fault);
  await eventually(async () =>
    expect(await failing()).toEqual(['database', 'database', 'database sweeps', 'database leases pools']),
  );
  const metrics = await gateway.metrics();
  expect([metrics['ready{check="database"}'], 'queue_depth' in metrics]).toEqual([0, isReadable]);
  await alterDatabase(repair);
  await recovers();
});

test('a worker and a scheduler are not ready while their own statements hang, and say why in their logs', async () => {
  const locker = new pg.Client(database.url);
  await locker.connect();
  await locker.query('BEGIN; LOCK TABLE runs IN EXCLUSIVE MODE');
  await eventually(async () => expect((await failing()).slice(2)).toEqual(['sweeps', 'leases']));
  await locker.end();
  await recovers();
  const told = worker.logs().filter(({ check }) => check === 'leases');
  expect(told.map(({ reason }) => reason).join()).toMatch(
    /did not answer within 2 seconds|Leases have not been renewed/,
  );
  expect(told.at(-1).msg).toBe('A readiness check passes again');
  for (const app of apps) expect(app.process.stderr).not.toContain(new URL(database.url).password);
});

test('a worker that is told to stop is not ready, finishes its call, and leaves the rest to another', async () => {
  const { id } = await api.launch(chain(node('held', 'effect', { hold: 'stop' }), node('rest', 'effect')));
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));
  const stopped = worker.process.stop();
  await eventually(async () => expect(await worker.readiness()).toMatchObject({ code: 503, status: 'stopping' }));
  ledger.release('stop');
  expect((await stopped).code).toBe(0);
  await startService(project, services.worker);
  expect((await api.settled(id)).status).toBe('completed');
  expect([ledger.calls('held').length, ledger.calls('rest').length]).toEqual([1, 1]);
});
