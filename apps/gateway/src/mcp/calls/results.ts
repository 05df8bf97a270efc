import type { Problems } from '@belay/platform';
import { type CallToolResult, ProtocolError, ProtocolErrorCode, type Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';

type Body = Record<string, unknown>;

export function toolResult(body: Body): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(body) }], structuredContent: body };
}

export function toolFailure(error: { code: string; message: string }, more: Body = {}): CallToolResult {
  return { ...toolResult({ error, ...more }), isError: true };
}

/** The one place where an error becomes a tool's result. Like HTTP, it masks secrets and logs what it cannot explain. */
export function failureOf(error: unknown, problems: Problems, more?: Body): CallToolResult {
  const { code, detail, diagnostics } = problems.describe(error);
  return toolFailure({ code, message: detail, ...(diagnostics && { diagnostics }) }, more);
}

/** The same for every other method, which can only fail as JSON-RPC does. */
export async function orProtocolError<Result>(problems: Problems, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ProtocolError) throw error;
    const { status, code, detail } = problems.describe(error);
    const number = status < 500 ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
    throw new ProtocolError(number, detail, { code });
  }
}

export function jsonSchemaOf(schema: z.ZodObject, io: 'input' | 'output'): Tool['inputSchema'] {
  // Clients differ in the dialects that they know by name, and these schemas mean the same in all.
  const { $schema: _, ...rest }: Tool['inputSchema'] = JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io })));
  return rest;
}

const errorSchema = z.looseObject({ code: z.string(), message: z.string() });

/** Clients check a failure's body against the output schema too, so it allows for both. */
export function outputSchemaOf(shape: z.ZodRawShape): Tool['inputSchema'] {
  const { required = [], ...rest } = jsonSchemaOf(z.looseObject({ error: errorSchema.optional(), ...shape }), 'output');
  return { ...rest, anyOf: [{ required }, { required: ['error'] }] };
}
