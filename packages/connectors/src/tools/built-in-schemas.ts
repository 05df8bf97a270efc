import type { JsonObject } from '@belay/workflow-model';
import { z } from 'zod';

export const textArgument = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  const plain: JsonObject = JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io })));
  return plain;
}

export function describeBadArguments(tool: string, { issues }: z.ZodError): string {
  const problems = issues.map((issue) => `"${issue.path.join('.')}" ${issue.message}`);
  return `Bad arguments for ${tool}: ${problems.join(', ')}.`;
}
