import type { Logger, PreparedCall, ServerSettings, ServerTools, Unprepared } from '@belay/runtime';
import { createFileTools, FILE_TOOLS } from '../file-tools/file-tools.ts';
import { McpServer } from '../mcp/mcp-server.ts';
import { ProcessGroups } from '../mcp/stdio/process-groups.ts';
import type { ToolServer } from './tool-server.ts';
import { unknownServer } from './unknown-names.ts';

export const BUILT_IN_SERVERS: readonly string[] = [FILE_TOOLS];

interface Options {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly workspace: string;
  readonly resultBytes: number;
  readonly logger: Logger;
}

/** The built-in and the configured servers, by name. A configured one replaces a built-in one. */
export function createToolServers({ servers: configured, workspace, resultBytes, logger }: Options) {
  const groups = new ProcessGroups(logger);
  const servers = new Map<string, ToolServer>([[FILE_TOOLS, createFileTools(workspace, resultBytes)]]);
  for (const [name, settings] of configured) {
    servers.set(name, new McpServer(settings, { name, resultBytes, logger, groups }));
  }

  /** A server that is kept from a namespace looks like one that does not exist. */
  function refuse(name: string, namespace: string): Unprepared {
    const visible = [...servers].filter(([, server]) => server.admits(namespace)).map(([known]) => known);
    return unknownServer(name, namespace, visible);
  }

  return {
    prepare(
      target: { readonly server: string; readonly tool: string },
      namespace: string,
      signal: AbortSignal,
    ): Promise<PreparedCall | Unprepared> {
      const server = servers.get(target.server);
      if (server?.admits(namespace)) return server.prepare(target.tool, namespace, signal);
      return Promise.resolve(refuse(target.server, namespace));
    },
    listTools: async (name: string, namespace: string): Promise<ServerTools> => {
      const server = servers.get(name);
      if (server?.admits(namespace)) return server.listTools();
      return { status: 'down', message: refuse(name, namespace).message };
    },
    close: async (): Promise<void> => {
      await Promise.all([...servers.values()].map((server) => server.close()));
      await groups.close();
    },
  };
}
