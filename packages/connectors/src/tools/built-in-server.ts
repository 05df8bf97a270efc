import type { Caller, PreparedCall, ToolDescription, Unprepared } from '@belay/runtime';
import type { ToolServer } from './tool-server.ts';
import { unknownTool } from './unknown-names.ts';

interface BuiltInTool {
  readonly name: string;
  describe(): ToolDescription;
}

/** A server in this process, which every namespace may call. */
export function builtInServer<Tool extends BuiltInTool>(
  server: string,
  tools: readonly Tool[],
  prepare: (tool: Tool, caller: Caller) => PreparedCall | Unprepared,
): ToolServer {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const describeAll = () => tools.map((tool) => tool.describe());
  return {
    admits: () => true,
    async prepare(name, caller) {
      const tool = byName.get(name);
      return tool ? prepare(tool, caller) : unknownTool(server, name, [...byName.keys()]);
    },
    listTools: async () => ({ status: 'up', tools: describeAll() }),
    offer: async () => ({ kind: 'offer', tools: describeAll() }),
    close: async () => {},
  };
}
