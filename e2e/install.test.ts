import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, chown, cp, readdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { findOrInstall } from '@belay/local-postgres';
import { ADMIN_KEY, BELAY_BIN, tempDir } from '@belay/testkit';
import { isWorkflowFileName } from '@belay/workflow-model';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const ROOT = dirname(dirname(BELAY_BIN));
const MINUTES = 60_000;
const exec = promisify(execFile);
/** Root can also be an ordinary user. Anyone else is one already. */
const ORDINARY = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
const OWN_NODE = dirname(process.execPath);
const NODE_20 = await findOrInstall(
  {
    title: 'Node 20',
    commands: ['node'],
    accepts: (major) => major === 20,
    usualFolders: async () => ['/opt/homebrew/opt/node@20/bin'],
    packages: { conda: 'nodejs=20', homebrew: 'node@20' },
    account: ORDINARY,
  },
  console.error,
);

/** Nothing of the npm or the Belay that runs these tests reaches the one being installed. */
function environment(node, more = {}) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local)|BELAY_(?!CACHE)|DATABASE_URL|REDIS_URL)/.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    PATH: [node, process.env.PATH].join(delimiter),
    SCARF_ANALYTICS: 'false',
    ...more,
  };
}

async function install(spec, node) {
  const folder = await tempDir();
  await chmod(folder, 0o755);
  await writeFile(join(folder, 'package.json'), '{"type": "module"}');
  await exec('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', spec], {
    cwd: folder,
    env: environment(node),
  });
  return folder;
}

/** In a new folder: `belay init`, its workflow on a private Postgres, and then a server with the console and the examples. */
async function doTheMainJob(installed, node, account?) {
  const cwd = await tempDir();
  if (account) await chown(cwd, account.uid, account.gid);
  const ownHome = account && { HOME: cwd, BELAY_CACHE: join(cwd, 'cache'), XDG_CACHE_HOME: undefined, TMPDIR: cwd };
  const options = {
    cwd,
    env: environment(node, { BELAY_PORT: '0', BELAY_ADMIN_KEY: ADMIN_KEY, ...ownHome }),
    ...account,
  };
  const belay = join(installed, 'node_modules/.bin/belay');
  await exec(belay, ['init'], options);
  const { stdout } = await exec(belay, ['run', 'workflows/hello.yaml', '--json'], options);
  const run = JSON.parse(stdout);
  expect(run.status).toBe('completed');
  expect(await readFile(join(cwd, 'workspace/hello.txt'), 'utf8')).toBe('Hello, world!');
  const { mcpServers } = JSON.parse((await exec(belay, ['mcp', '--print-config'], options)).stdout);
  expect(mcpServers.belay.command).toBe(await realpath(join(node, 'node')));

  const server = spawn(belay, ['up'], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  const url = await new Promise<string>((resolve, reject) => {
    for (const input of [server.stdout, server.stderr])
      createInterface({ input }).on('line', (line) => /is ready at /.test(line) && resolve(line.split(' ').at(-1)));
    void exited.then(([code]) => reject(new Error(`belay up ended with ${code}`)));
  });
  const get = async (path) =>
    (await fetch(`${url}${path}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } })).text();
  expect(JSON.parse(await get(`/runs/${run.id}`)).status).toBe('completed');
  const [script] = /\/console\/assets\/[^"]+\.js/.exec(await get('/console'));
  expect(await get(script)).toContain('import');
  expect(await get('/workflows/examples')).toContain('hello_world.json');
  expect(await get('/docs')).toContain('swagger-ui');
}

describe('installed from the tarball', { timeout: 3 * MINUTES }, () => {
  let installed;
  beforeAll(async () => {
    const folder = await tempDir();
    // Other tests are running the build, so it is packed as it is.
    await exec('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], {
      cwd: ROOT,
      env: environment(OWN_NODE),
    });
    installed = await install(join(folder, (await readdir(folder))[0]), OWN_NODE);
  }, 5 * MINUTES);

  test('it does its main job', () => doTheMainJob(installed, OWN_NODE));

  test('it runs a module in a process of its own', async () => {
    const cwd = await tempDir();
    const flow = { name: 'Code', steps: [{ id: 'a', type: 'call', service: 'Code', method: 'one' }] };
    await writeFile(join(cwd, 'belay.yaml'), 'services: { Code: { module: ./code.mjs } }');
    await writeFile(join(cwd, 'code.mjs'), 'export const one = () => 1;');
    await writeFile(join(cwd, 'flow.json'), JSON.stringify(flow));
    const belay = join(installed, 'node_modules/.bin/belay');
    const { stdout } = await exec(belay, ['run', 'flow.json', '--json'], { cwd, env: environment(OWN_NODE) });
    expect(JSON.parse(stdout).status).toBe('completed');
  });

  test('it does its main job on Node 20, for an ordinary user', () => doTheMainJob(installed, NODE_20, ORDINARY));

  test('a program gets the client, the model and the schemas, with their types', async () => {
    const folder = join(installed, 'node_modules/belay/examples/workflows');
    const names = (await readdir(folder)).filter(isWorkflowFileName);
    const examples = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
    const program = `
      import { createClient, type Run } from 'belay/client';
      import { type Compilation, compileWorkflow } from 'belay/workflow-model';
      import { loadGuides } from 'belay/workflow-model/node';
      const { errors }: Compilation = compileWorkflow('nodes: 1');
      const guides = await loadGuides('node_modules/belay/examples/workflows');
      const get: (id: string) => Promise<Run> = createClient({ url: 'http://127.0.0.1:1', apiKey: 'k' }).runs.get;
      type IsAny<T> = 0 extends 1 & T ? true : false;
      const untyped: IsAny<Run['status'] | Compilation['errors'] | typeof guides> = false;
      const formats = new Set(${JSON.stringify(examples)}.map((source) => compileWorkflow(source).plan?.format));
      console.log(errors.length > 0, guides.length, typeof get, untyped, [...formats].sort().join());`;
    await writeFile(join(installed, 'program.ts'), program);
    const flags = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
    await exec(join(ROOT, 'node_modules/.bin/tsc'), [...flags, 'program.ts'], { cwd: installed });
    const { stdout } = await exec(join(NODE_20, 'node'), ['program.js'], { cwd: installed });
    expect(stdout).toBe('true 1 function false graph,guide,steps\n');
    expect(await readdir(join(installed, 'node_modules/belay/schemas'))).toContain('graph.json');
  });
});

test('installed from git on Node 20, it builds itself and does its main job', { timeout: 8 * MINUTES }, async () => {
  const cwd = await tempDir();
  const isSource = (path) => !['node_modules', '.git', '.turbo', '.belay', 'dist', 'compiled'].includes(basename(path));
  await cp(ROOT, cwd, { recursive: true, filter: isSource });
  const git = (...args) => exec('git', ['-c', 'user.name=Belay', '-c', 'user.email=test@localhost', ...args], { cwd });
  await git('init', '--quiet');
  await git('add', '--all');
  await git('commit', '--quiet', '--no-gpg-sign', '--message', 'The working tree');
  await doTheMainJob(await install(`git+file://${cwd}`, NODE_20), NODE_20);
});
