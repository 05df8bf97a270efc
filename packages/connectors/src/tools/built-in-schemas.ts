import type { JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { plainObject } from '../results/plain-json.ts';

export const textArgument = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  return plainObject(z.toJSONSchema(schema, { io }));
}

export function describeBadArguments(tool: string, { issues }: z.ZodError): string {
  const problems = issues.map((issue) => `"${issue.path.join('.')}" ${issue.message}`);
  return `Bad arguments for ${tool}: ${problems.join(', ')}.`;
}
