import { callersOf, hasEnded, policiesOf, storedCallers } from '@belay/engine';
import {
  AuditLog,
  hasScope,
  Idempotency,
  isBuiltInPlan,
  keyOfRun,
  keysOfRun,
  marksCall,
  mayActOn,
  PlanCache,
  type Principal,
  prepareReuse,
  Registry,
  type Run,
  type RunKey,
  type RunReceipt,
  RunStore,
  Runs,
  readJson,
  refuseDeniedLaunch,
  requireRightToRunDocuments,
  requireScope,
  runNotFound,
  Signals,
  type StoredKeys,
  type StoredRun,
  type Submission,
  shownTo,
  Telemetry,
  userOf,
  WorkflowChecker,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, checkInput, chooseJob, type JsonObject, type Labels, type Plan } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { v5 as nameBasedUuid } from 'uuid';

export interface RetryRequest {
  /** A step's id or path. Naming it confirms that its call is made again. */
  readonly fromStep?: string | undefined;
  /** A revision of the registered workflow, or a mended document. Default: the plan that the run had. */
  readonly workflow?: number | 'latest' | Submission | undefined;
  readonly idempotencyKey?: string | undefined;
}

/**
 * Retries a run that has ended, as a new run that reuses its results. A retry's id is derived from the id of the run
 * before it, so each run has at most one retry and the attempts form a chain. Hence no two retries can reuse the same
 * approval, and each knows the calls of all earlier attempts.
 */
@Injectable()
export class Retries {
  constructor(
    readonly store: RunStore,
    readonly plans: PlanCache,
    private readonly checker: WorkflowChecker,
    private readonly registry: Registry,
    private readonly idempotency: Idempotency,
    private readonly signals: Signals,
    private readonly runs: Runs,
    private readonly telemetry: Telemetry,
    private readonly settings: Settings,
    private readonly audit: AuditLog,
  ) {}

  async retry(principal: Principal, id: string, request: RetryRequest): Promise<Run | RunReceipt> {
    requireScope(principal, 'run');
    const { idempotency, runs } = this;
    const { fromStep, workflow, idempotencyKey } = request;
    if (typeof workflow === 'object') requireRightToRunDocuments(principal);
    const first = keyOfRun(principal, id);
    const reply = async (runId: string) => shownTo(principal, await runs.read({ ...first, runId }));
    return idempotency.once(principal, idempotencyKey, {
      request: [
        'retry',
        first.runId,
        fromStep,
        ...(typeof workflow === 'object' ? [workflow.trusted, workflow.source] : [workflow]),
      ],
      carryOut: async (operationId) => {
        const attempts = await this.#attempts(first);
        // If this request stalled, a repeat of it may have started the retry meanwhile. Return that run rather than
        // retry it in turn.
        const made = attempts.find((run) => run.retryOperation === operationId);
        return reply(
          made?.id ??
            (await this.#start(principal, await this.#latest(principal, first, attempts), request, operationId)),
        );
      },
      recover: async (operationId) => {
        const made = (await this.#attempts(first)).find((run) => run.retryOperation === operationId);
        return made && reply(made.id);
      },
    });
  }

  async #start(principal: Principal, last: StoredRun, request: RetryRequest, operation: string): Promise<string> {
    const { store, signals } = this;
    const { namespace } = principal;
    // The right to run a skill was checked for the original caller only, and this caller may have other scopes.
    if (isBuiltInPlan(last.workflowId))
      throw new BelayError(
        'not_retryable',
        'This run carried out an A2A skill or handoff. Send a new message instead.',
      );
    if (last.status === 'completed' && request.fromStep === undefined) {
      throw new BelayError(
        'not_retryable',
        `The run ${last.id} completed. To do part of it again, name a step as from_step.`,
      );
    }
    const { plan, planHash, revision } = await this.#resolve(principal, last, request.workflow);
    const labels: Labels = JSON.parse(last.labels ?? '{}');
    // A retry keeps its labels, so with this id the document would be shown as the toolset's own call.
    if (typeof request.workflow === 'object' && plan.id.startsWith('toolset:') && marksCall(labels)) {
      const message = `The id ${JSON.stringify(plan.id)} would make this workflow look like a call through a toolset. Give it another, or retry without a workflow.`;
      throw new BelayError('invalid_request', message);
    }
    const checked = checkInput(plan, readJson(last.input));
    if (!checked.ok)
      throw new BelayError('invalid_input', `The run's input no longer fits. ${checked.problems.join(' ')}`);
    const chosen = chooseJob(plan, last.job ?? undefined);
    if (!chosen.ok) throw new BelayError('invalid_request', chosen.problem);
    const choice = { from: request.fromStep, mayConfirm: hasScope(principal, 'approve') };
    const retry = { ...(await prepareReuse(this, namespace, last, choice)), operation, fromStep: request.fromStep };
    const key = { runId: retryId(last.id), namespace };
    const input = JSON.stringify(checked.input);
    const cause = {
      startedBy: principal.name,
      startedById: principal.id,
      // Policies judge a retry for everyone who started an attempt, so nobody gains by another's roles.
      callers: storedCallers(principal, callersOf(last)),
      traceparent: this.telemetry.currentTrace(),
    };
    await refuseDeniedLaunch(
      { policies: policiesOf(this.settings), audit: this.audit },
      { namespace, workflowId: plan.id, revision, ...cause },
      checked.input,
      request.idempotencyKey,
    );
    const holderId = await store.startRetry({
      ...key,
      workflowId: plan.id,
      revision,
      planHash,
      input,
      job: chosen.job,
      ...cause,
      retry,
      keys: await this.#keysOf(namespace, last, { plan, revision }, checked.input),
    });
    if (holderId !== null)
      throw new BelayError(
        'not_retryable',
        `The run ${holderId} has the idempotency key that this retry would get. Use that run.`,
      );
    signals.wakeNew(key);
    const made = await store.get(key);
    if (!made) throw runNotFound(last.id);
    if (made.retryOperation === operation) return key.runId;
    throw new BelayError('not_retryable', `Someone else has just retried the run, as ${key.runId}.`);
  }

  /**
   * A retry keeps its labels and its idempotency key, whatever it goes on with. One that goes on with a mended document
   * still does its workflow's work, so it takes its turn in that workflow's queue.
   */
  async #keysOf(
    namespace: string,
    last: StoredRun,
    { plan, revision }: { plan: Plan; revision: number | null },
    input: JsonObject,
  ): Promise<StoredKeys | undefined> {
    let owner: Pick<StoredRun, 'workflowId' | 'revision' | 'retryOf'> = {
      workflowId: plan.id,
      revision,
      retryOf: last.id,
    };
    while (plan.keys && owner.revision === null && owner.retryOf !== null)
      owner = (await this.store.get({ runId: owner.retryOf, namespace })) ?? { ...owner, retryOf: null };
    const labels: Labels | null = JSON.parse(last.labels ?? 'null');
    const own = keysOfRun(plan, input, { ...owner, namespace }, labels ?? undefined, marksCall(labels ?? {}));
    return last.idempotencyKey === null
      ? own
      : { labels: null, queue: null, ...own, idempotencyKey: last.idempotencyKey };
  }

