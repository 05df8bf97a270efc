import { createReadStream } from 'node:fs';
import { BelayError, type Diagnostic, errorCode, messageOf } from '@belay/workflow-model';

const REASONS = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
]);

/** Reads one byte past the limit at most, which is enough for the reader to refuse the file by name. `-` is standard input. */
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
