import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

/**
 * Node 22.18 and 23.6 were the first of their lines to run TypeScript, and 23 has ended.
 * @param {string} version
 */
export function isNewEnough(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 18);
}

export function cacheFolder() {
  const { BELAY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(BELAY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay'));
}

/** The path of a Node that can run Belay: this one, else a cached Node 24, which is fetched on first use. */
export async function modernNode() {
  if (isNewEnough(process.versions.node)) return process.execPath;
  const folder = join(cacheFolder(), 'node-24');
  const node = join(folder, 'bin', 'node');
  if (!existsSync(node)) {
    const { installNode } = await import('./install-node.mjs');
    await installNode(folder);
  }
  return node;
}

/**
 * This process's environment, in which `node` means the given one.
 * @param {string} node
 * @returns {NodeJS.ProcessEnv}
 */
export function environmentFor(node) {
  return { ...process.env, PATH: [dirname(node), process.env.PATH].filter(Boolean).join(delimiter) };
}
