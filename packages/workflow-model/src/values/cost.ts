import type { Budget } from '../plan/plan.ts';

/** A cost has no currency of its own: it is in that of the operator's prices. */
export function formatCost(cost: number): string {
  return cost.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 12 });
}

/** Such as "0.75 of 2.50 spent, 1,200 of 500,000 tokens used". */
export function describeBudget({ cost, tokens, spent }: Budget & { readonly spent: Budget }): string {
  const count = (amount = 0) => amount.toLocaleString('en');
  return [
    ...(cost === undefined ? [] : [`${formatCost(spent.cost ?? 0)} of ${formatCost(cost)} spent`]),
    ...(tokens === undefined ? [] : [`${count(spent.tokens)} of ${count(tokens)} tokens used`]),
  ].join(', ');
}
