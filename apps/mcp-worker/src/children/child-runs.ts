import type { CallOutcome, Origin, RemoteOutcome } from '@belay/engine';
import {
  type CallingRun,
  type CallRequest,
  type ClaimedRun,
  JournalStore,
  liveHead,
  type NewRun,
  type ParentCall,
  PlanCache,
  type PreparedCall,
  parentOf,
  prepareReuse,
  type RunKey,
  RunStore,
  type RunSummary,
  Signals,
  type Unprepared,
  viewRun,
  type WorkflowHead,
  WorkflowStore,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type CallTarget, checkInput, chooseJob, listBlocks, messageOf, type Plan, weigh } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { v5 as nameBasedUuid } from 'uuid';
import { throughOutages } from '../through-outages.ts';

/**
 * Starts and cancels child runs. A child's id is derived from the parent's call, so starting it again is harmless, and
 * no statement has to change two runs at once.
 */
@Injectable()
export class ChildRuns {
  constructor(
    private readonly settings: Settings,
    private readonly journal: JournalStore,
    private readonly runs: RunStore,
    private readonly workflows: WorkflowStore,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
  ) {}

  async prepare(
    { workflow: workflowId, job }: Extract<CallTarget, { kind: 'workflow' }>,
    { claimed: parent }: CallingRun,
    signal: AbortSignal,
  ): Promise<PreparedCall | Unprepared> {
    if (!parent) throw new Error('Only the worker that drives a run can start its children.');
    const deepest = this.settings.limits.childDepth;
    if (parent.ancestors.length >= deepest) {
      const message = `Child runs nest more than ${deepest} deep (limits.child_depth). Look for a workflow that keeps calling itself.`;
      return { kind: 'refused', code: 'limit_exceeded', message };
    }
    // An outage of Belay's own database says nothing about the call, so it uses up none of the call's tries.
    const head = await throughOutages(
      () => liveHead(this.workflows, { namespace: parent.namespace, id: workflowId }),
      signal,
    );
    if (head)
      return {
        kind: 'prepared',
        policy: { repeatable: true },
        send: (request) => this.#start(parent, head, job, request),
      };
    const message = `There is no workflow with the id "${workflowId}". Put it in a workflows folder, or register it with belay workflows push.`;
    return { kind: 'refused', code: 'unknown_workflow', message };
  }

  cancel(parent: RunKey, call: ParentCall): Promise<unknown> {
    return this.#cancel({ runId: childId(parent, call), namespace: parent.namespace });
  }

  /**
   * Called once a run's end is committed: signals its parent, cancels its descendants and gives up its lease. It is
   * safe to repeat.
   */
  async notifyFamilyOfEnd(run: ClaimedRun): Promise<void> {
    const { signals } = this;
    const found = await this.runs.get(run);
    if (!found?.endedAt) return;
    const parent = parentOf(run.namespace, run);
    if (parent)
      await signals.send(parent.run, {
        type: 'remote_ended',
        ...parent.call,
        outcome: outcomeOf(viewRun(found)),
        at: Date.now(),
      });
    for (const descendant of await this.runs.liveDescendants(run)) await this.#cancel(descendant);
    await this.journal.close(run);
  }

