import { createServer } from 'node:http';
import { DBOS } from '@dbos-inc/dbos-sdk';
import { announce } from '../src/compare/serve-jobs.ts';
import { PARTS } from '../src/duplicates/order.ts';
import { connectPayments } from '../src/duplicates/payments-client.ts';

const pay = await connectPayments();

// Each call is a step. Its request id is made of the workflow's id, and so is the same in every attempt.
const payOrder = DBOS.registerWorkflow(
  async (order: string) => {
    const receipts: number[] = [];
    for (const part of PARTS) {
      const request = { order, part, request_id: `${DBOS.workflowID}/${part}` };
      receipts.push(await DBOS.runStep(() => pay(request), { name: 'pay' }));
    }
    return receipts;
  },
  { name: 'order' },
);

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl: process.env.DATABASE_URL,
  runAdminServer: false,
  enableOTLP: false,
  logLevel: 'error',
});
await DBOS.launch();

// POST /ORDER starts the order's workflow, and GET /ORDER gives its receipts once it has completed.
async function answer(method: string, order: string): Promise<object> {
  if (method === 'POST') return { id: (await DBOS.startWorkflow(payOrder, { workflowID: order })(order)).workflowID };
  const run = await DBOS.getWorkflowStatus(order);
  return run?.status === 'SUCCESS' ? { receipts: await DBOS.getResult(order) } : {};
}

announce(
  createServer(({ method = '', url = '' }, response) => {
    answer(method, url.slice(1)).then(
      (reply) => response.end(JSON.stringify(reply)),
      (error: unknown) => response.writeHead(500).end(String(error)),
    );
  }),
);
