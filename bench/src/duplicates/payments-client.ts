import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Payment } from './order.ts';

/** What a peer's process is told, as JSON in the variable `PAYMENTS`. */
export interface PeerSetup {
  readonly server: { readonly command: string; readonly args: string[] };
  /** Whether each step looks for its payment before it makes it. */
  readonly looksFirst: boolean;
}

/** Gives the body of a peer's step, which makes one payment and gives its receipt. */
export async function connectPayments() {
  const { server, looksFirst }: PeerSetup = JSON.parse(process.env.PAYMENTS ?? '');
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport(server));
  const call = async (name: string, args: Record<string, unknown>) =>
    CallToolResultSchema.parse(await client.callTool({ name, arguments: args })).structuredContent;
  return async (request: Omit<Payment, 'receipt'>): Promise<number> => {
    const listed = looksFirst ? (await call('list_payments', { order: request.order }))?.payments : [];
    const payments: Payment[] = Array.isArray(listed) ? listed : [];
    const earlier = payments.find(({ request_id: id }) => id === request.request_id);
    return Number((earlier ?? (await call('pay', request)))?.receipt);
  };
}
