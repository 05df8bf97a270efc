import { mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findOrInstall } from './find-or-install.ts';
import type { Program } from './program.ts';

const program: Program = {
  title: 'Demo 2 or later',
  commands: ['demo', 'demo-init'],
  accepts: (major) => major >= 2,
  usualFolders: () => Promise.resolve([]),
  packages: { conda: 'demo=2', debian: 'demo', homebrew: 'demo' },
};
let root: string;

async function script(path: string, body: string): Promise<void> {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
}

async function installation(folder: string, ...versions: string[]): Promise<void> {
  for (const [index, version] of versions.entries()) {
    await script(`${folder}/${program.commands[index]}`, `echo "demo (Demo) ${version}"`);
  }
}

const setPath = (...folders: string[]) => vi.stubEnv('PATH', folders.map((name) => join(root, name)).join(':'));

beforeEach(async () => {
  root = await realpath(await mkdtemp(join(tmpdir(), 'belay-programs-')));
  await mkdir(join(root, 'cache/servers'), { recursive: true });
  vi.stubEnv('BELAY_CACHE', join(root, 'cache'));
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(root, { recursive: true });
});

test('folders with a lone command, mixed versions or an old version are passed over', async () => {
  await installation('lone', '2.1');
  await installation('mixed', '2.1', '3.0');
  await installation('old', '1.9', '1.9');
  await installation('full', '2.1', '2.1');
  setPath('lone', 'mixed', 'old', 'full');
  expect(await findOrInstall(program, () => {})).toBe(join(root, 'full'));
});

test('a link on PATH leads to the installation behind it', async () => {
  await installation('full', '2.1', '2.1');
  await mkdir(join(root, 'links'));
  await symlink(join(root, 'full/demo'), join(root, 'links/demo'));
  setPath('links');
  expect(await findOrInstall(program, () => {})).toBe(join(root, 'full'));
});

test('a missing program is installed once, from conda-forge alone, over an interrupted installation', async () => {
  await installation('package/bin', '2.1', '2.1');
  await installation('cache/servers/demo-2/bin', '2.0', '2.0');
  await script('tools/micromamba', `echo "$@" >> ${root}/calls; cp -R ${root}/package "$5"`);
  setPath('tools');
  const notify = vi.fn<(message: string) => void>();

  const prefix = join(root, 'cache/servers/demo-2');
  const found = await Promise.all([findOrInstall(program, notify), findOrInstall(program, notify)]);
  expect(found).toEqual([join(prefix, 'bin'), join(prefix, 'bin')]);
  expect(await readFile(join(root, 'calls'), 'utf8')).toBe(
    `create --yes --quiet --prefix ${prefix} --override-channels -c conda-forge demo=2\n`,
  );
  expect(notify).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(prefix));
});

test("the system's package manager takes over when micromamba fails", async () => {
  await installation('package', '2.1', '2.1');
  await script('tools/micromamba', 'echo "no network" >&2; exit 1');
  await script('tools/brew', `cp ${root}/package/* ${root}/tools`);
  setPath('tools');
  const messages: string[] = [];
  expect(await findOrInstall(program, (message) => messages.push(message))).toBe(join(root, 'tools'));
  expect(messages.join('\n')).toMatch(/no network[^]*brew install demo/);
});

test("two that need the system's package at once run its installer once", async () => {
  await installation('package', '2.1', '2.1');
  await script('tools/brew', `echo "$@" >> ${root}/calls; sleep 0.2; cp ${root}/package/* ${root}/tools`);
  setPath('tools');
  const found = await Promise.all([findOrInstall(program, () => {}), findOrInstall(program, () => {})]);
  expect(found).toEqual([join(root, 'tools'), join(root, 'tools')]);
  expect(await readFile(join(root, 'calls'), 'utf8')).toBe('install demo\n');
});

test('apt is never run for a program that names no Debian package, even when micromamba fails', async () => {
  await script('tools/micromamba', 'exit 1');
  await script('tools/apt-get', `echo "$@" >> ${root}/calls`);
  setPath('tools');
  const packages = { conda: 'demo=2', homebrew: 'demo' };
  await expect(findOrInstall({ ...program, packages }, () => {})).rejects.toThrow('Install it and put demo');
  await expect(readFile(join(root, 'calls'))).rejects.toThrow('ENOENT');
});

test('with no installer, the error says what to install', async () => {
  setPath('nothing');
  await expect(findOrInstall(program, () => {})).rejects.toThrow(
    'Found no Demo 2 or later. Install it and put demo and demo-init on PATH.',
  );
});
