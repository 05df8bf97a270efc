import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '@belay/workflow-model';

const LARGEST_FILE = 2 * 2 ** 20;
/** Control characters other than white space, backspace and escape, which logs hold. */
// oxlint-disable-next-line no-control-regex -- they are what it looks for
const BINARY = /[^\P{Cc}\t-\r\b\u001b\u007f-\u009f]/u;

/** `text` is missing for a file that is binary, too large, unreadable or gone. `bytes` is what was read to find out. */
export async function readText(file: string): Promise<{ readonly text?: string; readonly bytes: number }> {
  const content = await stat(file)
    .then(({ size }) => (size > LARGEST_FILE ? undefined : readFile(file)))
    .catch(() => undefined);
  if (content === undefined) return { bytes: 0 };
  // Text in an older encoding loses its accented letters, and its other words can still be found.
  const { text, fault } = decodeText(content);
  const isBinary = BINARY.test(text.slice(0, 8192)) || (fault !== undefined && text === '');
  return isBinary ? { bytes: content.length } : { text, bytes: content.length };
}
