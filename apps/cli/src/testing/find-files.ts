import { stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Settings } from '@belay/settings';
import { BelayError, isTestFileName, isWorkflowFileName } from '@belay/workflow-model';
import { filesUnder, isFolder } from '../files/files-under.ts';

/** Finding none is an error, so that a wrong path cannot pass. */
export async function findTestFiles(paths: readonly string[], settings: Settings): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const files = (await isFolder(path))
      ? (await Array.fromAsync(filesUnder(path, settings))).filter(isTestFileName)
      : [await testFileFor(path)];
    if (files.length === 0) {
      const place = path === '.' ? 'this folder' : path;
      throw new BelayError('bad_usage', `There is no *.test.yaml file under ${place}. See belay test --help.`);
    }
    for (const file of files) found.set(resolve(file), file);
  }
  return [...found.values()];
}

/** A workflow's file stands for the test file beside it. */
async function testFileFor(path: string): Promise<string> {
  if (!isWorkflowFileName(path)) return path;
  const beside = path.replace(/\.\w+$/, '.test.yaml');
  return (await stat(beside).catch(() => null)) ? beside : path;
}

/**
 * Looks for the workflow relative to the test file, then to the project's folder, which is what `--from-run` writes
 * paths from.
 */
export async function findWorkflow(written: string, testFile: string, { projectDir }: Settings): Promise<string> {
  const places = [dirname(testFile), projectDir].map((folder) => resolve(folder, written.replaceAll('\\', '/')));
  for (const place of places) if (await stat(place).catch(() => null)) return place;
  return places[0] ?? written;
}
