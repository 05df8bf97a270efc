import { isSpecType, type Server, type Tool } from '@modelcontextprotocol/server';
import { createServer } from '../../mcp/calls/call.ts';
import { orProtocolError, toolResult } from '../../mcp/calls/results.ts';
import type { Connection } from '../../mcp/transport/connection.ts';
import type { ToolsetTool } from '../toolset-tools.ts';
import { passCancelsOn } from './cancels.ts';
import { readCall, readQuery, SEARCH_TOOLS, searchTools } from './search.ts';
import { callTool, type ToolsetEndpoint } from './toolset-call.ts';

/** The server at `/mcp/toolsets/{name}`. */
export async function toolsetServer(connection: Connection, endpoint: ToolsetEndpoint): Promise<Server> {
  const { principal, problems } = connection;
  const { toolset, tools } = endpoint;
  const servers = tools.wholeServers(toolset);
  const capabilities = { tools: { listChanged: true }, ...(servers.length > 0 && tools.content.capabilities) };
  const instructions = connection.mayGreet && (await tools.instructions(toolset));
  const server = createServer(
    connection,
    { capabilities, ...(instructions && { instructions }) },
    async (call, name, given) => {
      if (toolset.search && name === 'find_tools') {
        const query = readQuery(given);
        const found = searchTools(toolset, await tools.list(principal, toolset, false), query);
        return toolResult({ tools: found.flatMap(describeTool) });
      }
      const [inner, values] = toolset.search && name === 'call_tool' ? readCall(given) : [name, given];
      return callTool(call, connection, endpoint, inner, values);
    },
  );
  server.setRequestHandler('tools/list', () =>
    orProtocolError(problems, async () => ({
      tools: toolset.search ? SEARCH_TOOLS : (await tools.list(principal, toolset, true)).flatMap(describeTool),
    })),
  );
  if (servers.length > 0) {
    const scope = { namespace: toolset.namespace, servers };
    tools.content.serve(server, principal, scope);
    tools.subscriptions.serve(server, connection, scope);
  }
  passCancelsOn(server, connection);
  return server;
}

/** A client refuses a whole list for one tool that breaks the protocol, so such a tool is listed with less. */
function describeTool({ listed: { outputSchema, ...listed } }: ToolsetTool): Tool[] {
  const { name, description } = listed;
  const inputSchema = { ...listed.inputSchema, type: 'object' };
  const forms: unknown[] = [
    { ...listed, inputSchema, ...(outputSchema?.type === 'object' && { outputSchema }) },
    { name, description, inputSchema },
    { name, description, inputSchema: { type: 'object' } },
  ];
  const tool = forms.find((form): form is Tool => isSpecType.Tool(form));
  return tool ? [tool] : [];
}
