import type { ToolDescription } from '@belay/client';
import { isJsonList, isJsonObject } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { printList } from '../terminal/table.ts';
import { defineQuery, type JsonOption } from './definition.ts';

export function addTools(program: Command): void {
  defineQuery(
    program,
    'tools [server]',
    "List the MCP servers, or one server's tools.",
    'belay tools',
    'belay tools file_tools',
  ).action(tools);
}

async function tools(server: string | undefined, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  const { servers } = connection.client;
  if (server === undefined) {
    return printList(await servers.list(), json, 'There are no servers.', {
      SERVER: ({ name }) => name,
      STATUS: ({ status }) => status,
      TOOLS: ({ tool_count }) => tool_count,
      PROBLEM: ({ error }) => error,
    });
  }
  printList(await servers.tools(server), json, 'The server has no tools.', {
    TOOL: ({ name }) => name,
    ARGUMENTS: argumentsOf,
    DESCRIPTION: ({ description }) => description,
  });
}

/** Optional ones in brackets. */
function argumentsOf({ inputSchema: { properties, required } }: ToolDescription): string | null {
  const names = isJsonObject(properties) ? Object.keys(properties) : [];
  return names.map((name) => (isJsonList(required) && required.includes(name) ? name : `[${name}]`)).join(' ') || null;
}
