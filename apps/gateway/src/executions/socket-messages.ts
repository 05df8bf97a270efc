import { problemSchema } from '@belay/platform';
import { executionMessageSchema } from '@belay/runtime';
import { z } from 'zod';
import { executeBody } from './execute-request.ts';

export const firstMessage = executeBody.extend({ api_key: z.string().optional() });

const refusal = z.object({
  type: z.literal('error'),
  error: problemSchema.shape.detail,
  code: problemSchema.shape.code,
  diagnostics: problemSchema.shape.diagnostics,
});

export type Refusal = z.infer<typeof refusal>;

/** The JSON Schemas of the WebSocket's messages, which OpenAPI has no place for. */
export function socketJsonSchemas() {
  const replies = [...executionMessageSchema.options, refusal];
  return {
    request: z.toJSONSchema(firstMessage, { io: 'input' }),
    replies: Object.fromEntries(replies.map((reply) => [reply.shape.type.value, z.toJSONSchema(reply)])),
  };
}
