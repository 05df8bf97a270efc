import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clearStaleOutputs, recordOutputs } from './stale-outputs.mjs';
import { env, root, step, tool } from './workspace.mjs';

/** Builds what has changed, and says whether that worked. */
export async function compile() {
  const dryRun = spawnSync(tool('turbo'), ['run', 'build', '--dry=json'], {
    cwd: root,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (dryRun.status !== 0) {
    console.error(dryRun.error?.message ?? dryRun.stderr);
    return false;
  }
  /** @type {{ tasks: (import('./stale-outputs.mjs').Task & { cache: { status: string } })[] }} */
  const plan = JSON.parse(dryRun.stdout);
  for (const task of plan.tasks) clearStaleOutputs(root, task);
  const changed = plan.tasks.filter(({ cache }) => cache.status !== 'HIT').length;
  if (changed > 0) console.error(`Building ${changed} of Belay's ${plan.tasks.length} packages…`);
  const built = await runTurbo();
  if (built) for (const task of plan.tasks) recordOutputs(root, task);
  return built;
}

/** What turbo prints is shown only if the build fails. */
async function runTurbo() {
  const logFile = join(root, '.turbo', `build-${process.pid}.log`);
  mkdirSync(dirname(logFile), { recursive: true });
  const log = openSync(logFile, 'w');
  const built = await step(tool('turbo'), ['run', 'build', '--continue=dependencies-successful'], ['ignore', log, log]);
  closeSync(log);
  if (!built) console.error(readFileSync(logFile, 'utf8'));
  rmSync(logFile);
  return built;
}
