import type { ToolDescription } from '@belay/runtime';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';

export interface FileContext {
  /** The caller's workspace, which may not exist yet. */
  readonly root: string;
  readonly resultBytes: number;
}

export interface FileTool {
  readonly name: string;
  describe(): ToolDescription;
  run(args: JsonObject, context: FileContext): Promise<JsonObject>;
}

interface Definition<Input, Output> {
  readonly name: string;
  readonly description: string;
  readonly annotations: JsonObject;
  readonly input: z.ZodType<Input>;
  readonly output: z.ZodType<Output>;
  run(input: Input, context: FileContext): Promise<Output>;
}

export const textArgument = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });
export const pathArgument = textArgument.describe('Relative to the workspace');

export function defineFileTool<Input, Output extends JsonObject>(definition: Definition<Input, Output>): FileTool {
  const { name, description, annotations, input, output } = definition;
  return {
    name,
    describe: () => ({
      name,
      description,
      inputSchema: jsonSchemaOf(input, 'input'),
      outputSchema: jsonSchemaOf(output, 'output'),
      annotations: { ...annotations, openWorldHint: false },
    }),
    run(args, context) {
      const parsed = input.safeParse(args);
      if (parsed.success) return definition.run(parsed.data, context);
      const problems = parsed.error.issues.map((issue) => `"${issue.path.join('.')}" ${issue.message}`);
      return Promise.reject(new BelayError('invalid_arguments', `Bad arguments for ${name}: ${problems.join(', ')}.`));
    },
  };
}

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  const plain: JsonObject = JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io })));
  return plain;
}
