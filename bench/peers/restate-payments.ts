import { createServer } from 'node:http2';
import { createEndpointHandler, type WorkflowContext, workflow } from '@restatedev/restate-sdk';
import { announce } from '../src/compare/serve-jobs.ts';
import { PARTS } from '../src/duplicates/order.ts';
import { connectPayments } from '../src/duplicates/payments-client.ts';

/** Nothing else can have taken it, in Restate's own network namespace. */
const PORT = 9080;

const pay = await connectPayments();

// Each call is in `run`. Its request id is from the context's seeded generator, and so is the same in every attempt.
const orders = workflow({
  name: 'orders',
  handlers: {
    async run(context: WorkflowContext) {
      const receipts: number[] = [];
      for (const part of PARTS) {
        const request = { order: context.key, part, request_id: context.rand.uuidv4() };
        receipts.push(await context.run('pay', () => pay(request)));
      }
      return receipts;
    },
  },
});

announce(createServer(createEndpointHandler({ services: [orders] })), PORT);
