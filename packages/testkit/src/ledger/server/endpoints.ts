import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { EventStore } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isCurrent, type ServerOptions } from './options.ts';
import type { Tools } from './tools.ts';

interface Endpoint {
  handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<unknown>;
  expireSessions(): void;
}

export function createEndpoint(options: ServerOptions, tools: Tools): Promise<Endpoint> {
  if (options.transport === 'sse') return sseEndpoint(options, tools);
  return isCurrent(options) ? statelessEndpoint(tools) : sessionEndpoint(options, tools);
}

async function statelessEndpoint(tools: Tools): Promise<Endpoint> {
  const { toNodeHandler } = await import('@modelcontextprotocol/node');
  const { createMcpHandler } = await import('@modelcontextprotocol/server');
  const { currentServer } = await import('./current-server.ts');
  const handler = createMcpHandler(() => currentServer(tools, announce));
  function announce(): void {
    handler.notify.toolsChanged();
  }
  return { handle: toNodeHandler(handler), expireSessions() {} };
}

async function sessionEndpoint(options: ServerOptions, tools: Tools): Promise<Endpoint> {
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const { olderServer } = await import('./older-server.ts');
  const sessions = new Map<unknown, InstanceType<typeof StreamableHTTPServerTransport>>();

  async function openSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id): void => void sessions.set(id, transport),
      eventStore: options.resumable ? createEventStore() : undefined,
    });
    await olderServer(tools, options).connect(transport);
    return transport;
  }

  return {
    async handle(request, response, body) {
      const id = request.headers['mcp-session-id'];
      const transport = id === undefined ? await openSession() : sessions.get(id);
      return transport ? transport.handleRequest(request, response, body) : response.writeHead(404).end();
    },
    expireSessions: () => sessions.clear(),
  };
}

async function sseEndpoint(options: ServerOptions, tools: Tools): Promise<Endpoint> {
  const { SSEServerTransport } = await import('@modelcontextprotocol/sdk/server/sse.js');
  const createServer = isCurrent(options)
    ? await import('./current-server.ts').then((module) => () => module.currentServer(tools))
    : await import('./older-server.ts').then((module) => () => module.olderServer(tools, options));
  const sessions = new Map<unknown, InstanceType<typeof SSEServerTransport>>();
  return {
    async handle(request, response, body) {
      if (request.method === 'GET') {
        const transport = new SSEServerTransport('/messages', response);
        sessions.set(transport.sessionId, transport);
        return createServer().connect(transport);
      }
      const transport = sessions.get(new URLSearchParams(request.url?.split('?')[1]).get('sessionId'));
      return transport ? transport.handlePostMessage(request, response, body) : response.writeHead(404).end();
    },
    expireSessions: () => sessions.clear(),
  };
}

/** An event's id is its position. */
function createEventStore(): EventStore {
  const events: { stream: string; message: JSONRPCMessage }[] = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message }) - 1),
    async replayEventsAfter(lastId, { send }) {
      const stream = events[Number(lastId)]?.stream ?? '';
      for (const [id, event] of events.entries()) {
        if (id > Number(lastId) && event.stream === stream) await send(String(id), event.message);
      }
      return stream;
    },
  };
}
