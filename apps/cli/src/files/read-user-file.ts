import { createReadStream } from 'node:fs';
import { BelayError, formatDiagnostic, type Json, messageOf, readDocument } from '@belay/workflow-model';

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
    const reason = error instanceof Error && 'code' in error ? REASONS.get(String(error.code)) : undefined;
    throw new BelayError('unreadable_file', `Cannot read ${file}: ${reason ?? messageOf(error)}.`, { cause: error });
  }
  return Buffer.concat(chunks);
}

/** The value of an option such as `--input`: JSON or YAML, or `@FILE` for a file that holds either. */
export async function readValueOption(option: string, given: string, limitBytes: number): Promise<Json> {
  const file = given.startsWith('@') ? given.slice(1) : undefined;
  const source = file === undefined ? given : await readUserFile(file, limitBytes);
  if (source.length > limitBytes)
    throw new BelayError('too_large', `${option} is larger than ${limitBytes} bytes (limits.input_size).`);
  const { document, errors, text } = readDocument(source, { file: file ?? option, limits: { bytes: limitBytes * 3 } });
  if (document) return document.value;
  const problems = errors.map((error) => formatDiagnostic(error, 'error', text));
  throw new BelayError('bad_usage', [`Cannot read ${option}.`, ...problems].join('\n'));
}
