import { BelayError, checkInput, type Json, type Plan } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import { batched } from '../batched.ts';
import type { Idempotency, RepeatableRequest } from '../idempotency/idempotency.ts';
import { writeBounded } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { NewRun, RunStore } from '../ports/run-store.ts';
import type { Signals } from '../scheduling/signals.ts';
import type { Registry } from '../workflows/registry.ts';
import type { Submission, WorkflowChecker } from '../workflows/workflow-checker.ts';
import type { Run } from './run-view.ts';
import type { Patience, Runs } from './runs.ts';

export interface LaunchRequest {
  /** A registered workflow's id, or a document. */
  readonly workflow: string | Submission;
  readonly input?: Json | undefined;
  readonly repeat: RepeatableRequest;
}

export interface LauncherOptions {
  readonly store: RunStore;
  readonly plans: PlanCache;
  readonly checker: WorkflowChecker;
  readonly registry: Registry;
  readonly idempotency: Idempotency;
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

  /** Only the launch is done once per idempotency key. Each repeat waits for itself, and sees the run as it is then. */
  async launch(principal: Principal, request: LaunchRequest, patience?: Patience): Promise<Run> {
    requireScope(principal, 'run');
    const { idempotency, runs } = this.#options;
    if (request.repeat.key === undefined) {
      return idempotency.once(principal, request.repeat, (runId) => this.#start(principal, request, runId, patience));
    }
    const accepted = await idempotency.once(principal, request.repeat, (runId) =>
      this.#start(principal, request, runId),
    );
    return patience ? runs.settle({ runId: accepted.id, namespace: principal.namespace }, patience) : accepted;
  }

  async #start(principal: Principal, request: LaunchRequest, runId: string, patience?: Patience): Promise<Run> {
    const { signals, runs, inputBytes } = this.#options;
    const { plan, planHash, revision } = await this.#resolve(principal, request.workflow);
    const checked = checkInput(plan, request.input);
    if (!checked.ok) throw new BelayError('invalid_input', checked.problems.join(' '));
    const input = writeBounded(checked.input, "The run's input", inputBytes);
    const key = { runId, namespace: principal.namespace };
    return runs.settle(key, patience, async () => {
      await this.#create({ ...key, workflowId: plan.id, revision, planHash, input, startedBy: principal.name });
      signals.wake({ ...key, generation: 0 });
    });
  }

  async #resolve(
    principal: Principal,
    workflow: string | Submission,
  ): Promise<{ plan: Plan; planHash: string; revision: number | null }> {
    const { plans, checker, registry } = this.#options;
    const { namespace } = principal;
    if (typeof workflow !== 'string') {
      const { plan, source } = await checker.accept(principal, workflow);
      return { plan, planHash: await plans.save(namespace, plan, source), revision: null };
    }
    const { planHash, revision } = await registry.current({ namespace, id: workflow });
    const plan = await plans.read(namespace, planHash);
    await checker.acceptStored(namespace, plan);
    return { plan, planHash, revision };
  }
}
