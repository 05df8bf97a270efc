import { type Policies, storedCallers } from '@belay/engine';
import {
  BelayError,
  checkInput,
  chooseJob,
  type Diagnostic,
  type Json,
  type Labels,
  type Plan,
} from '@belay/workflow-model';
import { z } from 'zod';
import { type Principal, requireScope } from '../access/principal.ts';
import { userOf } from '../access/user.ts';
import type { AuditLog } from '../audit/audit-log.ts';
import type { Idempotency, IdempotencyKey } from '../idempotency/idempotency.ts';
import { writeBounded } from '../json-value.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import { refuseDeniedLaunch } from '../policies/at-launch.ts';
import type { NewRun, RunStore } from '../ports/run-store.ts';
import type { Telemetry } from '../ports/telemetry.ts';
import type { SecretGuard } from '../secrets.ts';
import type { Registry } from '../workflows/registry.ts';
import type { Submission, WorkflowChecker } from '../workflows/workflow-checker.ts';
import { diagnosticSchema } from '../workflows/workflow-view.ts';
import { mayActOn, requireRightToRunDocuments, runReceiptSchema } from './run-access.ts';
import { keysOfRun } from './run-keys.ts';
import { runSchema } from './run-view.ts';
import type { Runs, WaitOptions } from './runs.ts';
import type { Signals } from './signals.ts';

const duplicate = z
  .literal(true)
  .describe("An earlier run has the workflow's `idempotency_key`, and this is that run.");

export const launchedRunSchema = runSchema
  .extend({
    warnings: z.array(diagnosticSchema).describe('What the checks found that did not stop the run.'),
    duplicate: duplicate.optional(),
  })
  .meta({ id: 'LaunchedRun' });

export type LaunchedRun = z.infer<typeof launchedRunSchema>;

export const duplicateReceiptSchema = runReceiptSchema
  .extend({ duplicate })
  .meta({ id: 'DuplicateReceipt', description: 'For a caller who did not start that run, and lacks the read scope.' });

export type DuplicateReceipt = z.infer<typeof duplicateReceiptSchema>;

/** Whoever gets a receipt must be shown nothing more of the run. */
export function isReceipt(launched: LaunchedRun | DuplicateReceipt): launched is DuplicateReceipt {
  return !('workflow_id' in launched);
}

export interface LaunchRequest {
  /** A registered workflow's id, or a document. */
  readonly workflow: string | Submission;
  readonly input?: Json | undefined;
  /** Which of a guide's jobs to do. */
  readonly job?: string | undefined;
  /** They are added to the workflow's own. */
  readonly labels?: Labels | undefined;
  /** It is a call through a toolset, and its labels say so. */
  readonly isCall?: boolean;
  /** False leaves the steps out of the reply. */
  readonly steps?: boolean | undefined;
  readonly planOverride?: PlanOverride;
  /** For a caller that has recorded the id beforehand. Launching the same id again creates nothing. */
  readonly runId?: string;
  readonly idempotencyKey?: IdempotencyKey | undefined;
}

/** Runs another plan in place of the workflow's own, as a chat with a guide does. */
interface PlanOverride {
  /**
   * Names the override in the request's fingerprint, so that a different request under the same idempotency key is
   * refused.
   */
  readonly as: Json;
  build(plan: Plan, source: string): Promise<Pick<Resolved, 'plan' | 'warnings'>>;
}

interface Resolved {
  readonly plan: Plan;
  readonly planHash: string;
  readonly revision: number | null;
  readonly warnings: readonly Diagnostic[];
}

export interface LauncherOptions {
  readonly store: RunStore;
  readonly plans: PlanCache;
  readonly checker: WorkflowChecker;
  readonly registry: Registry;
  readonly idempotency: Idempotency;
  readonly secrets: SecretGuard;
  readonly signals: Signals;
  readonly runs: Runs;
  readonly inputBytes: number;
  readonly policies?: Policies | undefined;
  readonly audit: AuditLog;
  readonly telemetry: Telemetry;
}

/**
 * Starts runs. It checks the workflow and the input, and only then creates the run. The run is accepted once its row is
 * committed.
 */
export class Launcher {
  readonly #options: LauncherOptions;

  constructor(options: LauncherOptions) {
    this.#options = options;
  }

