import { once } from 'node:events';
import { symlink } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { freePort, Project, sharedRedisUrl, startTcpProxy } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, chain, node, projectForTest } from './stack.ts';

function expectOneMessage({ code, stderr }, exitCode, pattern) {
  expect(stderr.match(new RegExp(pattern, 'g'))).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at |node:internal/m);
  expect(code).toBe(exitCode);
}

async function bareProject(settings: object | null = null) {
  const project = await Project.create(settings);
  onTestFinished(() => project.dispose());
  return project;
}

test.each(['run', 'validate'])('%s shows where a bad file goes wrong', async (command) => {
  const project = await bareProject();
  await project.write(
    'bad.yaml',
    'name: Bad\nnodes:\n  - { id: a, type: mcp_call, mcp_server: s, tool: t }\nedges:\n  - { source: a, target: b }\n',
  );
  const result = await project.run([command, 'bad.yaml']);
  expectOneMessage(result, 2, /bad\.yaml:5:26: error: /);
  expect(result.stderr).toContain('5 |   - { source: a, target: b }');
});

test.each([
  [['validate', 'missing.yaml'], /Cannot read missing\.yaml: there is no such file/],
  [['validate', '.'], /Cannot read \.: it is a folder/],
  [['run', 'ok.json', '--input', '{"a": '], /Cannot read --input/],
  [['run', 'ok.json', '--input', '[1]'], /input must be a mapping/],
  [['run', 'ok.json', '--detach'], /--detach needs a running server/],
  [['run', 'ok.json', '--input', 'in.json'], /write --input @in\.json/],
  [['run', 'ok.json', '--input', 'name=Ada'], /--input '\{"name": "Ada"\}'/],
  [['run', 'ok.json', '--input', '@/dev/null'], /given as --input, is empty/],
  [['worker'], /belay worker needs DATABASE_URL/],
  [['runn'], /unknown command 'runn'/],
])('belay %j is refused as bad usage', async (args, pattern) => {
  const project = await bareProject();
  await project.write('ok.json', chain(node('a', 'effect')));
  expectOneMessage(await project.run(args), 2, pattern);
});

test('bad settings name the key, its place and the likely fix', async () => {
  const project = await bareProject({ mcp_server: {} });
  const result = await project.run(['up']);
  expectOneMessage(result, 2, /belay\.yaml:2:3/);
  expect(result.stderr).toContain('Did you mean "mcp_servers"?');
});

test('validate --json reports a missing file as JSON', async () => {
  const { code, stdout } = await (await bareProject()).run(['validate', 'missing.yaml', '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    2,
    { valid: false, errors: [{ code: 'unreadable_file', file: 'missing.yaml' }] },
  ]);
});

test('a workspace that holds anything trusted is refused, also by way of a link', async () => {
  const project = await bareProject({
    workspace: 'link',
    workflows: ['data/flows', 'link.namespaces/eu', 'safe'],
    import: ['data/mcp.json'],
    services: { Prices: { module: 'data/prices.js' } },
    mcp_servers: { own: { command: 'node', args: ['data/server.js', 'data/notes.db'] } },
  });
  await project.write('data/mcp.json', { mcpServers: {} });
  await symlink('data', join(project.dir, 'link'));
  const exposed = async () => {
    const result = await project.run(['up'], { BELAY_HOME: 'data/home' });
    expectOneMessage(result, 2, /holds files that Belay trusts/);
    return [...result.stderr.matchAll(/^ {2}.*\/(.+)$/gm)].map(([, name]) => name);
  };
  expect(await exposed()).toEqual(['home', 'flows', 'eu', 'mcp.json', 'prices.js', 'server.js']);
  await project.write('belay.yaml', { workspace: '.' });
  expect(await exposed()).toEqual(['belay.yaml', 'home']);
});

test('a taken port is named, before anything is started', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const { port } = squatter.address() as { port: number };
  const result = await (await bareProject()).run(['up'], { BELAY_PORT: String(port) });
  expectOneMessage(result, 2, `Port ${port} on 127.0.0.1 is already in use`);
});

test('a command names an unreachable database, and not its password', async () => {
  const port = await freePort();
  const result = await (await bareProject()).run(['runs', 'list'], {
    DATABASE_URL: `postgres://belay:hunter2-hunter2@127.0.0.1:${port}/belay`,
  });
  expect(result.stderr).toMatch(
    new RegExp(`belay: Cannot use the database at 127.0.0.1:${port}/belay: .*ECONNREFUSED`),
  );
  expect([result.code, result.stderr.includes('hunter2')]).toEqual([2, false]);
});

test('a server waits for Postgres and then for Redis, says so, and starts once they are there', async () => {
  const { project, database } = await projectForTest();
  const away = { postgres: true, redis: true };
  const postgres = await startTcpProxy(database.url, () => away.postgres);
  const redis = await startTcpProxy(sharedRedisUrl(), () => away.redis);
  for (const proxy of [postgres, redis]) onTestFinished(() => proxy.close());
  const up = project.spawn(['up'], { DATABASE_URL: postgres.url, REDIS_URL: redis.url });
  await up.printed(/Cannot use the database at .*Belay is waiting/);
  away.postgres = false;
  await up.printed(/Cannot use Redis at .*Belay is waiting/);
  away.redis = false;
  const [, url] = await up.printed(/is ready at (\S+)/);
  expect(await apiAt(url).run(chain(node('a', 'effect')))).toMatchObject({ status: 'completed' });
});

test('a server that is waiting for its database stops when it is told to', async () => {
  const worker = (await bareProject()).spawn(['worker'], {
    DATABASE_URL: `postgres://belay@127.0.0.1:${await freePort()}/belay`,
  });
  await worker.printed(/ECONNREFUSED.*Belay is waiting/);
  expect(await worker.stop()).toMatchObject({ code: 130 });
});

test('wrong credentials end a server at once', async () => {
  const { project, database } = await projectForTest();
  const withWrong = (url) => Object.assign(new URL(url), { username: 'nobody', password: 'hunter2-hunter2' }).href;
  const [postgres, redis] = await Promise.all([
    project.run(['scheduler'], { DATABASE_URL: withWrong(database.url) }),
    project.run(['scheduler'], { REDIS_URL: withWrong(sharedRedisUrl()) }),
  ]);
  expectOneMessage(postgres, 2, 'password authentication failed for user "nobody". Check the user');
  expectOneMessage(redis, 2, 'Cannot use Redis at .*WRONGPASS');
  expect(postgres.stderr + redis.stderr).not.toContain('hunter2');
});

test('an unreachable server is named', async () => {
  const project = await bareProject();
  await project.write('ok.json', chain(node('a', 'effect')));
  const url = `http://127.0.0.1:${await freePort()}`;
  expectOneMessage(
    await project.run(['run', 'ok.json'], { BELAY_URL: url, BELAY_API_KEY: 'any-key-at-all' }),
    2,
    `Cannot reach Belay at ${url}`,
  );
});

test('a missing server command fails the run, naming the server and the command', async () => {
  const { project } = await projectForTest({ settings: { mcp_servers: { ledger: { command: 'no-such-command' } } } });
  await project.write('ok.json', chain(node('a', 'effect')));
  expectOneMessage(await project.run(['run', 'ok.json']), 1, /ledger.*no-such-command/);
});
