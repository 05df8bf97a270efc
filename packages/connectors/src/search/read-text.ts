import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '@belay/workflow-model';

const LARGEST_FILE = 2 * 2 ** 20;
/** Control characters mark a file as binary. White space, backspace and escape do not, because logs hold them. */
// oxlint-disable-next-line no-control-regex -- they are what it looks for
const BINARY = /[^\P{Cc}\t-\r\b\u001b\u007f-\u009f]/u;

interface FileText {
  /** Missing if the file is binary, misencoded, too large, unreadable or gone. */
  readonly text?: string;
  /** The file looks like text, but is neither UTF-8 nor UTF-16 with a byte-order mark. */
  readonly isMisencoded?: boolean;
  /** How many bytes were read. */
  readonly bytes: number;
}

export async function readText(file: string): Promise<FileText> {
  const content = await stat(file)
    .then(({ size }) => (size > LARGEST_FILE ? undefined : readFile(file)))
    .catch(() => undefined);
  if (content === undefined) return { bytes: 0 };
  const bytes = content.length;
  const { text, fault } = decodeText(content);
  if (BINARY.test(text.slice(0, 8192))) return { bytes };
  return fault ? { isMisencoded: true, bytes } : { text, bytes };
}
