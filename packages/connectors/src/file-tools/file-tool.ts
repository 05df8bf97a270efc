import type { ToolDescription } from '@belay/runtime';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import type { z } from 'zod';
import { describeBadArguments, jsonSchemaOf, textArgument } from '../tools/built-in-schemas.ts';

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
      return Promise.reject(new BelayError('invalid_arguments', describeBadArguments(name, parsed.error)));
    },
  };
}
