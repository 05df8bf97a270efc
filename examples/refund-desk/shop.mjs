// A pretend shop, as shop.openapi.yaml describes it. It keeps refunds in memory, and prints each request.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const HOUR = 3_600_000;
const PAGE = 100;

/** Every tenth line is a gift card, which cannot be refunded. */
const linesOf = (count = 0) =>
  Array.from({ length: count }, (_, index) => ({
    id: `line_${index + 1}`,
    price: 199 + index,
    quantity: 1 + (index % 3),
    refundable: index % 10 !== 9,
  }));

/** Orders have an age in place of a date, so the example gives the same amounts on any day. */
const orders = new Map([
  ['small', { days: 3, lines: linesOf(4) }],
  ['large', { days: 10, lines: linesOf(250) }],
  ['old', { days: 45, lines: linesOf(4) }],
]);
/** @type {Map<unknown, { id: string, order: string, amount: number }>} */
const refundsByKey = new Map();

/** @param {unknown} key @param {URLSearchParams} form @returns {[number, unknown]} */
function refund(key, form) {
  if (!key) return [400, { message: 'Send an Idempotency-Key.' }];
  if (refundsByKey.has(key)) return [200, refundsByKey.get(key)];
  const [order, amount] = [form.get('order') ?? '', Number(form.get('amount'))];
  if (!orders.has(order)) return [404, { message: 'There is no such order.' }];
  if (!Number.isInteger(amount) || amount < 1) return [400, { message: 'The amount must be whole cents, above 0.' }];
  if ([...refundsByKey.values()].some((paid) => paid.order === order))
    return [409, { message: `Order ${order} has been refunded already.` }];
  refundsByKey.set(key, { id: `re_${refundsByKey.size + 1}`, order, amount });
  return [200, refundsByKey.get(key)];
}

/** @param {import('node:http').IncomingMessage} request @param {string} body @returns {[number, unknown]} */
function answer(request, body) {
  const { method, url = '', headers } = request;
  const [path = '', query] = url.split('?');
  if (method === 'POST' && path === '/refunds') return refund(headers['idempotency-key'], new URLSearchParams(body));
  const [, id = '', wantsLines] = /^\/orders\/([^/]+)(\/lines)?$/.exec(path) ?? [];
  const order = orders.get(id);
  if (method !== 'GET' || !order) return [404, { message: 'There is no such order.' }];
  const { days, lines } = order;
  if (wantsLines) {
    const after = new URLSearchParams(query).get('starting_after');
    const start = lines.findIndex((line) => line.id === after) + 1;
    return [200, { data: lines.slice(start, start + PAGE), has_more: start + PAGE < lines.length }];
  }
  const total = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  const placed = new Date(Date.now() - (days * 24 + 1) * HOUR);
  return [200, { id, placed_at: placed.toISOString(), total, currency: 'eur' }];
}

const server = createServer((request, response) => {
  text(request).then(
    (body) => {
      const [status, reply] = answer(request, body);
      console.log(`${status} ${request.method} ${request.url} ${body}`.trim());
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    },
    () => response.destroy(),
  );
});
server.listen(Number(process.env.SHOP_PORT ?? 7350), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`The shop is at http://127.0.0.1:${port}`);
});
