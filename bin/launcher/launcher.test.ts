import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { isNewEnough } from './modern-node.mjs';

/** Stands where the built command would. It reports its start, each signal and each line of input. */
const COMMAND = `
  const { createInterface } = require('node:readline');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => console.log(signal));
  createInterface(process.stdin).on('line', (line) => eval(line));
  setInterval(() => {}, 1000);
  console.log(JSON.stringify({ pid: process.pid, args: process.argv.slice(2), path: process.env.PATH }));`;
const AS_NODE_20 = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '20.0.0' })`;
/** What an installer leaves behind: a Node that says it is 24, and is the one running these tests. */
const NODE_24 = `#!/bin/sh\n[ "$1" = --version ] && echo v24.0.0 || exec "${process.execPath}" "$@"\n`;

let root: string;

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'belay-launcher-'));
  await cp(new URL('..', import.meta.url), join(root, 'bin'), { recursive: true });
  for (const folder of ['apps/cli/dist', 'tools', 'cache']) await mkdir(join(root, folder), { recursive: true });
  await writeFile(join(root, 'apps/cli/dist/main.js'), COMMAND);
  await writeFile(join(root, 'node-24'), NODE_24, { mode: 0o755 });
  await installer('micromamba', `mkdir -p "$5/bin"; cp "${root}/node-24" "$5/bin/node"; echo installed`);
});

afterEach(() => rm(root, { recursive: true }));

function installer(name: string, body: string) {
  const script = `#!/bin/sh\nPATH=/usr/bin:/bin\n[ "$1" = --version ] && exit 0\n${body}\n`;
  return writeFile(join(root, 'tools', name), script, { mode: 0o755 });
}

/** In a process group of its own, as a terminal's foreground job is. */
function launch({ old = true, args = [] as string[] } = {}) {
  const flags = old ? ['--import', AS_NODE_20] : [];
  const launcher = spawn(process.execPath, [...flags, join(root, 'bin/belay.mjs'), ...args], {
    detached: true,
    env: { PATH: join(root, 'tools'), BELAY_CACHE: join(root, 'cache') },
  });
  onTestFinished(() => void launcher.kill('SIGKILL'));
  const lines = createInterface(launcher.stdout)[Symbol.asyncIterator]();
  const next = async (): Promise<string> => (await lines.next()).value;
  return {
    pid: Number(launcher.pid),
    next,
    started: async () => JSON.parse(await next()),
    type: (line: string) => launcher.stdin.write(`${line}\n`),
    errors: text(launcher.stderr),
    ended: once(launcher, 'exit'),
  };
}

async function runToEnd() {
  const run = launch();
  await run.started();
  run.type('process.exit(0)');
  expect(await run.ended).toEqual([0, null]);
  return run.errors;
}

test.each([
  ['20.20.2', false],
  ['22.17.1', false],
  ['22.18.0', true],
  ['23.0.0', false],
  ['24.0.0', true],
])('Node %s is new enough: %s', (version, expected) => {
  expect(isNewEnough(version)).toBe(expected);
});

test('on a new Node the command runs in the same process', async () => {
  const run = launch({ old: false, args: ['up'] });
  expect(await run.started()).toMatchObject({ pid: run.pid, args: ['up'] });
  expect(await readdir(join(root, 'cache'))).toEqual(['compiled']);
});

test.each([
  ['agent', 16, false],
  ['agent', 16, true],
  ['worker', 32, false],
])('%s has its young heap limited to %i MB, with the same input (old Node: %s)', async (command, size, old) => {
  const run = launch({ old, args: ['--config', 'a b.yaml', command] });
  expect(await run.started()).toMatchObject({ args: ['--config', 'a b.yaml', command], ...(!old && { pid: run.pid }) });
  run.type('console.log(process.execArgv.join()); process.exit(0)');
  expect(await run.next()).toBe(`--max-semi-space-size=${size}`);
  expect(await run.errors).not.toContain('Warning');
});

test.each(['run agent', '--config worker up'])('belay %s keeps the heap that Node gives it', async (line) => {
  const run = launch({ old: false, args: line.split(' ') });
  await run.started();
  run.type('console.log(JSON.stringify(process.execArgv)); process.exit(0)');
  expect(await run.next()).toBe('[]');
});

test('an unbuilt checkout says how to build it', async () => {
  await rm(join(root, 'apps'), { recursive: true });
  const run = launch();
  expect(await run.ended).toEqual([2, null]);
  expect(await run.errors).toContain('npm run build');
});

test('on an old Node the command gets Node 24 first on PATH, its arguments, its input and its exit code', async () => {
  const run = launch({ args: ['run', 'a b', '--json'] });
  expect(await run.started()).toMatchObject({
    args: ['run', 'a b', '--json'],
    path: `${root}/cache/node-24/bin:${root}/tools`,
  });
  run.type('process.exit(3)');
  expect(await run.ended).toEqual([3, null]);
});

test('only the first start mentions Node 24', async () => {
  expect(await runToEnd()).toContain('Getting Node 24');
  expect(await runToEnd()).toBe('');
});

test('first starts at the same time all work, and leave one installation', async () => {
  await Promise.all([runToEnd(), runToEnd(), runToEnd()]);
  expect(await readdir(join(root, 'cache'))).toEqual(['compiled', 'node-24', expect.stringMatching(/^node-24-/)]);
});

test('an installation that was deleted from under its link is replaced', async () => {
  await symlink('gone', join(root, 'cache/node-24'));
  expect(await runToEnd()).toContain('Getting Node 24');
});

test('npx takes over when micromamba fails', async () => {
  await installer('micromamba', 'exit 1');
  await installer('npx', `mkdir -p "$(dirname "$5")"; cp "${root}/node-24" "$5"`);
  expect(await runToEnd()).toContain('Getting Node 24');
});

test('when no installer works, it says what to do and leaves nothing behind', async () => {
  await installer('micromamba', 'exit 1');
  const run = launch();
  expect(await run.ended).toEqual([2, null]);
  expect(await run.errors).toContain('Install Node 24 yourself');
  expect(await readdir(join(root, 'cache'))).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM'] as const)('%s sent to the launcher alone reaches the command once', async (signal) => {
  const run = launch();
  await run.started();
  process.kill(run.pid, signal);
  expect(await run.next()).toBe(signal);
  process.kill(run.pid, 'SIGHUP');
  expect(await run.next()).toBe('SIGHUP');
});

test("a terminal's Ctrl-C reaches the command once, and a later signal to the launcher is still passed on", async () => {
  const run = launch();
  await run.started();
  // Answered by way of the witness, so the launcher is known to be ready.
  process.kill(run.pid, 'SIGHUP');
  expect(await run.next()).toBe('SIGHUP');

  process.kill(-run.pid, 'SIGINT');
  expect(await run.next()).toBe('SIGINT');
  // Signals are passed on in order, so a second SIGINT would come before this one.
  process.kill(run.pid, 'SIGTERM');
  expect(await run.next()).toBe('SIGTERM');
});

test('a command killed by a signal takes the launcher with it, by the same signal', async () => {
  const run = launch();
  process.kill((await run.started()).pid, 'SIGKILL');
  expect(await run.ended).toEqual([null, 'SIGKILL']);
});

test('a launcher killed outright takes the command with it', async () => {
  const run = launch();
  await run.started();
  process.kill(run.pid, 'SIGHUP');
  await run.next();
  process.kill(run.pid, 'SIGKILL');
  // Output ends only when the command, which holds it too, has.
  expect(await run.next()).toBeUndefined();
});
