import { stat } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import type { RunTest } from '@belay/client';
import type { Settings } from '@belay/settings';
import { decodeDocument, isWorkflowFileName, toYaml } from '@belay/workflow-model';
import { filesUnder } from '../files/files-under.ts';
import { readUserFile } from '../files/user-files.ts';

/**
 * Builds a test file from a run. It refers to the project's file that has exactly the run's source, or embeds the
 * source if there is none.
 */
export async function testFileFromRun({ source, cases }: RunTest, settings: Settings, asJson = false): Promise<string> {
  const workflow = await fileWithText(source, settings);
  const file = { schema_version: 1, ...(workflow === undefined ? { source } : { workflow }), cases };
  return asJson ? `${JSON.stringify(file, null, 2)}\n` : toYaml(file);
}

async function fileWithText(source: string, settings: Settings): Promise<string | undefined> {
  const { projectDir, workflows, limits } = settings;
  for (const folder of [...workflows, projectDir]) {
    for await (const file of filesUnder(folder, settings, { skipUnreadable: true })) {
      if (!isWorkflowFileName(file)) continue;
      const size = (await stat(file).catch(() => null))?.size ?? 0;
      // Skip a file whose size rules out a match: every encoding takes one to four bytes for a character.
      if (size < source.length || size > 4 * source.length + 4) continue;
      const bytes = await readUserFile(file, limits.document.bytes).catch(() => null);
      if (bytes && decodeDocument(bytes).text === source) return `./${relative(projectDir, file).replaceAll(sep, '/')}`;
    }
  }
  return undefined;
}
