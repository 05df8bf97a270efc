import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { BelayError, messageOf } from '@belay/workflow-model';

/** Makes the file's folder too. With `onlyNew`, a file that exists is an error. */
export async function writeUserFile(
  path: string,
  content: string | Uint8Array,
  { onlyNew = false } = {},
): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: onlyNew ? 'wx' : 'w' });
  } catch (cause) {
    throw new BelayError('bad_usage', `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}
