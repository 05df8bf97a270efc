// Adds up what models have used, and compares it with a budget.
import type { Budget } from '@belay/workflow-model';
import type { CallOutcome, Usage } from './events.ts';

export const BUDGET_EXCEEDED = 'budget_exceeded';

export interface Spending {
  readonly tokens: number;
  readonly cost: number;
}

/** Rounds away the noise of binary fractions, so that 0.1 and 0.2 make 0.3. A cost has up to 12 decimal places. */
export function exactCost(cost: number): number {
  return Number(Number(cost.toPrecision(15)).toFixed(12));
}

/** The total has a cost only if both parts have, since a part of the bill would be taken for all of it. */
export function totalUsage(before: Usage | null | undefined, more: Usage): Usage {
  const costBefore = before ? before.cost : 0;
  return {
    input_tokens: (before?.input_tokens ?? 0) + more.input_tokens,
    output_tokens: (before?.output_tokens ?? 0) + more.output_tokens,
    ...(costBefore !== undefined && more.cost !== undefined && { cost: exactCost(costBefore + more.cost) }),
  };
}

/** The outcome of a turn for which the budget has nothing left, if it has not. `owner` is the run that has the budget. */
export function refuseOverBudget(
  budget: Budget,
  spent: Spending,
  owner = 'The run',
): Extract<CallOutcome, { kind: 'refused' }> | undefined {
  const key = (['cost', 'tokens'] as const).find((name) => spent[name] >= (budget[name] ?? Number.POSITIVE_INFINITY));
  if (key === undefined) return undefined;
  const amount = key === 'cost' ? `spent ${spent.cost}` : `used ${spent.tokens} tokens`;
  const message = `${owner} has ${amount}, and its budget is ${budget[key]} (budget.${key}), so no model is asked again.`;
  return { kind: 'refused', code: BUDGET_EXCEEDED, message, endsRun: true };
}
