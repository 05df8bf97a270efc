import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * A package's build, as `turbo run --dry=json` describes it.
 * @typedef {{ directory: string, hash: string, outputs: string[] | null }} Task
 */

/**
 * Neither tsc nor turbo's cache deletes the output of a source that is gone. So outputs are emptied before a build,
 * unless they are just what the last build left for these same inputs.
 * @param {string} root
 * @param {Task} task
 */
export function clearStaleOutputs(root, task) {
  const record = recordOf(root, task);
  if (existsSync(record) && readFileSync(record, 'utf8') === describe(root, task)) return;
  for (const path of [record, ...outputFolders(root, task)]) rmSync(path, { recursive: true, force: true });
}

/**
 * @param {string} root
 * @param {Task} task
 */
export function recordOutputs(root, task) {
  const record = recordOf(root, task);
  mkdirSync(dirname(record), { recursive: true });
  writeFileSync(record, describe(root, task));
}

/** @type {(root: string, task: Task) => string} */
const recordOf = (root, task) => join(root, task.directory, '.turbo', 'outputs.txt');

/** @type {(root: string, task: Task) => string[]} */
const outputFolders = (root, task) =>
  (task.outputs ?? []).map((glob) => join(root, task.directory, glob.replace(/\/\*\*$/, '')));

/** @type {(root: string, task: Task) => string} */
const describe = (root, task) => {
  const files = outputFolders(root, task)
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }));
  return [task.hash, ...files.toSorted()].join('\n');
};