  async #start(
    parent: ClaimedRun,
    head: WorkflowHead,
    job: string | undefined,
    request: CallRequest,
  ): Promise<CallOutcome> {
    const { plans, signals } = this;
    const { inputBytes } = this.settings.limits;
    const { namespace, startedBy, startedById } = parent;
    const call = { path: request.path, round: request.round };
    const child = { runId: childId(parent, call), namespace };
    try {
      const { plan, planHash } = await plans.forNewRun(namespace, head.planHash);
      const chosen = chooseJob(plan, job);
      if (!chosen.ok) return { kind: 'refused', code: 'invalid_job', message: `${head.id}: ${chosen.problem}` };
      const checked = checkInput(plan, request.arguments);
      if (!checked.ok)
        return { kind: 'refused', code: 'invalid_input', message: `${head.id}: ${checked.problems.join(' ')}` };
      if (weigh(checked.input) > inputBytes) {
        return {
          kind: 'refused',
          code: 'limit_exceeded',
          message: `The child's input is larger than ${inputBytes} bytes (limits.input_size).`,
        };
      }
      const lineage = { ancestors: [...parent.ancestors, parent.runId], parentCall: JSON.stringify(call) };
      const { id: workflowId, revision } = head;
      await this.runs.create({
        ...child,
        workflowId,
        revision,
        planHash,
        job: chosen.job,
        input: JSON.stringify(checked.input),
        startedBy,
        startedById,
        lineage,
        traceparent: request.traceparent,
        retry: await this.#reuseEarlierChild(namespace, predecessor(parent, request), request.origin === undefined),
      });
    } catch (error) {
      return { kind: 'interrupted', message: messageOf(error) };
    }
    signals.wakeNew(child);
    return { kind: 'accepted' };
  }

  /**
   * When a parent or its step is retried, the new child becomes a retry of the earlier child, so that it reuses that
   * child's results rather than repeat its calls. This finds the latest earlier child that exists.
   */
  async #reuseEarlierChild(
    namespace: string,
    origin: Origin | undefined,
    fromStart: boolean,
  ): Promise<NewRun['retry']> {
    if (origin?.run === undefined) return undefined;
    const { plans } = this;
    const found = await this.runs.get({ runId: childId({ runId: origin.run, namespace }, origin), namespace });
    const { round, before, differs } = origin;
    if (found) return prepareReuse({ store: this.runs, plans }, namespace, found, { differs, fromStart });
    if (round > 0) return this.#reuseEarlierChild(namespace, { ...origin, round: round - 1 }, fromStart);
    return this.#reuseEarlierChild(namespace, before && { ...before, differs: differs ?? before.differs }, fromStart);
  }

  #cancel(run: RunKey): Promise<boolean> {
    return this.signals.cancel(run, 'its parent');
  }
}

/**
 * The earlier call whose child this one should reuse. Under a step's own `retries` that is the previous round, or the
 * new child would repeat the previous child's calls.
 */
function predecessor({ runId }: RunKey, { origin, path, round }: CallRequest): Origin | undefined {
  return round > 0 ? { run: runId, path, round: round - 1, before: origin } : origin;
}

function childId(parent: RunKey, { path, round }: ParentCall): string {
  return nameBasedUuid(JSON.stringify(['child', path, round]), parent.runId);
}

function outcomeOf(child: RunSummary): RemoteOutcome {
  return { ...endOf(child), usage: child.usage ?? undefined };
}

/**
 * The outcome of the parent's call. If the child failed with an unknown outcome, it is `refused`, so that the step's
 * `retries` do not run the child again.
 */
function endOf({ id, workflow_id: workflow, status, output, error }: RunSummary): RemoteOutcome {
  if (status === 'completed') return { kind: 'result', value: output };
  if (!error)
    return { kind: 'refused', code: 'child_cancelled', message: `The child run ${id} of ${workflow} was cancelled.` };
  const { code } = error;
  // Only the innermost run is named, so that the message does not grow with the depth.
  const place = `(in the child run ${id} of ${workflow}${error.step === null ? '' : `, at ${error.step}`})`;
  const message = error.message.includes('(in the child run ') ? error.message : `${error.message} ${place}`;
  if (error.outcome) return { kind: 'refused', code, message, uncertain: true };
  return { kind: code === 'limit_exceeded' || code === 'masked_value' ? 'refused' : 'error', code, message };
}

const startsChildren = new WeakMap<Plan, boolean>();

export function callsWorkflows(plan: Plan): boolean {
  const calls =
    startsChildren.get(plan) ??
    listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'workflow');
  startsChildren.set(plan, calls);
  return calls;
}
