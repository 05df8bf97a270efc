// A pretend shop, as shop.openapi.yaml describes it. It keeps refunds in memory, and prints each request.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { deliver } from './webhook.mjs';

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
  ['huge', { days: 3, lines: linesOf(900) }],
  ['old', { days: 45, lines: linesOf(4) }],
  ['slow', { days: 3, lines: linesOf(4) }],
  ['unlucky', { days: 3, lines: linesOf(4) }],
]);
/** @type {{ id: string, order: string, amount: number, reference: string }[]} */
const refunds = [];

/** Tells Belay that a refund has gone through, and tries again while Belay is down. @param {string} id */
async function announce(id) {
  const event = { id: `evt_${id}`, type: 'refund.updated', data: { object: { id, status: 'succeeded' } } };
  do await sleep(1000);
  while (!(await deliver(event).catch(() => undefined))?.ok);
  console.log(`Sent refund.updated for ${id}`);
}

/** Pays for every request: this shop ignores Idempotency-Key. @param {URLSearchParams} form @returns {[number, unknown]} */
function pay(form) {
  const [order, amount] = [form.get('order') ?? '', Number(form.get('amount'))];
  if (!orders.has(order)) return [404, { message: 'There is no such order.' }];
  if (!Number.isInteger(amount) || amount < 1) return [400, { message: 'The amount must be whole cents, above 0.' }];
  const refund = { id: `re_${refunds.length + 1}`, order, amount, reference: form.get('reference') ?? '' };
  refunds.push(refund);
  void announce(refund.id);
  return [200, refund];
}

/** The ledger refuses the first refund of the order `unlucky`. @param {string} id @returns {[number, unknown]} */
function book(id) {
  const refused = refunds.find((refund) => refund.order === 'unlucky');
  return id === refused?.id ? [409, { message: 'The ledger is closed.' }] : [200, {}];
}

/** @param {import('node:http').IncomingMessage} request @param {string} body @returns {[number, unknown]} */
function answer({ method, url = '' }, body) {
  const [path = '', search] = url.split('?');
  const query = new URLSearchParams(search);
  const [, kind, id = '', part] = path.split('/');
  if (kind === 'ledger') return book(id);
  if (kind === 'refunds') {
    if (method === 'GET') return [200, { data: refunds.filter((refund) => refund.order === query.get('order')) }];
    return part === 'reverse' ? [200, {}] : pay(new URLSearchParams(body));
  }
  const order = orders.get(id);
  if (!order) return [404, { message: 'There is no such order.' }];
  if (part === 'status') return [200, {}];
  const { days, lines } = order;
  if (part === 'lines') {
    const after = query.get('starting_after');
    const start = lines.findIndex((line) => line.id === after) + 1;
    return [200, { data: lines.slice(start, start + PAGE), has_more: start + PAGE < lines.length }];
  }
  const total = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  const placed = new Date(Date.now() - (days * 24 + 1) * HOUR);
  return [200, { id, placed_at: placed.toISOString(), total, currency: 'eur' }];
}

const server = createServer((request, response) => {
  text(request).then(
    async (body) => {
      const [status, reply] = answer(request, body);
      console.log(`${status} ${request.method} ${request.url} ${body}`.trim());
      // The order `slow` has been paid by now, but its reply is late: time enough to kill Belay.
      if (new URLSearchParams(body).get('order') === 'slow') await sleep(20_000);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    },
    () => response.destroy(),
  );
});
server.listen(Number(process.env.SHOP_PORT ?? 7350), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`The shop is at http://127.0.0.1:${port}`);
});
