// Delivers an event to the refund desk, signed as Stripe signs.
import { createHmac } from 'node:crypto';

const { WEBHOOK_SECRET: secret = '', BELAY_PORT: port = 7340 } = process.env;

/** @param {object} event */
export function deliver(event) {
  const body = JSON.stringify(event);
  const time = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
  return fetch(`http://127.0.0.1:${port}/hooks/refund-desk`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'stripe-signature': `t=${time},v1=${signature}` },
    body,
  });
}
