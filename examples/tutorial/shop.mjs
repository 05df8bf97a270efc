// A pretend shop, as an MCP server. It uses no library, so that the folder works wherever it is copied.
// Each thing that it does becomes a line of shop.log.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{ order: string, amount?: number, text?: string }} Arguments */

const order = { type: 'string' };
const TOOLS = [
  {
    name: 'get_order',
    description: "Gives an order's total.",
    inputSchema: { type: 'object', properties: { order }, required: ['order'] },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'refund',
    description: 'Pays money back. For the order SLOW, the reply takes five minutes.',
    inputSchema: { type: 'object', properties: { order, amount: { type: 'number' } }, required: ['order', 'amount'] },
  },
  {
    name: 'send_email',
    description: "Writes to an order's customer.",
    inputSchema: { type: 'object', properties: { order, text: { type: 'string' } }, required: ['order', 'text'] },
  },
];

/** @type {(name: string, given: Arguments) => Promise<object>} */
async function call(name, given) {
  if (name === 'get_order') return { total: 40 };
  appendFileSync('shop.log', `${given.order} ${name}: ${given.amount ?? given.text}\n`);
  if (name === 'send_email') return { sent: true };
  if (given.order === 'SLOW') await sleep(300_000, null, { ref: false });
  return { refunded: given.amount };
}

/** @type {(method: string, params: { name: string, arguments: Arguments }) => Promise<object>} */
async function answer(method, params) {
  if (method === 'initialize') {
    const serverInfo = { name: 'shop', version: '1' };
    return { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } };
  }
  if (method === 'ping') return { result: {} };
  if (method === 'tools/list') return { result: { tools: TOOLS } };
  if (method === 'tools/call' && TOOLS.some(({ name }) => name === params.name)) {
    return { result: { content: [{ type: 'text', text: JSON.stringify(await call(params.name, params.arguments)) }] } };
  }
  return { error: { code: -32601, message: 'There is no such method or tool.' } };
}

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{ id?: number | string, method: string, params: { name: string, arguments: Arguments } }} */
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  void answer(method, params).then((reply) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply })));
}
