import { type CallOutcome, hasEnded, type OfferedTool, type Origin, offerWorkflow } from '@belay/engine';
import { OwnRuns } from '@belay/platform';
import {
  type CallingRun,
  type CallRequest,
  type ClaimedRun,
  childId,
  type Follower,
  JournalStore,
  keysOfRun,
  liveHead,
  type NewRun,
  type ParentCall,
  PlanCache,
  type PreparedCall,
  prepareReuse,
  type RunKey,
  RunStore,
  Signals,
  type StoredRun,
  type Unprepared,
  type WorkflowHead,
  WorkflowStore,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import {
  BelayError,
  type CallTarget,
  checkInput,
  chooseJob,
  inputSchemaOf,
  listBlocks,
  messageOf,
  type Plan,
  splitJob,
  takesJob,
  weigh,
} from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { throughOutages } from '../through-outages.ts';
import { deadlock, outcomeOf } from './child-outcome.ts';
import { isDeadlock } from './deadlock.ts';
import { RunEnds } from './run-ends.ts';

/**
 * Starts and cancels child runs. A child's id is derived from the parent's call, so starting it again is harmless, and
 * no statement has to change two runs at once.
 *
 * If another run has the child's idempotency key, the call starts none and follows that run. The follower's row is
 * written before the run is read, and the run's end is committed before its followers are read, so one side always sees
 * the other.
 */
@Injectable()
export class ChildRuns {
  readonly ends: RunEnds;

  constructor(
    private readonly settings: Settings,
    private readonly journal: JournalStore,
    private readonly runs: RunStore,
    private readonly workflows: WorkflowStore,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
    ownRuns: OwnRuns,
  ) {
    this.ends = new RunEnds(journal, runs, plans, signals, ownRuns);
  }

  async prepare(
    { workflow: workflowId, job, undo }: Extract<CallTarget, { kind: 'workflow' }>,
    { claimed: parent }: CallingRun,
    signal: AbortSignal,
  ): Promise<PreparedCall | Unprepared> {
    if (!parent) throw new Error('Only the worker that drives a run can start its children.');
    if (undo)
      return {
        kind: 'prepared',
        policy: { repeatable: true },
        send: (request) => this.#startUndo(parent, undo, request),
      };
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
    if (head) {
      const { plan } = await throughOutages(() => this.plans.forNewRun(parent.namespace, head.planHash), signal);
      return {
        kind: 'prepared',
        policy: { repeatable: true, ...(mayUndo(plan) && { mayUndo: true }) },
        finalArguments(given) {
          const checked = checkInput(plan, splitJob(given, job === undefined && takesJob(plan)).input);
          return checked.ok ? checked.input : given;
        },
        send: (request) => this.#start(parent, head, job, request),
      };
    }
    return unknownWorkflow(workflowId);
  }

  /** The workflow's current revision, as an agent's tool. */
  async offer(id: string, { namespace }: CallingRun, signal: AbortSignal): Promise<OfferedTool | Unprepared> {
    const head = await throughOutages(() => liveHead(this.workflows, { namespace, id }), signal);
    if (!head) return unknownWorkflow(id);
    const { plan } = await throughOutages(() => this.plans.forNewRun(namespace, head.planHash), signal);
    return offerWorkflow(id, plan.description ?? `Run the workflow ${plan.name}.`, inputSchemaOf(plan));
  }

  /** A call that follows a run only stops waiting for it. */
  async cancel(parent: RunKey, { path, round, undo }: ParentCall & { readonly undo?: 'wait' | 'skip' }): Promise<void> {
    const call = { path, round };
    const child = { runId: childId(parent, call), namespace: parent.namespace };
    const progress = undo === 'wait' ? await this.journal.waits.progress(child) : undefined;
    // The parent asks again whenever it wakes. Waking the child in turn would keep the two busy for ever.
    if (progress?.compensation === 'undoing') {
      const news = { ...call, waiting: true, version: progress.version, at: Date.now() };
      if (progress.status === 'waiting') await this.signals.send(parent, { type: 'remote_waiting', ...news });
      return;
    }
    if (await this.ends.cancel(child, undo !== 'skip')) {
      // The child may be slow to pass this on, and the plain cancel that follows its parent's end must not come first.
      for (const below of undo === 'skip' ? await this.runs.liveDescendants(child) : [])
        await this.ends.cancel(below, false);
      return;
    }
    const follower = await this.journal.waits.follower(child.namespace, child.runId);
    if (!follower) return undo === 'wait' ? this.#tellOfAbsentChild(parent, call, child) : undefined;
    const message = `The step stopped waiting for the run ${follower.runId}.`;
    await this.ends.endFollowing(follower, { kind: 'refused', code: 'child_cancelled', message });
  }

  /** The child has ended or was never started. Its parent has no deadline, and would otherwise wait for ever. */
  async #tellOfAbsentChild(parent: RunKey, call: ParentCall, child: RunKey): Promise<void> {
    const found = await this.runs.get(child);
    const never = { kind: 'refused', code: 'child_cancelled', message: 'The child run was not started.' } as const;
    // A worker that had lost the parent has only just started it.
    if (found && !found.endedAt && (await this.ends.cancel(child))) return;
    if (found && !found.endedAt) return this.#tellOfAbsentChild(parent, call, child);
    await this.signals.send(parent, {
      type: 'remote_ended',
      ...call,
      outcome: found ? outcomeOf(found) : never,
      at: Date.now(),
    });
  }

  async #start(
    parent: ClaimedRun,
    head: WorkflowHead,
    job: string | undefined,
    request: CallRequest,
  ): Promise<CallOutcome> {
    const { plans, signals } = this;
    const { inputBytes } = this.settings.limits;
    const { namespace, startedBy, startedById, callers } = parent;
    const call = { path: request.path, round: request.round };
    const child = { runId: childId(parent, call), namespace };
    try {
      const { plan, planHash } = await plans.forNewRun(namespace, head.planHash);
      // An agent names a guide's job among its arguments.
      const asked = splitJob(request.arguments, job === undefined && takesJob(plan));
      const chosen = chooseJob(plan, job ?? asked.job);
      if (!chosen.ok) return { kind: 'refused', code: 'invalid_job', message: `${head.id}: ${chosen.problem}` };
      const checked = checkInput(plan, asked.input);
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
      const keys = keysOfRun(plan, checked.input, { namespace, workflowId, revision });
      const run: NewRun = {
        keys,
        ...child,
        workflowId,
        revision,
        planHash,
        job: chosen.job,
        input: JSON.stringify(checked.input),
        startedBy,
        startedById,
        callers,
        lineage,
        traceparent: request.traceparent,
        retry: await this.#reuseEarlierChild(
          namespace,
          predecessor(parent, request),
          request.origin?.run === undefined,
        ),
      };
      for (let holderId = await this.runs.create(run); holderId !== null; holderId = await this.runs.create(run)) {
        const follower = {
          id: child.runId,
          namespace,
          runId: holderId,
          parentId: parent.runId,
          parentCall: lineage.parentCall,
        };
        if (await this.#follow(follower, workflowId)) return { kind: 'accepted' };
      }
      await this.#refuseIfQueuedForEver(parent, call, run);
    } catch (error) {
      if (error instanceof BelayError && error.code === 'expression_error')
        return { kind: 'refused', code: error.code, message: `${head.id}: ${error.message}` };
      return { kind: 'interrupted', message: messageOf(error) };
    }
    signals.wakeNew(child);
    return { kind: 'accepted' };
  }

  /**
   * Has a completed child undone. That child's end is final, so the work is a run of its own, with the child's plan. It
   * is stored as a retry of the child, and so takes over its idempotency key and what a later retry may reuse.
   */
  async #startUndo(parent: ClaimedRun, undo: 'steps' | 'key', request: CallRequest): Promise<CallOutcome> {
    const { namespace, startedBy, startedById, callers } = parent;
    const { origin, path, round, traceparent } = request;
    const call = { path, round };
    const read = (runId: string, made: ParentCall) =>
      this.runs.get({ runId: childId({ runId, namespace }, made), namespace });
    try {
      const done = origin && (await read(origin.run ?? parent.runId, origin));
      if (!done) return { kind: 'refused', code: 'not_found', message: 'The child run is no longer stored.' };
      const { id: undoOf, workflowId, revision, planHash, job, input, labels, idempotencyKey, queue } = done;
      const retry = await prepareReuse({ store: this.runs, plans: this.plans }, namespace, done, { undo });
      let last: StoredRun | null = null;
      for (let before = round - 1; before >= 0 && !last; before--)
        last = await read(parent.runId, { path, round: before });
      // The run of an earlier round has the key. A second run is started only if that one ended before it began to undo.
      if (last && !last.endedAt)
        return { kind: 'refused', code: 'undo_under_way', message: `The run ${last.id} is still undoing it.` };
      if (last?.compensation) return outcomeOf(last);
      const run: NewRun = {
        runId: childId(parent, call),
        namespace,
        undoOf,
        workflowId,
        revision,
        planHash,
        job,
        input,
        startedBy,
        startedById,
        callers,
        traceparent,
        lineage: { ancestors: [...parent.ancestors, parent.runId], parentCall: JSON.stringify(call) },
        keys: { labels, idempotencyKey, queue: undo === 'steps' ? queue : null },
        retry: { ...retry, of: last?.id ?? undoOf },
      };
      // If a later run has the key by now, that one keeps it.
      if ((await this.runs.create(run)) !== null)
        await this.runs.create({ ...run, keys: { labels, queue, idempotencyKey: null } });
      await this.#refuseIfQueuedForEver(parent, call, run);
      this.signals.wakeNew(run);
      return { kind: 'accepted' };
    } catch (error) {
      return { kind: 'interrupted', message: messageOf(error) };
    }
  }

  async #refuseIfQueuedForEver(parent: RunKey, call: ParentCall, child: NewRun): Promise<void> {
    if (!child.keys?.queue || !(await this.#waitsForEver(parent.runId, child))) return;
    // The parent is told first, or it might hear only that its child was cancelled.
    const outcome = deadlock(`A run of ${child.workflowId} needs a place under its "concurrency" key`);
    await this.signals.send(parent, { type: 'remote_ended', ...call, outcome, at: Date.now() });
    await this.ends.cancel(child);
  }

  /** False if retention has just removed the run, which frees its key. */
  async #follow(wanted: Follower, workflowId: string): Promise<boolean> {
    const { waits } = this.journal;
    const follower = { ...wanted, runId: await waits.follow(wanted) };
    const { runId, namespace, parentId } = follower;
    const followed = { runId, namespace };
    const progress = await waits.progress(followed);
    if (progress && !hasEnded(progress.status)) {
      if (await this.#waitsForEver(parentId, followed)) {
        await this.ends.endFollowing(
          follower,
          deadlock(`The run ${runId} of ${workflowId} has this step's "idempotency_key"`),
        );
      } else if (progress.status === 'waiting') {
        const call: ParentCall = JSON.parse(follower.parentCall);
        const news = {
          type: 'remote_waiting',
          ...call,
          waiting: true,
          version: progress.version,
          at: Date.now(),
        } as const;
        await this.signals.send({ runId: parentId, namespace }, news);
      }
      return true;
    }
    const ended = progress && (await this.runs.get(followed));
    await (ended ? this.ends.tellFollower(follower, ended) : waits.unfollow(follower));
    return ended !== null;
  }

  /** It is asked once the wait is committed, so of two runs that begin to wait for each other, one at least sees both waits. */
  async #waitsForEver(parentId: string, awaited: RunKey): Promise<boolean> {
    return isDeadlock(parentId, awaited.runId, await this.journal.waits.waitsOf(awaited));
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
    return this.#reuseEarlierChild(
      namespace,
      before && { run: origin.run, ...before, differs: differs ?? before.differs },
      fromStart,
    );
  }
}

/**
 * The earlier call whose child this one should reuse. Under a step's own `retries` that is the previous round, or the
 * new child would repeat the previous child's calls.
 */
function predecessor({ runId }: RunKey, { origin, path, round }: CallRequest): Origin | undefined {
  return round > 0 ? { run: runId, path, round: round - 1, before: origin } : origin && { run: runId, ...origin };
}

function unknownWorkflow(id: string): Unprepared {
  const message = `There is no workflow with the id "${id}". Put it in a workflows folder, or register it with belay workflows push.`;
  return { kind: 'refused', code: 'unknown_workflow', message };
}

const undoing = new WeakMap<Plan, boolean>();

/** Whether a run of the plan may have something to undo. What its own children will be is not known yet. */
function mayUndo(plan: Plan): boolean {
  const may =
    undoing.get(plan) ??
    (callsWorkflows(plan) || listBlocks(plan.root).some((block) => block.kind === 'call' && block.compensate));
  undoing.set(plan, may);
  return may;
}

const startsChildren = new WeakMap<Plan, boolean>();

export function callsWorkflows(plan: Plan): boolean {
  const calls =
    startsChildren.get(plan) ??
    listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'workflow');
  startsChildren.set(plan, calls);
  return calls;
}
