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

/** As `failureOf`, for methods other than `tools/call`. These can fail only with a JSON-RPC error. */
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
  // Leave `$schema` out. Clients differ in which dialects they recognise, and these schemas mean the same in all of
  // them.
  const { $schema: _, ...rest }: Tool['inputSchema'] = JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io })));
  return rest;
}

const errorSchema = z.looseObject({ code: z.string(), message: z.string() });

/**
 * A tool's output schema that accepts either the result or `{error}`, since clients validate error results against it
 * too.
 */
export function outputSchemaOf(shape: z.ZodRawShape): Tool['inputSchema'] {
  const { required = [], ...rest } = jsonSchemaOf(z.looseObject({ error: errorSchema.optional(), ...shape }), 'output');
  return { ...rest, anyOf: [{ required }, { required: ['error'] }] };
}
