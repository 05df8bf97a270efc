import { type OfferedTool, offerOwnTool, offerServerTool, toolboxOf } from '@belay/engine';
import {
  type CallingRun,
  type ServerSettings,
  type ServiceSettings,
  type ToolDescription,
  takesAnyMethod,
  type Unprepared,
} from '@belay/runtime';
import { type AgentTool, withoutArguments } from '@belay/workflow-model';
import type { Agents } from '../../a2a/agents.ts';
import type { ToolServers } from '../../tools/tool-servers.ts';

export interface ToolSources {
  /** A registered workflow as a tool. */
  readonly offerChild: (workflow: string, caller: CallingRun, signal: AbortSignal) => Promise<OfferedTool | Unprepared>;
  readonly tools: ToolServers;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly peers: Agents;
  readonly caller: CallingRun;
}

/** An agent's tools, by the names that the model knows them by. */
export async function openToolbox(
  wanted: readonly AgentTool[],
  sources: ToolSources,
  signal: AbortSignal,
): Promise<Map<string, OfferedTool> | Unprepared> {
  const offers: OfferedTool[] = [];
  for (const offered of await Promise.all(wanted.map((tool) => describe(tool, sources, signal)))) {
    if ('kind' in offered) return offered;
    offers.push(...offered);
  }
  return toolboxOf(offers, (service) => serverBehind(sources, service));
}

async function describe(
  tool: AgentTool,
  sources: ToolSources,
  signal: AbortSignal,
): Promise<OfferedTool[] | Unprepared> {
  if (tool.kind === 'mcp') return describeServer(tool.server, tool.tool, sources, signal);
  if (tool.kind === 'a2a') return sources.peers.offer(tool.agent, sources.caller);
  if (tool.kind === 'workflow') {
    const offer = await sources.offerChild(tool.workflow, sources.caller, signal);
    return 'kind' in offer ? offer : [offer];
  }
  if (tool.kind === 'routed' && tool.unlisted) {
    const { server, tool: name, notes } = tool.unlisted;
    const listed = await describeServer(server, null, sources, signal);
    // The turn does not wait for the consent, since the model may never call the tool.
    if ('kind' in listed) return [offerOwnTool(tool)];
    const own = listed.find(({ choice }) => choice?.kind === 'tool' && choice.tool === name);
    if (!own) return [offerOwnTool({ ...tool, description: `The server "${server}" has no such tool.` })];
    const description = [own.description, ...notes].filter(Boolean).join('\n\n');
    return [offerOwnTool({ ...tool, description, schema: own.schema })];
  }
  if (tool.kind !== 'service') return [offerOwnTool(tool)];
  return [
    offerOwnTool({
      ...tool,
      schema: withoutArguments(tool.schema, filledForMethod(sources, tool.service, tool.method)),
    }),
  ];
}

async function describeServer(
  server: string,
  only: string | null,
  { tools, servers, caller }: ToolSources,
  signal: AbortSignal,
): Promise<OfferedTool[] | Unprepared> {
  // If the tool is not in the list, preparing a call to it fetches the list again, and gives the error message if it is
  // still missing.
  const prepared = only === null ? undefined : await tools.prepare({ server, tool: only }, caller, signal);
  if (prepared && prepared.kind !== 'prepared') return prepared;
  const offer = await tools.offer(server, caller, only === null ? undefined : [only]);
  if (offer.kind !== 'offer') return offer;
  const isUnlisted =
    only !== null && takesAnyMethod(servers.get(server)) && !offer.tools.some(({ name }) => name === only);
  const listed: readonly ToolDescription[] = isUnlisted ? [{ name: only, inputSchema: {} }] : offer.tools;
  return listed
    .filter(({ name }) => only === null || name === only)
    .map(({ name, title, description, inputSchema }) => {
      const schema = withoutArguments(inputSchema, [servers.get(server)?.tools.get(name)?.idempotencyArgument]);
      return offerServerTool(server, name, description ?? title ?? '', schema);
    });
}

/** The arguments that Belay fills in, by the service's settings and by those of the server behind it. */
function filledForMethod(sources: ToolSources, name: string, method: string): (string | undefined)[] {
  const service = sources.services.get(name);
  const behind = serverBehind(sources, name);
  const server = behind === undefined ? undefined : sources.servers.get(behind);
  return [service?.methods.get(method)?.idempotencyArgument, server?.tools.get(method)?.idempotencyArgument];
}

/** The MCP server that a service is bound to. A name that is not a service's is taken as a server's own. */
function serverBehind({ services }: ToolSources, name: string): string | undefined {
  const service = services.get(name);
  if (service === undefined) return name;
  return service.kind === 'mcp' ? service.server : undefined;
}
