import { VERSION } from '@belay/platform/this-package';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import {
  type CallToolResult,
  type InputRequiredResult,
  McpServer,
  type McpServerOptions,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Connection } from '../transport/connection.ts';
import { failureOf } from './results.ts';

/** One `tools/call`. Its signal also fires when the client cancels, which stops the waiting and never the run. */
export interface Call extends Connection {
  readonly server: Server;
  readonly context: ServerContext;
  /** By `performance.now()`: when the client must have its answer. */
  readonly deadline: number;
  /** From `_meta`, where Belay itself sends one. */
  readonly idempotencyKey: string | undefined;
}

export type CallOutcome = CallToolResult | InputRequiredResult;

/** A server on which no tool call throws. */
export function createServer(
  connection: Connection,
  { capabilities = {}, ...options }: McpServerOptions,
  callTool: (call: Call, name: string, given: JsonObject) => Promise<CallOutcome>,
): Server {
  // Only `McpServer` installs extensions. Told of no capability, it adds none of its handlers, whose errors are plain text.
  const { server } = new McpServer({ name: 'belay', title: 'Belay', version: VERSION }, options);
  server.registerCapabilities(capabilities);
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
      // A key that was revoked during the wait is told nothing more.
      if (reason instanceof BelayError && reason.code === 'unauthorized') throw reason;
      return outcome;
    } catch (error) {
      return failureOf(error, connection.problems);
    }
  });
  return server;
}

export function timeLeft({ deadline }: Call): number {
  return Math.max(0, deadline - performance.now());
}
