import type { Guide } from './guide.ts';
import { fitOrder, type JobOrder, type OrderState, type OrderVerdict } from './order-rules.ts';
import { neededBy } from './read-jobs.ts';

export { type OrderState, type OrderVerdict, START_OF_ORDER } from './order-rules.ts';

/**
 * Whether a tool call comes in the order that the guide's jobs describe. A call that is out of order leaves the state
 * as it was.
 */
export function checkOrder(guide: Guide, state: OrderState, tool: string): OrderVerdict {
  return fitOrder({ jobs: orderOf(guide), state, tool });
}

export function orderOf({ jobs }: Guide): JobOrder[] {
  return jobs.map((job) => ({
    id: job.id,
    needs: neededBy(jobs, job)
      .filter(({ steps }) => steps.some(({ tool }) => tool !== undefined))
      .map(({ id }) => id),
    steps: job.steps.flatMap(({ tool, loop }) =>
      tool === undefined ? [] : [{ tool, loops: (loop?.over ?? loop?.until) !== undefined }],
    ),
  }));
}
