// The SDK's transport passes each request through web streams, which is a third of all that a quick tool call costs.
// So a well-formed `tools/call` of 2025-11-25 or earlier gets this one. The SDK's still answers, or refuses, the rest.

import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { beginEventStream, keepAlive } from '@belay/platform';
import {
  isJsonContentType,
  type JSONRPCMessage,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/server';
import type { FastifyReply } from 'fastify';

/** A call that ends sooner than this has its head and its result sent in one write. */
const HEAD_AFTER_MS = 250;

/** The request's one message, if that is a tool call and the headers are as the protocol asks. */
export function loneToolCall(headers: IncomingHttpHeaders, messages: JSONRPCMessage[]): JSONRPCRequest | undefined {
  const [message, another] = messages;
  if (!message || another || !('id' in message && 'method' in message) || message.method !== 'tools/call') return;
  const { accept = '', 'content-type': type = null, 'mcp-protocol-version': version } = headers;
  const isSupported = version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version.toString());
  const takesBoth = accept.includes('application/json') && accept.includes('text/event-stream');
  return isSupported && takesBoth && isJsonContentType(type) ? message : undefined;
}

/** Hands one request to the server, and writes what the server sends about it as server-sent events. */
export class CallTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  readonly #request: JSONRPCRequest;
  readonly #stream: ServerResponse;
  #headTimer: NodeJS.Timeout | undefined;

  constructor(request: JSONRPCRequest, reply: FastifyReply) {
    this.#request = request;
    this.#stream = beginEventStream(reply);
  }

  async start(): Promise<void> {
    this.#headTimer = setTimeout(() => {
      this.#stream.flushHeaders();
      keepAlive(this.#stream);
    }, HEAD_AFTER_MS);
    this.#stream.once('close', () => this.#stream.writableEnded || void this.close());
  }

  /** Call it once the server has connected. */
  deliver(): void {
    if (this.#stream.destroyed) void this.close();
    else this.onmessage?.(this.#request);
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const isReply = !('method' in message);
    // A message about no request belongs on the client's listening stream.
    if (this.#stream.writableEnded || (!isReply && options?.relatedRequestId === undefined)) return;
    const event = `event: message\ndata: ${JSON.stringify(message)}\n\n`;
    if (!isReply) return void this.#stream.write(event);
    clearTimeout(this.#headTimer);
    this.#stream.end(event);
  }

  async close(): Promise<void> {
    clearTimeout(this.#headTimer);
    this.#stream.end();
    this.onclose?.();
  }
}
