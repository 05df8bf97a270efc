import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '@belay/testkit';

const ID = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };

/**
 * An MCP server, an HTTP service and an A2A agent at one address. Each counts a call under its `tag`, as a tool behind
 * a proxy has its effect, and then answers the first with the `status` or the JSON-RPC `code` that the call names.
 */
export async function serveCountingPeers() {
  const effects = new Map<string, number>();
  const withdrawn = new Set<string>();
  const tools = () => [
    { name: 'pay', inputSchema: { type: 'object' } },
    { name: 'typed', inputSchema: ID, outputSchema: { type: 'object', required: ['paid'] } },
    ...['upsert', 'pooled_upsert'].map((name) => ({
      name,
      inputSchema: { type: 'object' },
      annotations: { idempotentHint: !withdrawn.has(name) },
    })),
  ];

  const { url, close } = await serveOnLoopback(async (request, response) => {
    const send = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url.includes('agent-card')) {
      // As the official SDKs write it: no empty list is there.
      const supportedInterfaces = [{ url: `${url}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
      return send({ name: 'Bank', version: '1', supportedInterfaces, capabilities: {} });
    }
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(await text(request));
    const { id, method, params } = message;
    const answer = (fields) => send({ jsonrpc: '2.0', id, ...fields });
    if (method === 'initialize') {
      const serverInfo = { name: 'bank', version: '1' };
      return answer({ result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo } });
    }
    if (method === 'tools/list') return answer({ result: { tools: tools() } });
    if (method === 'server/discover') return answer({ error: { code: -32_601, message: 'Unknown' } });
    if (method?.startsWith('notifications/')) return response.writeHead(202).end();

    const data = params?.message?.parts[0].data;
    const { tag, status, code, withdraw } = params?.arguments ?? data?.input ?? data ?? message;
    effects.set(tag, (effects.get(tag) ?? 0) + 1);
    if (withdraw) withdrawn.add(params.name);
    if (effects.get(tag) === 1 && status) return response.writeHead(status).end();
    if (effects.get(tag) === 1 && code) return answer({ error: { code, message: 'It went wrong' } });
    if (method === undefined) return send({ paid: true });
    const reply = { message: { messageId: 'reply', role: 'ROLE_AGENT', parts: [{ text: 'Paid' }] } };
    return answer({ result: data ? reply : { content: [], structuredContent: { paid: true } } });
  });
  return { url, close, effects };
}