  /**
   * The idempotency key covers the launch but not the wait. Each repeat does its own waiting, and gets the run's state
   * at that time.
   */
  async launch(
    principal: Principal,
    request: LaunchRequest,
    wait?: WaitOptions,
  ): Promise<LaunchedRun | DuplicateReceipt> {
    requireScope(principal, 'run');
    const { idempotency, runs, store } = this.#options;
    const { namespace } = principal;
    const { workflow, input, job, planOverride, idempotencyKey, steps, labels } = request;
    // With a key, the wait comes after the launch has been recorded under it, so that a repeat is not held up.
    const waitsAfterwards = idempotencyKey !== undefined && wait !== undefined;
    const chosen = typeof workflow === 'string' ? [workflow] : [workflow.trusted === true, workflow.source];
    const accepted = await idempotency.once<LaunchedRun | DuplicateReceipt>(principal, idempotencyKey, {
      request: [planOverride?.as ?? 'launch', input, job, ...chosen, ...(labels ? [labels] : [])],
      carryOut: (runId) => this.#start(principal, request, request.runId ?? runId, waitsAfterwards ? undefined : wait),
      recover: async (runId) => {
        const run = { runId, namespace };
        return (await store.status(run)) ? { ...(await runs.read(run, { steps })), warnings: [] } : undefined;
      },
    });
    if (!waitsAfterwards) return accepted;
    const run = await runs.read({ runId: accepted.id, namespace }, { wait, steps });
    if (isReceipt(accepted)) return { ...accepted, status: run.status };
    return { ...run, warnings: accepted.warnings, ...(accepted.duplicate && { duplicate: true }) };
  }

  async #start(
    principal: Principal,
    request: LaunchRequest,
    runId: string,
    wait?: WaitOptions,
  ): Promise<LaunchedRun | DuplicateReceipt> {
    const { store, signals, runs } = this.#options;
    const { run: row, warnings } = await this.prepare(principal, request, runId);
    const key = { runId, namespace: principal.namespace };
    // Start listening before the run is created, so that even a run that ends at once is noticed without polling the
    // database.
    using watch = wait && runs.watch(key, wait);
    // If retention removes the run that has the key just after it was found, the key is free, and this goes round again.
    for (let holderId = await store.create(row); holderId !== null; holderId = await store.create(row)) {
      const first = { ...key, runId: holderId };
      const found = await store.get(first);
      if (!found) continue;
      const mayRead = mayActOn(principal, found);
      const run = await runs.read(first, { wait, steps: mayRead && request.steps }).catch(ignoreNotFound);
      if (!run) continue;
      return mayRead
        ? { ...run, warnings: [...warnings], duplicate: true }
        : { id: run.id, status: run.status, duplicate: true };
    }
    signals.wakeNew(key);
    await watch?.untilSettled({ isNew: true });
    const run = await runs.read(key, { steps: request.steps });
    return { ...run, warnings: [...warnings] };
  }

  /** Makes every check of a launch, and gives the run's row for the caller to write. */
  async prepare(
    principal: Principal,
    request: LaunchRequest,
    runId: string,
  ): Promise<{ run: NewRun; warnings: readonly Diagnostic[] }> {
    requireScope(principal, 'run');
    const { secrets, inputBytes } = this.#options;
    const own = await this.#resolve(principal, request.workflow);
    const { plan, planHash, revision, warnings } = request.planOverride
      ? await this.#override(principal, own, request.planOverride)
      : own;
    const chosen = chooseJob(plan, request.job);
    if (!chosen.ok) throw new BelayError('invalid_request', chosen.problem);
    const checked = checkInput(plan, request.input);
    if (!checked.ok) throw new BelayError('invalid_input', checked.problems.join(' '));
    const input = writeBounded(checked.input, "The run's input", inputBytes);
    secrets.check("The run's input", input);
    const { namespace, name: startedBy, id: startedById } = principal;
    const callers = storedCallers(principal);
    await refuseDeniedLaunch(
      this.#options,
      { namespace, workflowId: plan.id, revision, startedBy, startedById, callers },
      checked.input,
      request.runId ?? JSON.stringify(request.idempotencyKey),
    );
    const owner = { namespace, workflowId: plan.id, revision };
    const keys = keysOfRun(plan, checked.input, owner, request.labels, request.isCall);
    if (keys?.labels) secrets.check("The run's labels", keys.labels);
    const traceparent = this.#options.telemetry.currentTrace();
    return {
      run: {
        runId,
        namespace,
        workflowId: plan.id,
        revision,
        planHash,
        job: chosen.job,
        input,
        startedBy,
        startedById,
        callers,
        traceparent,
        keys,
      },
      warnings,
    };
  }

  async #override({ namespace }: Principal, own: Resolved, planOverride: PlanOverride): Promise<Resolved> {
    const { plans } = this.#options;
    const source = await plans.source(namespace, own.planHash);
    const { plan, warnings } = await planOverride.build(own.plan, source);
    return { plan, planHash: await plans.save(namespace, plan, source), revision: own.revision, warnings };
  }

  async #resolve(principal: Principal, workflow: string | Submission): Promise<Resolved> {
    const { plans, checker, registry } = this.#options;
    const { namespace } = principal;
    if (typeof workflow !== 'string') {
      requireRightToRunDocuments(principal);
      const { plan, source, warnings } = await checker.accept(principal, workflow);
      return { plan, planHash: await plans.save(namespace, plan, source), revision: null, warnings };
    }
    const { revision, ...current } = await registry.current({ namespace, id: workflow });
    const { plan, planHash } = await plans.forNewRun(namespace, current.planHash);
    return { plan, planHash, revision, warnings: await checker.acceptStored(namespace, plan, userOf(principal)) };
  }
}

function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof BelayError && error.code === 'not_found')) throw error;
}
