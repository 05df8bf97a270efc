import type { Client, ToolDescription } from '@belay/client';
import {
  completeCatalog,
  type Guide,
  listGuideTools,
  messageOf,
  resolveToolName,
  type ToolListing,
  toYaml,
} from '@belay/workflow-model';
import { EXIT } from '../exit-codes.ts';
import { tell } from '../terminal/output.ts';
import type { NewFile } from './write-files.ts';

/**
 * The definitions of the guides' tools, from the live servers. A tool that cannot be found is reported and left out.
 */
export async function toolFiles({ servers }: Client, guides: readonly Guide[]): Promise<NewFile[]> {
  const names = [...new Set(guides.flatMap(listGuideTools).map(({ name }) => name))];
  const unasked = new Map((await servers.list()).map(({ name }) => [name, { status: 'unchecked' } as const]));
  const catalog = await completeCatalog(names, unasked, (server) =>
    servers.tools(server).then(
      (tools): ToolListing<ToolDescription> => ({ status: 'up', tools }),
      (error) => ({ status: 'down', message: messageOf(error) }),
    ),
  );
  return names.flatMap((name) => {
    const found = resolveToolName(name, catalog);
    if (found.kind !== 'found') {
      tell(`${found.problem.message} Its definition is not saved.`, 'yellow');
      if (found.kind !== 'unknown') process.exitCode ??= EXIT.unusable;
      return [];
    }
    const { title, description, inputSchema, outputSchema, annotations } = found.tool;
    const text = toYaml({
      name,
      ...(title !== undefined && { title }),
      description: description ?? null,
      parameters: inputSchema,
      ...(outputSchema && { returns: outputSchema }),
      ...(annotations && { annotations }),
    });
    return [{ name: `${name}.yaml`, folder: 'tools', text, origin: name }];
  });
}
