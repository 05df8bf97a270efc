import type { Connector, Logger, ServerSettings, ToolDirectory } from '@belay/runtime';
import { createToolServers } from './tools/tool-servers.ts';

export interface ConnectorOptions {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  /** The default namespace's folder for `file_tools`. */
  readonly workspace: string;
  /** The most that one call's result may weigh. */
  readonly resultBytes: number;
  readonly logger: Logger;
}

export interface Connectors extends Connector, ToolDirectory {
  /** Interrupts the calls in flight, and resolves once every server process is gone. */
  close(): Promise<void>;
}

/** Starts and contacts nothing until a call needs it. */
export function createConnectors(options: ConnectorOptions): Connectors {
  const tools = createToolServers(options);
  return {
    prepare(target, caller, signal) {
      switch (target.kind) {
        case 'tool':
          return tools.prepare(target, caller.namespace, signal);
      }
    },
    listTools: tools.listTools,
    close: tools.close,
  };
}
