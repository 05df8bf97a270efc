import type { Grant, Server, ToolDescription } from '@belay/client';
import { BelayError, didYouMean, isJsonList, isJsonObject, quote, toYaml } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { printList } from '../terminal/table.ts';
import { defineQuery, type JsonOption } from './definition.ts';

/** The command is often what starts the servers, and one that `npx` runs needs a while. */
const START_SECONDS = 20;

export function addTools(program: Command): void {
  defineQuery(
    program,
    'tools [server] [tool]',
    "List the servers and HTTP services or one server's tools, or show a tool's schemas.",
    'belay tools',
    'belay tools file_tools',
    'belay tools file_tools write_file',
  ).action(async (server: string | undefined, tool: string | undefined, { json }: JsonOption, command: Command) => {
    await using connection = await connect(command);
    const { servers, oauth } = connection.client;
    if (server === undefined) {
      printServers(await servers.list({ wait: START_SECONDS }), json);
      if (!json) printLacking(await oauth.grants());
    } else if (tool !== undefined) printTool(await servers.tools(server), tool, json);
    else {
      printTools(await servers.tools(server), json);
      printWarnings(await servers.list({ wait: 1, name: server }));
    }
  });
}

/** Errors are printed in full below the table, since the cause is often on an error's last line. */
function printServers(servers: readonly Server[], json: boolean | undefined): void {
  printList(servers, json, 'There are no servers.', {
    SERVER: ({ name }) => name,
    STATUS: ({ status }) => status,
    TOOLS: ({ tool_count }) => tool_count,
  });
  if (json) return;
  for (const { name, status, error } of servers)
    if (error)
      tell(
        `\n${error}${status === 'needs_consent' && !error.includes('belay login') ? ` Give it with: belay login ${name}` : ''}`,
      );
  printWarnings(servers);
}

/** Agents are not in the table. */
function printLacking(grants: readonly Grant[]): void {
  for (const { server, user, connected } of grants)
    if (!connected && server.startsWith('a2a:'))
      tell(`\n${quote(server)} lacks ${user === null ? 'a' : 'your'} consent. Give it with: belay login ${server}`);
}

function printWarnings(servers: readonly Server[]): void {
  for (const warning of servers.flatMap(({ warnings = [] }) => warnings)) tell(`warning: ${warning}`);
}

function printTools(tools: readonly ToolDescription[], json: boolean | undefined): void {
  printList(tools, json, 'The server has no tools.', {
    TOOL: ({ name }) => name,
    ARGUMENTS: argumentsOf,
    DESCRIPTION: ({ description }) => description,
  });
}

function printTool(tools: readonly ToolDescription[], wanted: string, json: boolean | undefined): void {
  const tool = tools.find(({ name }) => name === wanted);
  if (!tool) {
    const names = tools.map(({ name }) => name);
    const hint = didYouMean(wanted, names) ?? 'Leave out the name to list its tools.';
    throw new BelayError('unknown_tool', `The server has no tool ${quote(wanted)}. ${hint}`);
  }
  if (json) return printJson(tool);
  const { name, description = null, inputSchema, outputSchema = null } = tool;
  print(toYaml({ name, description, inputSchema, outputSchema }).trimEnd());
}

/** The names of a tool's arguments, with the optional ones in brackets. */
function argumentsOf({ inputSchema: { properties, required } }: ToolDescription): string | null {
  const names = isJsonObject(properties) ? Object.keys(properties) : [];
  return names.map((name) => (isJsonList(required) && required.includes(name) ? name : `[${name}]`)).join(' ') || null;
}
