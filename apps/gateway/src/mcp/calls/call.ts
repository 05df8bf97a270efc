import { VERSION } from '@belay/platform/this-package';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import {
  type CallToolResult,
  type InputRequiredResult,
  McpServer,
  type McpServerOptions,
  ProtocolError,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Connection } from '../transport/connection.ts';
import { wordRefusals } from '../transport/word-refusals.ts';
import { failureOf } from './results.ts';

/** One `tools/call`. Its signal also fires when the client cancels, which stops the waiting and never the run. */
export interface Call extends Connection {
  readonly server: Server;
  readonly context: ServerContext;
  /** When the reply is due, as a `performance.now()` time. */
  readonly deadline: number;
  /** From `_meta["belay/idempotencyKey"]`, which is where Belay's own MCP client sends it. */
  readonly idempotencyKey: string | undefined;
}

export type CallOutcome = CallToolResult | InputRequiredResult;

/** Another server's JSON-RPC error, which the client gets as such. */
export class RelayedError extends ProtocolError {}

/** Creates an MCP server that turns every other error of a tool call into an error result. */
export function createServer(
  connection: Connection,
  { capabilities = {}, ...options }: McpServerOptions,
  callTool: (call: Call, name: string, given: JsonObject) => Promise<CallOutcome>,
): Server {
  // Only `McpServer` can install extensions. It is given no capabilities here, so that it does not add its own
  // handlers, whose errors are plain text.
  const { server } = new McpServer({ name: 'belay', title: 'Belay', version: VERSION }, options);
  server.registerCapabilities(capabilities);
  wordRefusals(server);
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    try {
      const idempotencyKey = context.mcpReq._meta?.['belay/idempotencyKey'];
      if (idempotencyKey !== undefined && typeof idempotencyKey !== 'string')
        throw new BelayError('invalid_request', '_meta["belay/idempotencyKey"] must be text.');
      const signal = AbortSignal.any([connection.signal, context.mcpReq.signal]);
      const deadline = performance.now() + connection.waitMs;
      const call = { ...connection, server, context, signal, deadline, idempotencyKey };
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- whatever JSON.parse gives is Json.
      const outcome = await callTool(call, params.name, (params.arguments ?? {}) as JsonObject);
      const { reason } = connection.signal;
      // If the key was revoked during the wait, withhold the result.
      if (reason instanceof BelayError && reason.code === 'unauthorized') throw reason;
      return outcome;
    } catch (error) {
      if (error instanceof RelayedError) throw error;
      return failureOf(error, connection.problems);
    }
  });
  return server;
}

export function timeLeft({ deadline }: Call): number {
  return Math.max(0, deadline - performance.now());
}
