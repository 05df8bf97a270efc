// Tells Belay that one of Ada's orders was cancelled. Sending one event id again is a repeated delivery.
import { deliver } from './webhook.mjs';

const [order, id = `evt_${order}`] = process.argv.slice(2);
if (!order || !process.env.WEBHOOK_SECRET) {
  console.error('Usage: WEBHOOK_SECRET=... node send.mjs ORDER [EVENT_ID]');
  process.exit(2);
}

const response = await deliver({ id, type: 'order.cancelled', data: { object: { id: order, customer: 'ada' } } });
console.log(response.status, await response.text());
process.exitCode = response.ok ? 0 : 1;
