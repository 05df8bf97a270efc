import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentFor, modernNode } from '../bin/launcher/modern-node.mjs';
import { endLike, supervise } from '../bin/launcher/supervise.mjs';
import { locatePnpm } from './locate-pnpm.mjs';

export const root = fileURLToPath(new URL('..', import.meta.url));
const node = await modernNode();

const base = environmentFor(node);
const pnpm = locatePnpm(root, base);

export const env = {
  ...base,
  // turbo looks for pnpm on PATH.
  PATH: [dirname(pnpm.path), base.PATH].join(delimiter),
  TURBO_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  SCARF_ANALYTICS: 'false',
};

/**
 * Runs one step of a script and says whether it passed. An interrupted step ends the whole script.
 * @param {string} command
 * @param {readonly string[]} args
 * @param {import('node:child_process').StdioOptions} stdio
 */
export async function step(command, args, stdio = 'inherit') {
  const { code, interruption } = await supervise(command, args, { cwd: root, env, stdio });
  if (interruption !== undefined) endLike({ code: null, signal: interruption });
  return code === 0;
}

/**
 * Runs a script's last program, and ends as it does.
 * @param {readonly string[]} args Arguments to Node.
 */
export async function handOver(args) {
  endLike(await supervise(node, args, { cwd: root, env }));
}

/**
 * The path of a workspace tool, which no other version on PATH can stand in for.
 * @param {string} name
 */
export function tool(name) {
  return join(root, 'node_modules', '.bin', name);
}

export async function install({ updateLockfile = false } = {}) {
  const lockfile = updateLockfile ? '--no-frozen-lockfile' : '--frozen-lockfile';
  if (await step(pnpm.path, ['install', lockfile, '--loglevel=warn'])) return;
  console.error(`Could not install the dependencies. After changing a package.json, run: npx -y ${pnpm.spec} install`);
  process.exit(1);
}