  async #attempts(first: RunKey): Promise<StoredRun[]> {
    const attempts: StoredRun[] = [];
    for (let runId = first.runId; ; runId = retryId(runId)) {
      const found = await this.store.get({ ...first, runId });
      if (!found) return attempts;
      attempts.push(found);
    }
  }

  async #latest(principal: Principal, first: RunKey, attempts: readonly StoredRun[]): Promise<StoredRun> {
    const last = attempts.at(-1);
    if (!last || !mayActOn(principal, attempts[0] ?? last)) throw runNotFound(first.runId);
    const [root] = last.ancestors;
    if (root)
      throw new BelayError('not_retryable', `This is a child run. Retry the run ${root}, which retries its children.`);
    const children = await this.store.liveDescendants({ ...first, runId: last.id });
    if (hasEnded(last.status) && children.length === 0) return last;
    const which = last.id === first.runId ? 'The run' : `The run's retry ${last.id}`;
    throw new BelayError('not_retryable', `${which} has not ended. Wait for it, answer its work items or cancel it.`);
  }

  async #resolve(
    principal: Principal,
    last: StoredRun,
    wanted: RetryRequest['workflow'],
  ): Promise<{ plan: Plan; planHash: string; revision: number | null }> {
    const { plans, checker, registry } = this;
    const { namespace } = principal;
    if (typeof wanted === 'object') {
      const { plan, source } = await checker.accept(principal, wanted);
      return { plan, planHash: await plans.save(namespace, plan, source), revision: null };
    }
    if (wanted === undefined) {
      const { planHash, revision } = last;
      if (revision === null) requireRightToRunDocuments(principal);
      const plan = await plans.read(namespace, planHash);
      await checker.acceptStored(namespace, plan, userOf(principal));
      return { plan, planHash, revision };
    }
    const found = await registry.revision({ namespace, id: last.workflowId }, wanted === 'latest' ? undefined : wanted);
    const { plan, planHash } = await plans.forNewRun(namespace, found.planHash);
    await checker.acceptStored(namespace, plan, userOf(principal));
    return { plan, planHash, revision: found.revision };
  }
}

function retryId(runId: string): string {
  return nameBasedUuid('retry', runId);
}
