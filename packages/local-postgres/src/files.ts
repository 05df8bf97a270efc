import { readFile, rename, writeFile } from 'node:fs/promises';
import { errorCode } from '@belay/workflow-model';

export async function readIfPresent(file: string): Promise<string | undefined> {
  try {
    return (await readFile(file, 'utf8')).trim();
  } catch (error) {
    // A file under /proc answers ESRCH when its process ends during the read.
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ESRCH') return undefined;
    throw error;
  }
}

/** Writes a file that only its owner can read. The write is atomic, so a crash leaves the whole file or none. */
export async function writePrivate(file: string, line: string): Promise<void> {
  await writeFile(`${file}.new`, `${line}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}
