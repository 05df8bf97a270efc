import type { KnownServers } from '@belay/workflow-model/lock';
import { admits } from '../access/principal.ts';
import type { AgentSettings } from '../ports/agent-settings.ts';
import type { ServerSettings, ServiceSettings } from '../ports/server-settings.ts';

export interface Configured {
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

/** The servers and services that a namespace may use. Without a namespace, all of them. */
export function knownServersOf(configured: Configured, builtIn: readonly string[], namespace?: string): KnownServers {
  const { servers, services } = configured;
  const isUsable = (entry = {}) => namespace === undefined || admits(entry, namespace);
  const usable = [...services].filter(([, service]) => isUsable(service));
  return {
    servers: [...new Set([...servers.keys(), ...builtIn])].filter((name) => isUsable(servers.get(name))),
    services: new Map(
      usable.map(([name, service]) => [name, service.kind === 'mcp' ? { server: service.server } : {}]),
    ),
    isConfigured: (server) => servers.has(server),
    suppliedArguments(server, tool) {
      const bound = [...services.values()].filter((service) => service.kind === 'mcp' && service.server === server);
      const settings = [servers.get(server)?.tools, ...bound.map(({ methods }) => methods)];
      return settings.flatMap((byTool) => byTool?.get(tool)?.idempotencyArgument ?? []);
    },
  };
}
