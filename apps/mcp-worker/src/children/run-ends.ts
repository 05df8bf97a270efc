import { BUDGET_EXCEEDED, type RemoteOutcome, refuseOverBudget } from '@belay/engine';
import type { OwnRuns } from '@belay/platform';
import {
  type ClaimedRun,
  type Follower,
  findUnknownOutcome,
  type JournalStore,
  type ParentCall,
  type PlanCache,
  parentOf,
  type RunKey,
  type RunStore,
  type Signals,
  type StoredRun,
  viewRun,
} from '@belay/runtime';
import { isWorkflowTool } from '@belay/workflow-model';
import { endOf, outcomeOf } from './child-outcome.ts';

/** Passes a run's end on to its parent, its followers, its descendants and its queue. */
export class RunEnds {
  constructor(
    private readonly journal: JournalStore,
    private readonly runs: RunStore,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
    private readonly ownRuns: OwnRuns,
  ) {}

  /**
   * Called once a run's end is committed: signals its parent and its followers, cancels its descendants, and gives up
   * its place in a queue and its lease. It is safe to repeat.
   */
  async notifyFamilyOfEnd(run: ClaimedRun): Promise<void> {
    const { signals } = this;
    const found = await this.runs.get(run);
    if (!found?.endedAt) return;
    const { compensation } = viewRun(found);
    if (found.undoOf && compensation) await this.runs.noteUndone({ ...run, runId: found.undoOf }, compensation.status);
    const parent = parentOf(run.namespace, run);
    if (parent)
      await signals.send(parent.run, {
        type: 'remote_ended',
        ...parent.call,
        outcome: await this.#withBudgetsAbove(run, await this.#forModel(parent.call, run, found, outcomeOf(found))),
        at: Date.now(),
      });
    for (const descendant of await this.runs.liveDescendants(run)) await this.cancel(descendant);
    const { waits } = this.journal;
    for (const follower of run.mayBeFollowed ? await waits.followers(run) : [])
      await this.tellFollower(follower, found);
    for (const { rootId, ...wake } of run.hasQueue ? await waits.leaveQueue(run) : [])
      if (this.#drives(rootId)) signals.wake(wake);
    await this.journal.close(run);
  }

  /**
   * A child may go on from an unknown outcome, and then fail for another cause. A model that was told only of that cause
   * might run the workflow again, and so repeat the call.
   */
  async #forModel(
    call: ParentCall,
    { namespace }: RunKey,
    child: StoredRun,
    outcome: RemoteOutcome,
  ): Promise<RemoteOutcome> {
    const isPlain = outcome.kind === 'error' || (outcome.kind === 'refused' && !outcome.uncertain);
    if (!isPlain || child.status !== 'failed' || !isWorkflowTool(call.path)) return outcome;
    const path = await findUnknownOutcome({ store: this.runs, plans: this.plans }, namespace, child);
    if (path === undefined) return outcome;
    const message = `${outcome.message} The outcome of its call at ${path} is unknown.`;
    return { ...outcome, kind: 'refused', message, uncertain: true };
  }

  async tellFollower(follower: Follower, ended: StoredRun): Promise<void> {
    const call: ParentCall = JSON.parse(follower.parentCall);
    await this.endFollowing(follower, await this.#forModel(call, follower, ended, endOf(viewRun(ended))));
  }

  /** A child that has spent only its own budget fails its step. If a budget above it is spent, its parent fails too. */
  async #withBudgetsAbove(child: ClaimedRun, outcome: RemoteOutcome): Promise<RemoteOutcome> {
    if (!child.budgetAbove || outcome.kind !== 'refused' || outcome.code !== BUDGET_EXCEEDED) return outcome;
    const budgets = await this.runs.budgets.limiting(child);
    const isSpent = budgets.some((budget) => budget.runId !== child.runId && refuseOverBudget(budget, budget.spent));
    return isSpent ? { ...outcome, endsRun: true } : outcome;
  }

  /** The outcome has no usage, since the tokens count for whoever started the run. */
  async endFollowing(follower: Follower, outcome: RemoteOutcome): Promise<void> {
    const { namespace, parentId, rootId, runId: joined } = follower;
    const call: ParentCall = JSON.parse(follower.parentCall);
    const parent = { runId: parentId, namespace };
    const event = { type: 'remote_ended', ...call, outcome: { ...outcome, joined }, at: Date.now() } as const;
    await (!rootId || this.#drives(rootId) ? this.signals.send(parent, event) : this.journal.signal(parent, event));
    await this.journal.waits.unfollow(follower);
  }

  /** A command that drives only its own runs wakes no others. Whoever sweeps those finds that they are ready. */
  #drives(rootId: string): boolean {
    return this.ownRuns.roots?.has(rootId) ?? true;
  }

  cancel(run: RunKey, compensate = true): Promise<boolean> {
    return this.signals.cancel(run, 'its parent', compensate);
  }
}
