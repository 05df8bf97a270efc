// A pretend shop with a REST API, and a shipping agent made with the official A2A SDK. Neither knows of Belay.
/* oxlint-disable typescript/no-unsafe-call, typescript/no-unsafe-member-access, typescript/no-unsafe-argument -- Express comes with no types. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { AgentCard, Message } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
// @ts-expect-error Express comes with no types.
import express from 'express';

const app = express();
const listener = app.listen(Number(process.env.BACKENDS_PORT ?? 7352), '127.0.0.1');
await once(listener, 'listening');
const url = `http://127.0.0.1:${listener.address().port}`;

/** @typedef {{ order: string, amount: number }} Refund */
/** @typedef {(request: { params: { id: string }, body: Refund }, response: { json(body: object): void }) => void} Route */

/** @type {Refund[]} */
const refunds = [];
/** @type {Route} */
const getOrder = ({ params: { id } }, response) =>
  response.json({ id, total: 12_000, refunds: refunds.filter(({ order }) => order === id) });
/** @type {Route} */
const refund = ({ body: { order, amount } }, response) => {
  refunds.push({ order, amount });
  response.json({ order, amount });
};
app.get('/orders/:id', getOrder);
app.post('/refunds', express.json(), refund);

const card = AgentCard.fromJSON({
  name: 'Shipping',
  description: 'Knows where parcels are.',
  version: '1',
  capabilities: {},
  supportedInterfaces: [{ url: `${url}/shipping`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  skills: [{ id: 'track', name: 'Track', description: 'Finds the parcel of an order.', tags: ['parcels'] }],
});
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
  async execute({ contextId, userMessage }, bus) {
    const text = userMessage.parts.map(({ content }) => (content?.$case === 'text' ? content.value : '')).join(' ');
    const order = /\d+/.exec(text)?.[0];
    const parts = [{ text: order ? `Order ${order} arrives tomorrow.` : 'Name an order by its number.' }];
    bus.publish(
      AgentEvent.message(Message.fromJSON({ messageId: randomUUID(), contextId, role: 'ROLE_AGENT', parts })),
    );
  },
  // It answers at once, so there is never a task to cancel.
  cancelTask: () => Promise.resolve(),
});
app.use('/shipping/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
app.use('/shipping', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));

process.stdout.write(`The shop and the agent are at ${url}\n`);
