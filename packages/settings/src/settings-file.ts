import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorCode, type ReadResult, readDocument } from '@belay/workflow-model';

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder, not a file',
  EACCES: 'may not be read by this user',
};

/** `unreadable` completes a sentence about the file. */
export function readSettingsFile(file: string): ReadResult | { readonly unreadable: string } {
  try {
    return readDocument(readFileSync(file), { file });
  } catch (error) {
    const code = errorCode(error) ?? 'unknown error';
    return { unreadable: REASONS[code] ?? `cannot be read (${code})` };
  }
}

/** No shell has seen these paths, so `~` is expanded here. */
export function resolvePath(folder: string, path: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path);
}
