import type { CallOutcome, Origin, RemoteOutcome } from '@belay/engine';
import { type CallTarget, checkInput, chooseJob, messageOf, weigh } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { CallRequest, PreparedCall, Unprepared } from '../ports/connector.ts';
import type { ClaimedRun, RunKey } from '../ports/journal-store.ts';
import type { NewRun } from '../ports/run-store.ts';
import type { Stores } from '../ports/stores.ts';
import type { WorkflowHead } from '../ports/workflow-store.ts';
import { prepareReuse } from '../retries/reuse.ts';
import { type RunSummary, viewRun } from '../runs/run-view.ts';
import type { Signals } from '../scheduling/signals.ts';
import { liveHead } from '../workflows/live-head.ts';
import { type ParentCall, parentOf } from './parent-call.ts';

export interface ChildRunOptions {
  readonly stores: Pick<Stores, 'journal' | 'runs' | 'workflows'>;
  readonly plans: PlanCache;
  readonly signals: Signals;
  readonly deepest: number;
  readonly inputBytes: number;
}

/**
 * Calls to other workflows. A child's id follows from its call, so starting it is repeatable, and no statement ever
 * has to change two runs at once.
 */
export class ChildRuns {
  readonly #options: ChildRunOptions;

  constructor(options: ChildRunOptions) {
    this.#options = options;
  }

  async prepare(
    parent: ClaimedRun,
    { workflow: workflowId, job }: Extract<CallTarget, { kind: 'workflow' }>,
  ): Promise<PreparedCall | Unprepared> {
    const { stores, deepest } = this.#options;
    if (parent.ancestors.length >= deepest) {
      const message = `Child runs nest more than ${deepest} deep (limits.child_depth). Look for a workflow that keeps calling itself.`;
      return { kind: 'refused', code: 'limit_exceeded', message };
    }
    const head = await liveHead(stores.workflows, { namespace: parent.namespace, id: workflowId });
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

  /** What is left to do once a run's end is committed. Doing it twice is harmless. */
  async afterword(run: ClaimedRun): Promise<void> {
    const { stores, signals } = this.#options;
    const found = await stores.runs.get(run);
    if (!found?.endedAt) return;
    const parent = parentOf(run.namespace, run);
    if (parent)
      await signals.send(parent.run, {
        type: 'remote_ended',
        ...parent.call,
        outcome: outcomeOf(viewRun(found)),
        at: Date.now(),
      });
    for (const descendant of await stores.runs.liveDescendants(run)) await this.#cancel(descendant);
    await stores.journal.close(run);
  }

  async #start(
    parent: ClaimedRun,
    head: WorkflowHead,
    job: string | undefined,
    request: CallRequest,
  ): Promise<CallOutcome> {
    const { stores, plans, signals, inputBytes } = this.#options;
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
      await stores.runs.create({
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
        retry: await this.#inherit(namespace, predecessor(parent, request), request.origin === undefined),
      });
    } catch (error) {
      return { kind: 'interrupted', message: messageOf(error) };
    }
    signals.wakeNew(child);
    return { kind: 'accepted' };
  }

  /** The child of a retry is a retry of the earlier child, so that its calls are not simply made again. */
  async #inherit(namespace: string, origin: Origin | undefined, fromStart: boolean): Promise<NewRun['retry']> {
    if (origin?.run === undefined) return undefined;
    const { stores, plans } = this.#options;
    const found = await stores.runs.get({ runId: childId({ runId: origin.run, namespace }, origin), namespace });
    const { round, before, differs } = origin;
    if (found) return prepareReuse({ store: stores.runs, plans }, namespace, found, { differs, fromStart });
    if (round > 0) return this.#inherit(namespace, { ...origin, round: round - 1 }, fromStart);
    return this.#inherit(namespace, before && { ...before, differs: differs ?? before.differs }, fromStart);
  }

  #cancel(run: RunKey): Promise<boolean> {
    return this.#options.signals.cancel(run, 'its parent');
  }
}

/** A step's own `retries` go on from the round before, or they would make the earlier child's calls again. */
function predecessor({ runId }: RunKey, { origin, path, round }: CallRequest): Origin | undefined {
  return round > 0 ? { run: runId, path, round: round - 1, before: origin } : origin;
}

function childId(parent: RunKey, { path, round }: ParentCall): string {
  return nameBasedUuid(JSON.stringify(['child', path, round]), parent.runId);
}

function outcomeOf(child: RunSummary): RemoteOutcome {
  return { ...endOf(child), usage: child.usage ?? undefined };
}

/** A child that may have had an effect nobody knows of is never run again by a step's `retries`. */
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
