import * as fs from 'node:fs/promises';
import { BelayError, decodeText } from '@belay/workflow-model';
import { z } from 'zod';
import { resolveInside } from '../workspace/workspace.ts';
import { defineFileTool, pathArgument } from './file-tool.ts';

export const readFile = defineFileTool({
  name: 'read_file',
  description: 'Reads a UTF-8 text file in the workspace.',
  annotations: { readOnlyHint: true },
  input: z.object({ path: pathArgument }),
  output: z.object({ path: z.string(), content: z.string(), size: z.int().describe('In bytes') }),
  async run({ path }, { root, resultBytes }) {
    const file = await resolveInside(root, path);
    const stats = await fs.stat(file);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new BelayError('not_a_file', `"${path}" is not a file. For a folder, use list_files.`);
    if (stats.size > resultBytes) throw new BelayError('limit_exceeded', `"${path}" is too large.`);
    const bytes = await fs.readFile(file);
    const { text, fault } = decodeText(bytes);
    if (fault) {
      const message = `"${path}" is not UTF-8 text, or UTF-16 with a byte-order mark. If it is text, save it as UTF-8.`;
      throw new BelayError('not_text', message);
    }
    return { path, content: text, size: bytes.length };
  },
});
