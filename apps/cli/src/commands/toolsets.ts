import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connectToServer } from '../connection/connect.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { defineQuery, type JsonOption } from './definition.ts';

export function addToolsets(program: Command): void {
  defineQuery(program, 'toolsets', 'List the toolsets that you may use.', 'belay toolsets --json').action(list);
}

async function list({ json }: JsonOption, command: Command): Promise<void> {
  const settings = settingsOf(command);
  await using connection =
    (await connectToServer(settings)) ??
    (await (await import('../connection/embedded.ts')).connectEmbedded(settings, 'none'));
  const toolsets = await connection.client.toolsets.list();
  if (json) return printJson(toolsets);
  if (toolsets.length === 0) tell('There are no toolsets for this key. They are defined under toolsets in belay.yaml.');
  for (const { name, url, roles, tools } of toolsets) {
    print(connection.isEmbedded ? name : `${name}  ${url}`);
    print(`  for: ${roles?.join(', ') ?? 'every key'}`);
    print(`  tools: ${tools.join(', ')}`);
  }
}
