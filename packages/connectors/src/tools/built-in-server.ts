import type { CallingRun, PreparedCall, ToolDescription, Unprepared } from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { plainObject } from '../results/call-result.ts';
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
  prepare: (tool: Tool, caller: CallingRun) => PreparedCall | Unprepared,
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

export const textArgument = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  return plainObject(z.toJSONSchema(schema, { io }));
}

export function describeBadArguments(tool: string, { issues }: z.ZodError): string {
  const problems = issues.map((issue) => `"${issue.path.join('.')}" ${issue.message}`);
  return `Bad arguments for ${tool}: ${problems.join(', ')}.`;
}
