import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentFor, modernNode } from '../bin/launcher/modern-node.mjs';
import { endLike, supervise } from '../bin/launcher/supervise.mjs';

export const root = fileURLToPath(new URL('..', import.meta.url));
const node = await modernNode();

/** @type {{ packageManager: string }} */
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
/** Arguments to npx. It also puts that pnpm on PATH, where turbo looks for it. */
export const PNPM = ['--yes', '--prefer-offline', manifest.packageManager];

export const env = {
  ...environmentFor(node),
  TURBO_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  SCARF_ANALYTICS: 'false',
};

/**
 * Runs one step of a script and says whether it passed. An interrupted step ends the whole script.
 * @param {string} command
 * @param {readonly string[]} args
 */
export async function step(command, args) {
  const { code, interruption } = await supervise(command, args, { cwd: root, env });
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

export async function install() {
  if (await step('npx', [...PNPM, 'install', '--frozen-lockfile', '--loglevel=warn'])) return;
  console.error(
    `Could not install the dependencies. After changing a package.json, run: npx ${PNPM.join(' ')} install`,
  );
  process.exit(1);
}
