import { HttpApi } from '../http-api.ts';
import { openRig } from '../rig.ts';
import { type Engine, PARTS, type Payment } from './order.ts';
import type { PaymentsServer } from './payments-server.ts';

/** The settings of the tool `pay`, for each of Belay's rows. */
export const KEYED = { idempotency_argument: 'request_id' };
export const RECONCILED = {
  reconcile: {
    tool: 'list_payments',
    arguments: { order: '${{ args.order }}' },
    happened: 'result.payments.exists(p, p.request_id == key)',
    result: '${{ result.payments.filter(p, p.request_id == key)[0] }}',
    retry_after: '1 second',
  },
};

const WORKFLOW = {
  id: 'order',
  name: 'Order',
  steps: [
    ...PARTS.map((part) => ({
      id: `pay${part}`,
      type: 'mcp',
      server: 'payments',
      tool: 'pay',
      arguments: { order: '$input.order', part },
      output: `paid${part}`,
      next: part === PARTS.at(-1) ? 'done' : `pay${part + 1}`,
    })),
    { id: 'done', type: 'end', result: { receipts: PARTS.map((part) => `$paid${part}.receipt`) } },
  ],
};

interface Item {
  readonly id: string;
  readonly data: { readonly arguments: Pick<Payment, 'order' | 'part'> };
}

/** `belay up` on a Postgres of its own, with its default settings but for the request rate. */
export async function startBelay(server: PaymentsServer, pay: object): Promise<Engine> {
  const { project, close } = await openRig({
    mcp_servers: { payments: { ...server.command, tools: { pay } } },
    limits: { requests_per_second: 100_000 },
  });
  let up = await project.serve('up');
  let api = new HttpApi(up.url);
  const { id: workflowId } = await api.send('POST', '/workflows', WORKFLOW);
  const runIds = new Map<string, string>();
  return {
    name: 'Belay',
    async launch(order) {
      runIds.set(order, (await api.send('POST', '/runs', { workflow_id: workflowId, input: { order } })).id);
    },
    async crash() {
      await up.process.stop('SIGKILL');
      await api.close();
      up = await project.serve('up');
      api = new HttpApi(up.url);
    },
    async receipts(order) {
      const path = `/runs/${runIds.get(order)}`;
      const { status, output } = await api.send<{ status: string; output: { receipts: number[] } }>('GET', path);
      return status === 'completed' ? output.receipts : undefined;
    },
    // As a person would: looks the payment up, and gives it as the result, or else has the call made again.
    async answerQuestions() {
      const items = await api.send<Item[]>('GET', '/work-items?status=open');
      for (const { id, data } of items) {
        const result = server.paymentsOf(data.arguments.order).find(({ part }) => part === data.arguments.part);
        const output = result ? { resolution: 'result', result } : { resolution: 'retry' };
        await api.send('POST', `/work-items/${id}/complete`, { output });
      }
      return items.length;
    },
    async [Symbol.asyncDispose]() {
      await api.close();
      await close();
    },
  };
}
