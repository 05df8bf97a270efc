import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, chown, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { removePrivatePostgres, startPrivatePostgres } from './index.ts';
import { inspectProcess } from './processes/inspect-process.ts';
import { isRoot } from './processes/run.ts';

async function newHome(mode = 0o755, name = 'home'): Promise<string> {
  const parent = await mkdtemp(join(tmpdir(), 'belay-home-'));
  await chmod(parent, mode);
  const home = join(parent, name);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await removePrivatePostgres(home);
    await rm(parent, { recursive: true });
  });
  return home;
}

const start = (home: string) => startPrivatePostgres({ home, notify: () => {} });
const isRunning = async (pid: number) => (await inspectProcess(pid)) !== undefined;

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** Another Belay process, leading its own process group as a terminal's foreground job does. */
async function startInAnotherProcess(home: string) {
  const script = `
    import { startPrivatePostgres } from ${JSON.stringify(new URL('./index.ts', import.meta.url).href)};
    process.on('SIGINT', () => console.log('interrupted'));
    const { url, pid, release } = await startPrivatePostgres({ home: process.argv[1], notify() {} });
    console.log(JSON.stringify({ url, pid }));
    process.stdin.resume().on('end', release);`;
  const child = spawn(process.execPath, ['--conditions=@belay/source', '--input-type=module', '-e', script, home], {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const server: { url: string; pid: number } = JSON.parse((await lines.next()).value);
  return { ...server, child, exited, lines };
}

test('a new cluster is private, durable and UTF-8, however long and odd its path', async () => {
  const home = await newHome(0o755, `it's a ${'long '.repeat(30)}path`);
  const { url } = await start(home);
  const rows = await query(url, 'select name, setting from pg_settings');
  expect(Object.fromEntries(rows.map((row) => [row.name, row.setting]))).toMatchObject({
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: 'on',
    server_encoding: 'UTF8',
  });
  expect(await query(url, 'select distinct datcollate from pg_database')).toEqual([{ datcollate: 'C' }]);
  expect((await stat(join(home, 'postgres/password'))).mode & 0o777).toBe(0o600);
  await expect(query(url.replace(/:\w+@/, ':wrong@'), 'select 1')).rejects.toThrow(/password authentication failed/);
});

test('data in a home that only its owner can enter outlives a stop, and root keeps it somewhere reachable', async () => {
  const home = await newHome(0o700);
  const messages: string[] = [];
  const first = await startPrivatePostgres({ home, notify: (message) => messages.push(message) });
  await query(first.url, 'create table kept as select 1 as n');
  const [{ data_directory: data }] = await query(first.url, 'show data_directory');
  await first.release();
  expect(await isRunning(first.pid)).toBe(false);

  expect(data.startsWith('/var/lib/belay/')).toBe(isRoot());
  expect(messages.some((message) => message.includes('Keeping its data in'))).toBe(isRoot());
  expect(await query((await start(home)).url, 'table kept')).toEqual([{ n: 1 }]);
  await removePrivatePostgres(home);
  expect(existsSync(data)).toBe(false);
});

test('processes that start at once share one server, and the last to leave stops it', async () => {
  const home = await newHome();
  const [a, b, own] = await Promise.all([startInAnotherProcess(home), startInAnotherProcess(home), start(home)]);
  expect([a.url, b.url]).toEqual([own.url, own.url]);

  await own.release();
  await own.release();
  a.child.stdin.end();
  await a.exited;
  expect(await query(b.url, 'select 1 as n')).toEqual([{ n: 1 }]);
  b.child.stdin.end();
  await b.exited;
  expect(await isRunning(own.pid)).toBe(false);
});

test('the server outlives Ctrl-C and a hard kill of its starter, and the next process takes it over', async () => {
  const home = await newHome();
  const other = await startInAnotherProcess(home);
  process.kill(-Number(other.child.pid), 'SIGINT');
  expect((await other.lines.next()).value).toBe('interrupted');
  other.child.kill('SIGKILL');
  await other.exited;

  const next = await start(home);
  expect(next.pid).toBe(other.pid);
  await next.release();
  expect(await isRunning(other.pid)).toBe(false);
});

test('a killed server recovers at the same address, though its pid file now names another live process', async () => {
  const home = await newHome();
  const first = await start(home);
  await query(first.url, 'create table kept as select 1 as n');
  process.kill(first.pid, 'SIGKILL');
  await expect.poll(() => isRunning(first.pid), { timeout: 30_000 }).toBe(false);
  const pidFile = join(home, 'postgres/data/postmaster.pid');
  await writeFile(pidFile, (await readFile(pidFile, 'utf8')).replace(/^\d+/, String(process.pid)));

  expect((await start(home)).url).toBe(first.url);
  expect(await query(first.url, 'table kept')).toEqual([{ n: 1 }]);
});

test('a start clears away a half-finished initdb, and moves on from a port that has been taken', async () => {
  const home = await newHome();
  await mkdir(join(home, 'postgres/initdb-killed/data'), { recursive: true });
  await writeFile(join(home, 'postgres/initdb-killed/data/PG_VERSION'), '15\n');
  const first = await start(home);
  expect((await readdir(join(home, 'postgres'))).filter((name) => name.startsWith('initdb-'))).toEqual([]);
  await first.release();

  const squatter = createServer().listen(Number(new URL(first.url).port), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  expect(await query((await start(home)).url, 'select 1 as n')).toEqual([{ n: 1 }]);
});

test('a server that cannot start is reported with its own words', async () => {
  const starting = startPrivatePostgres({ home: await newHome(), notify: () => {}, settings: { no_such: '1' } });
  await expect(starting).rejects.toMatchObject({
    code: 'database_unavailable',
    message: expect.stringContaining('unrecognized configuration parameter "no_such"'),
  });
});

test.each([
  ['was written by a version that is not installed', { 'data/PG_VERSION': '99', password: 'x' }, /PostgreSQL 99/],
  ['has lost its password', { 'data/PG_VERSION': '15' }, /password is missing/],
  ['holds something else', { 'data/notes.txt': 'mine' }, /has files but no PG_VERSION/],
  ['was kept in a folder that is gone', { location: '/nonexistent/belay' }, /nonexistent\/belay, which is gone/],
])('a cluster that %s is refused and left as it is', async (_, files, message) => {
  const home = await newHome();
  await mkdir(join(home, 'postgres/data'), { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(home, 'postgres', name), text);
  if ('password' in files) {
    // With no installer in reach, the missing version cannot be fetched. Owning the data spares root a chown.
    if (isRoot()) await chown(join(home, 'postgres/data'), 65_534, 65_534);
    vi.stubEnv('PATH', '');
  }

  await expect(start(home)).rejects.toMatchObject({
    code: 'database_unavailable',
    message: expect.stringMatching(message),
  });
  for (const name of Object.keys(files)) expect(existsSync(join(home, 'postgres', name))).toBe(true);
});
