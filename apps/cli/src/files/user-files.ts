import { createReadStream } from 'node:fs';
import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { BelayError, type Diagnostic, errorCode, messageOf } from '@belay/workflow-model';

const REASONS = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
]);

/**
 * Stops reading once the limit is passed, which is enough for the parser to refuse the file as too large. `-` is
 * standard input.
 */
export async function readUserFile(file: string, limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limitBytes) break;
    }
  } catch (error) {
    throw cannotRead(file, error);
  }
  return Buffer.concat(chunks);
}

export function cannotRead(path: string, cause: unknown): BelayError {
  const reason = REASONS.get(errorCode(cause) ?? '') ?? messageOf(cause);
  return new BelayError('unreadable_file', `Cannot read ${path}: ${reason}.`, { cause });
}

/** For a command that reports such a file among its findings, and goes on to the others. */
export function unreadableFile(file: string, message: string): Diagnostic {
  return { code: 'unreadable_file', message, file, line: 1, column: 1, path: '', hint: null };
}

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

/** Replaces a file atomically. A symbolic link is followed rather than replaced, and the file keeps its mode. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  const path = await realpath(file).catch(() => file);
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const old = await stat(path).catch(() => undefined);
    await writeFile(draft, content, { flush: true });
    if (old) await chmod(draft, old.mode);
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    throw new BelayError('bad_usage', `Cannot write ${file}: ${messageOf(cause)}`, { cause });
  }
}
