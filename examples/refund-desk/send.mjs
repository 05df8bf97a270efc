// Tells Belay that an order was cancelled, signed as Stripe signs. Sending one event id again is a repeated delivery.
import { createHmac } from 'node:crypto';

const [order, id = `evt_${order}`] = process.argv.slice(2);
const { WEBHOOK_SECRET: secret, BELAY_PORT: port = 7340 } = process.env;
if (!order || !secret) {
  console.error('Usage: WEBHOOK_SECRET=... node send.mjs ORDER [EVENT_ID]');
  process.exit(2);
}

const body = JSON.stringify({ id, type: 'order.cancelled', data: { object: { id: order } } });
const time = Math.floor(Date.now() / 1000);
const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
const response = await fetch(`http://127.0.0.1:${port}/hooks/refund-desk`, {
  method: 'POST',
  headers: { 'content-type': 'application/json', 'stripe-signature': `t=${time},v1=${signature}` },
  body,
});
console.log(response.status, await response.text());
process.exitCode = response.ok ? 0 : 1;
