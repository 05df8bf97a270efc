import type { CallToolResult, Tool, ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { invalidRequest } from '../../http/validation.pipe.ts';
import type { Call } from '../calls/call.ts';
import { jsonSchemaOf, outputSchemaOf, toolResult } from '../calls/results.ts';

export interface CaseTool {
  readonly definition: Tool;
  call(call: Call, given: Record<string, unknown>): Promise<CallToolResult>;
}

/** One of the fixed tools: its schemas check the arguments, and are what `tools/list` shows. */
export function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  facts: {
    name: string;
    title: string;
    description: string;
    annotations: ToolAnnotations;
    input: Input;
    output: Output;
  },
  work: (call: Call, given: z.output<z.ZodObject<Input>>) => Promise<z.input<z.ZodObject<Output>>>,
): CaseTool {
  const { input, output, ...labels } = facts;
  const schema = z.strictObject(input);
  return {
    definition: { ...labels, inputSchema: jsonSchemaOf(schema, 'input'), outputSchema: outputSchemaOf(output) },
    async call(call, given) {
      // Models often fill an argument that they do not need with null.
      const meant = Object.entries(given).filter(([name, value]) => value !== null || name === 'outputData');
      const parsed = schema.safeParse(Object.fromEntries(meant));
      if (!parsed.success) throw invalidRequest(parsed.error.issues);
      return toolResult(await work(call, parsed.data));
    },
  };
}
