import type { Spending } from '@belay/engine';
import type { Budget } from '@belay/workflow-model';
import type { Lineage, RunKey } from './journal-store.ts';

export interface StoredBudget extends Budget {
  readonly spent: Spending;
}

type RunInFamily = RunKey & Pick<Lineage, 'ancestors'>;

/** The budgets of runs, and what has been spent against each by its run and all the runs beneath it. */
export interface BudgetStore {
  /** It is safe to repeat. */
  open(run: RunKey, budget: Budget): Promise<void>;
  /**
   * The budgets that limit a run: those of the runs above it, topmost first, and its own. While a run is being undone,
   * neither its budget nor those above it limit anything that it does.
   */
  limiting(run: RunInFamily): Promise<(StoredBudget & { readonly runId: string })[]>;
  /** Adds to the run's budget and to those above it. A repeat with the same `id` adds nothing. */
  charge(run: RunInFamily, id: string, spent: Spending): Promise<void>;
}
