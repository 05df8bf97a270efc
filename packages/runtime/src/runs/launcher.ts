import { BelayError, checkInput, type Json } from '@belay/workflow-model';
import { v7 as timeOrderedUuid } from 'uuid';
import { type Principal, requireScope } from '../access/principal.ts';
import { batched } from '../batched.ts';
import { writeBounded } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { NewRun, RunStore } from '../ports/run-store.ts';
import type { Signals } from '../scheduling/signals.ts';
import type { Submission, WorkflowChecker } from '../workflows/workflow-checker.ts';
import type { Run } from './run-view.ts';
import type { Patience, Runs } from './runs.ts';

export interface LaunchRequest {
  readonly workflow: Submission;
  readonly input?: Json | undefined;
}

export interface LauncherOptions {
  readonly store: RunStore;
  readonly plans: PlanCache;
  readonly checker: WorkflowChecker;
  readonly signals: Signals;
  readonly runs: Runs;
  readonly inputBytes: number;
}

/** Starts runs. A run exists only if its workflow and its input are sound, and is accepted once its row is committed. */
export class Launcher {
  readonly #options: LauncherOptions;
  readonly #create: (run: NewRun) => Promise<unknown>;

  constructor(options: LauncherOptions) {
    this.#options = options;
    this.#create = batched((runs: NewRun[]) => options.store.create(runs));
  }

  async launch(principal: Principal, request: LaunchRequest, patience?: Patience): Promise<Run> {
    requireScope(principal, 'run');
    const { plans, checker, signals, runs, inputBytes } = this.#options;
    const { namespace } = principal;
    const { plan, source } = await checker.accept(principal, request.workflow);
    const checked = checkInput(plan, request.input);
    if (!checked.ok) throw new BelayError('invalid_input', checked.problems.join(' '));
    const input = writeBounded(checked.input, "The run's input", inputBytes);
    const planHash = await plans.save(namespace, plan, source);
    const key = { runId: timeOrderedUuid(), namespace };
    return runs.settle(key, patience, async () => {
      await this.#create({ ...key, workflowId: plan.id, revision: null, planHash, input, startedBy: principal.name });
      signals.wake({ ...key, generation: 0 });
    });
  }
}
