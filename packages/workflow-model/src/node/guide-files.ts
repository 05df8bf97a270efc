import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { BelayError, messageOf } from '../belay-error.ts';
import { isWorkflowFileName } from '../formats/file-names.ts';
import { type GuideOptions, type GuideReading, readGuide } from '../formats/guide/read-guide.ts';

export interface GuideFile extends GuideReading {
  readonly file: string;
}

type FileOptions = Omit<GuideOptions, 'file'>;

/** The error codes that mean that a file is readable, but is not a guide. */
const OTHER_KINDS = ['not_a_guide', 'not_a_workflow'];

/** The paths of a folder's guides, valid or not, sorted by name. */
export async function listGuideFiles(folder: string): Promise<string[]> {
  return (await loadGuides(folder)).map(({ file }) => file);
}

/** A fault in the guide is in the result. Only a file that cannot be read is thrown. */
export async function readGuideFile(file: string, options: FileOptions = {}): Promise<GuideFile> {
  return { file, ...readGuide(await readFile(file).catch(unreadable(file)), { ...options, file }) };
}

/** Reads the YAML and JSON files directly in a folder. Other workflows, tool definitions and settings are left out. */
export async function loadGuides(folder: string, options: FileOptions = {}): Promise<GuideFile[]> {
  const names = await readdir(folder).catch(unreadable(folder));
  const guides: GuideFile[] = [];
  for (const name of names.filter((entry) => !entry.startsWith('.') && isWorkflowFileName(entry)).toSorted()) {
    const file = join(folder, name);
    if (!(await stat(file).catch(unreadable(file))).isFile()) continue;
    const read = await readGuideFile(file, options);
    if (!read.errors.some(({ code }) => OTHER_KINDS.includes(code))) guides.push(read);
  }
  return guides;
}

function unreadable(path: string): (cause: unknown) => never {
  return (cause) => {
    throw new BelayError('unreadable_file', `Cannot read ${path}: ${messageOf(cause)}`, { cause });
  };
}
