// An MCP server, a REST API and an A2A agent behind OAuth. Each has the same effects: `whoami`, `write`, `erase`, which
// needs the scope `admin`, and `leak`, which answers with the token. The others answer `{account, scopes}`.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { type AllowedCall, type Caller, type ProtectionOptions, protect, sendJson } from './protected-server.ts';
import type { OAuthProvider } from './provider.ts';

const EFFECTS = ['whoami', 'write', 'erase', 'leak'];

function answerTo(effect: string, { account, scopes, token }: Caller) {
  return effect === 'leak' ? { said: `I was sent ${token}` } : { account, scopes };
}

type McpTransport = 'stateless' | 'sessions' | 'sse';

/** Each effect is a tool, which takes an optional `text`. Only `whoami` is read-only. */
export async function startProtectedMcp(
  provider: OAuthProvider,
  options: ProtectionOptions & { readonly transport?: McpTransport } = {},
) {
  const toolCall = z.object({ method: z.literal('tools/call'), params: z.object({ name: z.string() }) });
  const handle = await mcpEndpoint(options.transport ?? 'stateless');
  return protect(provider, options, {
    path: options.transport === 'sse' ? '/sse' : '/mcp',
    effectOf: (_request, body) => toolCall.safeParse(body).data?.params.name,
    handle(call) {
      // The SDK hands a request's `auth` to the tool.
      Object.assign(call.request, { auth: call.caller });
      return handle(call);
    },
  });
}

const tools = EFFECTS.map((name) => ({
  name,
  inputSchema: { type: 'object' as const, properties: { text: { type: 'string' } } },
  annotations: { readOnlyHint: name === 'whoami' },
}));

function callTool(name: string, auth: unknown) {
  const answer = answerTo(name, z.custom<Caller>().parse(auth));
  return { content: [{ type: 'text' as const, text: JSON.stringify(answer) }], structuredContent: answer };
}

async function mcpEndpoint(kind: McpTransport): Promise<(call: AllowedCall) => unknown> {
  const about = [{ name: 'protected', version: '1.0.0' }, { capabilities: { tools: {} } }] as const;
  if (kind === 'stateless') {
    const { toNodeHandler } = await import('@modelcontextprotocol/node');
    const { createMcpHandler, Server } = await import('@modelcontextprotocol/server');
    const handle = toNodeHandler(
      createMcpHandler(() => {
        const server = new Server(...about);
        server.setRequestHandler('tools/list', () => ({ tools }));
        server.setRequestHandler('tools/call', ({ params }, { http }) => callTool(params.name, http?.authInfo));
        return server;
      }),
    );
    return ({ request, response, body }) => handle(request, response, body);
  }
  const { Server } = await import('@modelcontextprotocol/sdk/server/index.js');
  const { CallToolRequestSchema, ListToolsRequestSchema } = await import('@modelcontextprotocol/sdk/types.js');
  const newServer = () => {
    const server = new Server(...about);
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { authInfo }) => callTool(params.name, authInfo));
    return server;
  };
  // A session belongs to the account that opened it. Any other gets a 404.
  const sessions = new Map<string, (call: AllowedCall) => unknown>();
  const keyOf = ({ account }: Caller, id: unknown) => JSON.stringify([account, id]);
  const resume = (call: AllowedCall, id: unknown) => {
    const session = sessions.get(keyOf(call.caller, id));
    return session ? session(call) : call.response.writeHead(404).end();
  };
  if (kind === 'sse') {
    const { SSEServerTransport } = await import('@modelcontextprotocol/sdk/server/sse.js');
    return (call) => {
      const { method, url } = call.request;
      if (method !== 'GET') return resume(call, new URLSearchParams(url?.split('?')[1]).get('sessionId'));
      const transport = new SSEServerTransport('/messages', call.response);
      sessions.set(keyOf(call.caller, transport.sessionId), ({ request, response, body }) =>
        transport.handlePostMessage(request, response, body),
      );
      return newServer().connect(transport);
    };
  }
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  return async (call) => {
    const given = call.request.headers['mcp-session-id'];
    if (given !== undefined) return resume(call, given);
    const id = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    sessions.set(keyOf(call.caller, id), ({ request, response, body }) =>
      transport.handleRequest(request, response, body),
    );
    await newServer().connect(transport);
    return resume(call, id);
  };
}

/** Each effect is a path, such as `/write`, which takes any method. `/openapi.json` describes them and needs no token. */
export function startProtectedApi(provider: OAuthProvider, options: ProtectionOptions = {}) {
  const effectOf = ({ url }: IncomingMessage) => EFFECTS.find((name) => url?.split('?')[0] === `/${name}`);
  const paths = EFFECTS.map((name) => [
    `/${name}`,
    { [name === 'whoami' ? 'get' : 'post']: { operationId: name, responses: { 200: { description: 'Done' } } } },
  ]);
  const description = {
    openapi: '3.1.0',
    info: { title: 'Protected', version: '1' },
    paths: Object.fromEntries(paths),
  };
  return protect(provider, options, {
    path: '',
    documents: (url) => ({ '/openapi.json': { ...description, servers: [{ url }] } }),
    effectOf,
    handle({ request, response, caller }) {
      const effect = effectOf(request);
      return effect ? sendJson(response, answerTo(effect, caller)) : response.writeHead(404).end();
    },
  });
}

/** A message whose text is the name of an effect has that effect, and any other has `write`. Its card needs no token. */
export async function startProtectedAgent(provider: OAuthProvider, options: ProtectionOptions = {}) {
  const { AgentCard, Task } = await import('@a2a-js/sdk');
  const { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } = await import('@a2a-js/sdk/server');
  const { jsonRpcHandler, UserBuilder } = await import('@a2a-js/sdk/server/express');
  const { default: express } = await import('express');
  const sent = z.object({ params: z.object({ message: z.object({ parts: z.array(z.looseObject({})) }) }) });
  const effectOf = (body: unknown) => {
    const parts = sent.safeParse(body).data?.params.message.parts;
    return parts && (EFFECTS.find((name) => parts.some((part) => part['text'] === name)) ?? 'write');
  };
  const cardAt = (origin: string) => ({
    name: 'Protected',
    description: 'Says whose token it was sent.',
    version: '1',
    capabilities: {},
    supportedInterfaces: [{ url: `${origin}/`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    skills: [{ id: 'whoami', name: 'Who am I', description: 'Names the account.' }],
  });
  const tasks = new InMemoryTaskStore();
  return protect(provider, options, {
    path: '',
    documents: (origin) => ({ '/.well-known/agent-card.json': cardAt(origin) }),
    effectOf: (_request, body) => effectOf(body),
    handle({ request, response, body, caller }) {
      const artifacts = [{ artifactId: 'answer', parts: [{ data: answerTo(effectOf(body) ?? '', caller) }] }];
      const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(cardAt(caller.resource)), tasks, {
        async execute({ taskId: id, contextId }, bus) {
          const status = { state: 'TASK_STATE_COMPLETED' };
          bus.publish(AgentEvent.task(Task.fromJSON({ id, contextId, status, artifacts })));
          bus.finished();
        },
        async cancelTask() {},
      });
      const app = express().use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
      app(Object.assign(request, { body }), response);
    },
  });
}
