import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempDir } from '@belay/testkit';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Payment } from './order.ts';

const RELAY = fileURLToPath(new URL('relay.ts', import.meta.url));
const TOOLS = [
  { name: 'pay', inputSchema: { type: 'object' as const } },
  { name: 'list_payments', inputSchema: { type: 'object' as const }, annotations: { readOnlyHint: true } },
];

export type PaymentsServer = Awaited<ReturnType<typeof startPaymentsServer>>;

/**
 * The MCP server whose record is the evidence. `pay` stores the request's id, but pays again under the same one unless
 * `honoursKeys` is set. It never answers an order's first call for one of `heldParts`. Every other such call has its
 * effect, and the rest have none, so an engine that is killed then cannot know which it was.
 */
export async function startPaymentsServer(honoursKeys: boolean, heldParts: readonly number[]) {
  const payments: Payment[] = [];
  const held = new Map(heldParts.map((part) => [part, new Set<string>()]));
  const paymentsOf = (order: string) => payments.filter((payment) => payment.order === order);

  function pay(request: Omit<Payment, 'receipt'>): Payment {
    const earlier = honoursKeys && payments.find(({ request_id: id }) => id === request.request_id);
    if (earlier) return earlier;
    const payment = { ...request, receipt: payments.length + 1 };
    payments.push(payment);
    return payment;
  }

  function call(tool: string, args: Record<string, unknown>, key: unknown): object | Promise<never> {
    const [order, part, id] = [String(args.order), Number(args.part), args.request_id ?? key];
    if (tool === 'list_payments') return { payments: paymentsOf(order) };
    if (typeof id !== 'string') throw new Error('The payment has no request id.');
    const request = { order, part, request_id: id };
    const orders = held.get(part);
    if (!orders || orders.has(order)) return pay(request);
    if (orders.add(order).size % 2 === 1) pay(request);
    return new Promise<never>(() => undefined);
  }

  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket.on('error', () => undefined));
    const server = new Server({ name: 'payments', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
    server.setRequestHandler(
      CallToolRequestSchema,
      async ({ params: { name, arguments: args = {}, _meta: meta } }) => ({
        content: [],
        structuredContent: await call(name, args, meta?.['belay/idempotencyKey']),
      }),
    );
    void server.connect(new StdioServerTransport(socket, socket));
  });
  const path = join(await tempDir(), 'payments.sock');
  await once(listener.listen(path), 'listening');
  return {
    /** How an engine starts its connection. */
    command: { command: process.execPath, args: [RELAY, path] },
    paymentsOf,
    heldCalls: (part: number) => held.get(part)?.size ?? 0,
    [Symbol.dispose]() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
