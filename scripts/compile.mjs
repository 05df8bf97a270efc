import { spawnSync } from 'node:child_process';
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
  /** @type {{ tasks: import('./stale-outputs.mjs').Task[] }} */
  const plan = JSON.parse(dryRun.stdout);
  for (const task of plan.tasks) clearStaleOutputs(root, task);
  const built = await step(tool('turbo'), ['run', 'build', '--continue=dependencies-successful']);
  if (built) for (const task of plan.tasks) recordOutputs(root, task);
  return built;
}
