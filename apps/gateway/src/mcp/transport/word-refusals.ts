import { describeKind } from '@belay/runtime';
import { INVALID_PARAMS, type JSONRPCMessage, type Server } from '@modelcontextprotocol/server';
import { z } from 'zod';

const issuesSchema = z.array(
  z.object({ path: z.array(z.union([z.string(), z.number()])), expected: z.string().optional() }),
);

/**
 * The SDK checks a request's params before any handler sees them, and refuses with its validator's issues as JSON. It
 * has no hook for that, so the refusal is put into words as it leaves.
 */
export function wordRefusals(server: Server): void {
  const connect = server.connect.bind(server);
  server.connect = (transport) => {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => send(worded(message), options);
    return connect(transport);
  };
}

function worded(message: JSONRPCMessage): JSONRPCMessage {
  if (!('error' in message) || message.error.code !== INVALID_PARAMS) return message;
  const [, json] = /^Invalid [\w/ ]+: (\[\n.*\])$/s.exec(message.error.message) ?? [];
  const [issue] = (json && issuesSchema.safeParse(JSON.parse(json)).data) || [];
  if (!issue) return message;
  const rule = issue.expected === undefined ? 'is not as MCP specifies' : `must be ${describeKind(issue.expected)}`;
  const text = `The request is not valid. ${issue.path.join('.')}: ${rule}`;
  return { ...message, error: { ...message.error, message: text } };
}
