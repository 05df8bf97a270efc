import { type OfferedTool, offerOwnTool, offerServerTool, toolboxOf } from '@belay/engine';
import type { Caller, ServerSettings, ServiceSettings, Unprepared } from '@belay/runtime';
import { type AgentTool, isJsonList, isJsonObject, type JsonObject } from '@belay/workflow-model';
import type { Agents } from '../../a2a/agents.ts';
import type { ToolServers } from '../../tools/tool-servers.ts';

export interface ToolSources {
  readonly tools: ToolServers;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly peers: Agents;
  readonly caller: Caller;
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
  return toolboxOf(offers);
}

async function describe(
  tool: AgentTool,
  sources: ToolSources,
  signal: AbortSignal,
): Promise<OfferedTool[] | Unprepared> {
  if (tool.kind === 'mcp') return describeServer(tool.server, tool.tool, sources, signal);
  if (tool.kind === 'a2a') return sources.peers.offer(tool.agent, sources.caller);
  if (tool.kind === 'transfer') return [offerOwnTool(tool)];
  return [offerOwnTool({ ...tool, schema: without(tool.schema, filledForMethod(sources, tool.service, tool.method)) })];
}

async function describeServer(
  server: string,
  only: string | null,
  { tools, servers, caller }: ToolSources,
  signal: AbortSignal,
): Promise<OfferedTool[] | Unprepared> {
  // Preparing reads the list again if it lacks the tool, and words the refusal.
  const prepared = only === null ? undefined : await tools.prepare({ server, tool: only }, caller, signal);
  if (prepared && prepared.kind !== 'prepared') return prepared;
  const offer = await tools.offer(server, caller);
  if (offer.kind !== 'offer') return offer;
  return offer.tools
    .filter(({ name }) => only === null || name === only)
    .map(({ name, title, description, inputSchema }) => {
      const schema = without(inputSchema, [servers.get(server)?.tools.get(name)?.idempotencyArgument]);
      return offerServerTool(server, name, description ?? title ?? '', schema);
    });
}

/** The arguments that Belay fills in, by the service's settings and by those of the server behind it. */
function filledForMethod({ services, servers }: ToolSources, name: string, method: string): (string | undefined)[] {
  const service = services.get(name);
  const server =
    service === undefined ? servers.get(name) : service.kind === 'mcp' ? servers.get(service.server) : undefined;
  return [service?.methods.get(method)?.idempotencyArgument, server?.tools.get(method)?.idempotencyArgument];
}

/** Also spells out what a tool with no arguments may leave unsaid, and providers insist on. */
function without(schema: JsonObject, hidden: readonly (string | undefined)[]): JsonObject {
  const { properties, required } = schema;
  const shown = Object.entries(isJsonObject(properties) ? properties : {}).filter(([name]) => !hidden.includes(name));
  return {
    type: 'object',
    ...schema,
    properties: Object.fromEntries(shown),
    ...(isJsonList(required) && { required: required.filter((name) => !hidden.some((other) => other === name)) }),
  };
}
