// Keeps runs within their budgets. What is spent is counted in Postgres, where every worker of a family of runs sees it.
import { randomUUID } from 'node:crypto';
import { refuseOverBudget } from '@belay/engine';
import { type CallWatch, type ClaimedRun, infoOf, type ModelMeter, missingPrice, unpricedModels } from '@belay/runtime';
import { messageOf, type Plan } from '@belay/workflow-model';
import { throughOutages } from '../through-outages.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';

/** Readies a new run's budget before its first step. Gives why the run cannot start, if a model lacks a price. */
export async function openBudget(
  { runs, settings, givenUp }: WorkerContext,
  run: ClaimedRun,
  plan: Plan,
): Promise<{ code: string; message: string } | undefined> {
  const { budget } = plan;
  if (budget) await throughOutages(() => runs.budgets.open(run, budget), givenUp);
  const [model] = limitsCost(run, plan) ? unpricedModels(plan, settings) : [];
  return model && missingPrice(model);
}

function limitsCost({ budgetAbove }: ClaimedRun, { budget }: Plan): boolean {
  return budgetAbove === 'cost' || budget?.cost !== undefined;
}

/** The meter of one call. */
export class CallMeter implements ModelMeter {
  readonly #context: WorkerContext;
  readonly #watch: CallWatch;
  readonly #signal: AbortSignal;
  /** The run, if it or one above it has a budget. */
  readonly #limited: ClaimedRun | undefined;

  constructor(context: WorkerContext, { claimed, plan }: Sender, watch: CallWatch, signal: AbortSignal) {
    this.#context = context;
    this.#watch = watch;
    this.#signal = signal;
    this.#limited = plan.budget || claimed?.budgetAbove ? claimed : undefined;
  }

  async admit(...[model, free]: Parameters<ModelMeter['admit']>): ReturnType<ModelMeter['admit']> {
    const run = this.#limited;
    if (!run) return undefined;
    const { runs, settings } = this.#context;
    try {
      const budgets = await throughOutages(() => runs.budgets.limiting(run), this.#signal);
      for (const { runId, spent, ...budget } of budgets) {
        const refusal = refuseOverBudget(budget, spent, runId === run.runId ? undefined : `The run ${runId}`);
        if (refusal) return refusal;
      }
      // The settings may have changed since the run began, or differ on this worker.
      const needsPrice = !free && budgets.some(({ cost }) => cost !== undefined);
      if (!needsPrice || infoOf(settings.models, model).price) return undefined;
      return { kind: 'refused', ...missingPrice(model), endsRun: true };
    } catch (error) {
      return { kind: 'not_sent', message: `The run's budget could not be read: ${messageOf(error)}` };
    }
  }

  start(...[request]: Parameters<ModelMeter['start']>): ReturnType<ModelMeter['start']> {
    const observe = this.#watch.watchModel?.(request);
    return async (reply) => {
      observe?.(reply);
      const run = this.#limited;
      if (!run || reply.spent.tokens === 0) return;
      const { runs, givenUp } = this.#context;
      // The statement is sent again if its reply is lost, and the id keeps it from counting twice.
      const id = randomUUID();
      await throughOutages(() => runs.budgets.charge(run, id, reply.spent), givenUp);
    };
  }
}
