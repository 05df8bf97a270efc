import type { Caller, ServerSettings, ServiceSettings, Unprepared } from '@belay/runtime';
import { type AgentTool, type CallChoice, isJsonList, isJsonObject, type JsonObject } from '@belay/workflow-model';
import type { ToolServers } from '../../tools/tool-servers.ts';
import { toolName } from './tool-names.ts';

export interface ToolSources {
  readonly tools: ToolServers;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly caller: Caller;
}

export interface OfferedTool {
  readonly name: string;
  readonly description: string;
  readonly schema: JsonObject;
  readonly choice: CallChoice | null;
  readonly transferTo: string | null;
}

const NO_ARGUMENTS = { type: 'object', properties: {} };

/** An agent's tools, by the names that the model knows them by. */
export async function openToolbox(
  wanted: readonly AgentTool[],
  sources: ToolSources,
  signal: AbortSignal,
): Promise<Map<string, OfferedTool> | Unprepared> {
  // The workflow's own names come first, so that a server's new tool never takes one of them.
  const ordered = wanted.toSorted((a, b) => Number(a.kind === 'mcp') - Number(b.kind === 'mcp'));
  const toolbox = new Map<string, OfferedTool>();
  const seen = new Set<string>();
  for (const offered of await Promise.all(ordered.map((tool) => describe(tool, sources, signal)))) {
    if ('kind' in offered) return offered;
    for (const tool of offered) {
      const identity = JSON.stringify([tool.name, tool.choice]);
      if (seen.has(identity)) continue;
      seen.add(identity);
      const name = toolName(tool.name, identity, (candidate) => toolbox.has(candidate));
      toolbox.set(name, { ...tool, name });
    }
  }
  return toolbox;
}

async function describe(
  tool: AgentTool,
  sources: ToolSources,
  signal: AbortSignal,
): Promise<OfferedTool[] | Unprepared> {
  switch (tool.kind) {
    case 'transfer': {
      const { agent, description } = tool;
      return [{ name: `transfer_to_${agent}`, description, schema: NO_ARGUMENTS, choice: null, transferTo: agent }];
    }
    case 'service': {
      const { name, description, service, method, requires_approval } = tool;
      const schema = without(tool.schema, filledForMethod(sources, service, method));
      return [
        {
          name,
          description,
          schema,
          choice: { kind: 'service', service, method, requires_approval },
          transferTo: null,
        },
      ];
    }
    case 'mcp':
      return describeServer(tool.server, tool.tool, sources, signal);
  }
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
    .map(({ name, title, description, inputSchema }) => ({
      name: `${server}__${name}`,
      description: description ?? title ?? '',
      schema: without(inputSchema, [servers.get(server)?.tools.get(name)?.idempotencyArgument]),
      choice: { kind: 'tool', server, tool: name, requires_approval: false },
      transferTo: null,
    }));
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
