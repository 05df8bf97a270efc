import { mkdir, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { resolveInside } from '../workspace/workspace.ts';
import { defineFileTool, pathArgument } from './file-tool.ts';
import { PARTIAL_PREFIX } from './write-file.ts';

export const listFiles = defineFileTool({
  name: 'list_files',
  description: 'Lists the files and folders directly inside a folder of the workspace.',
  annotations: { readOnlyHint: true },
  input: z.object({ path: pathArgument.default('.') }),
  output: z.object({
    path: z.string(),
    files: z.array(z.object({ name: z.string(), size: z.int().describe('In bytes') })),
    directories: z.array(z.string()),
  }),
  async run({ path }, { root }) {
    await mkdir(root, { recursive: true });
    const folder = await resolveInside(root, path);
    const entries = (await readdir(folder, { withFileTypes: true }))
      .filter(({ name }) => !name.startsWith(PARTIAL_PREFIX))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const files: { name: string; size: number }[] = [];
    const directories: string[] = [];
    for (const entry of entries) {
      const place = join(folder, entry.name);
      // Left out: a link that leads outside or nowhere, and a file that was removed meanwhile.
      const real = entry.isSymbolicLink() ? resolveInside(root, place) : Promise.resolve(place);
      const stats = await real.then((target) => stat(target)).catch(() => undefined);
      if (stats?.isFile()) files.push({ name: entry.name, size: stats.size });
      else if (stats?.isDirectory()) directories.push(entry.name);
    }
    return { path, files, directories };
  },
});
