import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * The workspace's own version of pnpm, fetched by npx. Its path is remembered, since npx takes seconds to find it again.
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 */
export function locatePnpm(root, env) {
  /** @type {{ packageManager: string }} */
  const { packageManager: spec } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const record = join(root, '.turbo', `${spec}.txt`);
  const remembered = existsSync(record) ? readFileSync(record, 'utf8') : '';
  if (existsSync(remembered)) return { spec, path: remembered };

  const args = ['--yes', '--loglevel=error', `--package=${spec}`, '--call', 'command -v pnpm'];
  const npx = spawnSync('npx', args, { cwd: root, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
  if (npx.status !== 0) {
    console.error(`npx could not get ${spec}. Check that npm is installed and reaches its registry, then try again.`);
    process.exit(1);
  }
  const path = npx.stdout.trim();
  mkdirSync(dirname(record), { recursive: true });
  writeFileSync(record, path);
  return { spec, path };
}
