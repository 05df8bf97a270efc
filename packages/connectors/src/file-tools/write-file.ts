import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BelayError } from '@belay/workflow-model';
import { z } from 'zod';
import { textArgument } from '../tools/built-in-schemas.ts';
import { resolveInside } from '../workspace/workspace.ts';
import { defineFileTool, pathArgument } from './file-tool.ts';

/** Marks a file that is still being written, or whose writer was killed. */
export const PARTIAL_PREFIX = '.belay-partial-';

export const writeFile = defineFileTool({
  name: 'write_file',
  description: 'Writes a text file in the workspace, whole or not at all, and makes its folders.',
  annotations: { readOnlyHint: false, idempotentHint: true, destructiveHint: true },
  input: z.object({ path: pathArgument, content: textArgument }),
  output: z.object({ path: z.string(), size: z.int().describe('In bytes'), success: z.boolean() }),
  async run({ path, content }, { root }) {
    if (!content.isWellFormed()) {
      const advice = 'It may have been cut in the middle of a character.';
      throw new BelayError(
        'not_text',
        `The content holds half of a surrogate pair, which UTF-8 cannot store. ${advice}`,
      );
    }
    await makeFolders(root);
    const file = await resolveInside(root, path);
    const existing = await stat(file).catch(() => undefined);
    if (path.endsWith('/') || existing?.isFile() === false) {
      throw new BelayError('not_a_file', `"${path}" is not a file. Give the path of the file to write.`);
    }
    await makeFolders(dirname(file));
    await replace(file, content, existing?.mode);
    return { path, size: Buffer.byteLength(content), success: true };
  },
});

async function replace(file: string, content: string, mode: number | undefined): Promise<void> {
  const partial = join(dirname(file), PARTIAL_PREFIX + randomUUID());
  const handle = await open(partial, 'wx');
  try {
    try {
      if (mode !== undefined) await handle.chmod(mode & 0o777);
      await handle.writeFile(content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
  await syncFolder(dirname(file));
}

/** A new name survives a power cut only once the folder that holds it is synced. */
async function makeFolders(folder: string): Promise<void> {
  const firstMade = await mkdir(folder, { recursive: true });
  if (firstMade === undefined) return;
  for (let made = folder; made.length >= firstMade.length; made = dirname(made)) await syncFolder(dirname(made));
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}
