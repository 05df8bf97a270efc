import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { BelayError } from '@belay/workflow-model';
import { writeUserFile } from './user-files.ts';

export interface NewFile {
  /** It may come from a user's document. Slashes are escaped, so it cannot lead out of its folder. */
  readonly name: string;
  readonly folder?: string;
  readonly text: string;
  /** What it was made from, for messages. */
  readonly origin: string;
}

/** Gives the paths. It writes nothing if two files would share a path, or one would replace one of the sources. */
export async function writeFiles(
  out: string,
  files: readonly NewFile[],
  sources: readonly string[],
): Promise<string[]> {
  const real = (path: string) => realpath(path).catch(() => null);
  const kept = new Set(await Promise.all(sources.map(real)));
  // Some file systems ignore letter case.
  const planned = new Map<string, NewFile & { path: string }>();
  for (const file of files) {
    const path = join(out, file.folder ?? '', file.name.replace(/[/\\%\p{Cc}]/gu, encodeURIComponent));
    const twin = planned.get(path.toLowerCase());
    if (twin && twin.text !== file.text)
      throw new BelayError(
        'bad_usage',
        `${twin.origin} and ${file.origin} would both be written to ${path}. Rename one.`,
      );
    const existing = await real(path);
    if (existing !== null && kept.has(existing))
      throw new BelayError('bad_usage', `${path} is one of the files being read. Choose another folder for --out.`);
    planned.set(path.toLowerCase(), { ...file, path });
  }
  for (const { path, text } of planned.values()) await writeUserFile(path, text);
  return [...planned.values()].map(({ path }) => path);
}
