import type { Surroundings } from '@belay/workflow-model/lock';
import type { AgentSettings } from '../ports/agent-settings.ts';
import type { ServerSettings, ServiceSettings } from '../ports/server-settings.ts';

export interface Configured {
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

/** The servers and services that a namespace may use. Without a namespace, all of them. */
export function surroundingsOf(configured: Configured, builtIn: readonly string[], namespace?: string): Surroundings {
  const { servers, services } = configured;
  const admits = (entry?: Pick<ServerSettings, 'namespaces'>) =>
    namespace === undefined || (entry?.namespaces?.includes(namespace) ?? true);
  const usable = [...services].filter(([, service]) => admits(service));
  return {
    servers: [...new Set([...servers.keys(), ...builtIn])].filter((name) => admits(servers.get(name))),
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
