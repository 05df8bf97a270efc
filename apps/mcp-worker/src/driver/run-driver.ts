import {
  advance,
  type Command,
  hasEnded,
  outstanding,
  type RunEvent,
  type RunState,
  readEarlierSteps,
  readHandover,
  SEMANTICS_VERSION,
  type Signal,
} from '@belay/engine';
import { type Commit, type Committed, judgeLaunch, type LeaseWatch } from '@belay/runtime';
import { messageOf, type Plan, weigh } from '@belay/workflow-model';
import { readRule } from '../calls/read-rule.ts';
import { RunCalls } from '../calls/run-calls.ts';
import { callsWorkflows } from '../children/child-runs.ts';
import { ParentInformer } from '../children/parent-informer.ts';
import { CommitBuilder } from '../journal/commit-builder.ts';
import type { Committer } from '../journal/group-commit.ts';
import type { Restored } from '../journal/restore.ts';
import { throughOutages } from '../through-outages.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';
import {
  answerItem,
  cancelRemote,
  expireItem,
  failRun,
  internalFailure,
  notifyFamilyOfEnd,
} from './background-tasks.ts';
import type { HeldLease } from './leases.ts';
import { Outbox } from './outbox.ts';
import { HeldConnections, ReleasePolicy, type Timer, Timers } from './release-policy.ts';
import type { RunMemory } from './run-memory.ts';
import type { RunSlots } from './run-slots.ts';
import { obeyThreadCommand } from './threads.ts';

/** A run that a worker has just leased, as of its last commit. */
export interface LoadedRun {
  readonly plan: Plan;
  readonly restored: Restored;
  /** The signals that it has yet to handle. */
  readonly inbox: readonly RunEvent[];
  readonly memory: RunMemory;
}

/**
 * Drives one leased run: it feeds events to the engine, journals them, and carries out the engine's commands once
 * their causes are committed. It never waits for a tool, so a signal reaches the run even in the middle of a call.
 */
export class RunDriver implements Committer {
  readonly #context: WorkerContext;
  readonly #lease: HeldLease;
  readonly #plan: Plan;
  readonly #sender: Sender;
  readonly #leaseWatch: LeaseWatch;
  readonly #journal: CommitBuilder;
  readonly #calls: RunCalls;
  readonly #connections: HeldConnections;
  readonly #timers = new Timers((timer) => this.#fire(timer));
  readonly #done = Promise.withResolvers<void>();
  readonly #outbox = new Outbox();
  readonly #releasePolicy: ReleasePolicy;
  readonly #parent: ParentInformer;
  readonly #hasFamily: boolean;
  readonly #memory: RunMemory;
  #state: RunState;
  #mailbox: RunEvent[] = [];
  #lastThreadCommand: Promise<unknown> | undefined;
  /** `releasing`: a commit that gives the run up is in flight, and events wait for its outcome. */
  #phase: 'idle' | 'handling' | 'releasing' | 'closed' = 'idle';
  /** How many background tasks are under way. The run is not given up while there is one. */
  #backgroundTasks = 0;
  /** `stale`: a signal may have landed since the read began. */
  #inboxRead: 'none' | 'current' | 'stale' = 'none';

  /** `freeSlot` is called if the run opens a connection of its own. Such runs may stay for days, and have their own limit. */
  constructor(
    context: WorkerContext,
    lease: HeldLease,
    { plan, restored, memory }: LoadedRun,
    slots: RunSlots,
    freeSlot: () => void,
  ) {
    const { run } = lease;
    const connections = new HeldConnections(restored.state, () => {
      freeSlot();
      memory.exempt();
    });
    const hasFamily = run.parentCall !== null || run.mayBeFollowed || run.hasQueue || callsWorkflows(plan);
    this.#context = context;
    this.#lease = lease;
    this.#plan = plan;
    this.#state = restored.state;
    this.#connections = connections;
    this.#hasFamily = hasFamily;
    this.#memory = memory;
    this.#leaseWatch = context.telemetry.watchLease(run, plan.id);
    this.#sender = context.sender(
      { runId: run.runId, namespace: run.namespace, plan, claimed: run, connections },
      this.#leaseWatch.traceparent,
    );
    this.#parent = new ParentInformer(context.signals, run);
    this.#releasePolicy = new ReleasePolicy({ plan, hasFamily, timers: this.#timers, connections, memory }, slots);
    this.#journal = new CommitBuilder(run, restored, context.leastReplayBytes);
    this.#calls = new RunCalls(context, this.#sender, run.epoch, {
      report: (signal) => this.#post(signal),
      dropped: () => this.#checkIfDone(),
      holdsLease: () => lease.isValid(),
    });
  }

  /** Resolves when the run is given up, none of its calls is left on this worker, and its own connections are closed. */
  drive(loaded: LoadedRun): Promise<void> {
    try {
      this.#resume(loaded);
    } catch (error) {
      this.#done.reject(error);
    }
    return this.#done.promise.finally(() => {
      this.#leaseWatch.end();
      return this.#context.connector.release(this.#sender);
    });
  }

  /** Starts no more calls, and gives the run up once those in flight are recorded. */
  leave(): void {
    this.#releasePolicy.leave();
    this.#calls.dropUnintended();
    this.#checkIfDone();
  }

  abortCalls(): void {
    this.#calls.withholdAll('The worker was shutting down.');
    this.#calls.abortAll();
  }

  /** Reads the inbox if `count`, its length, shows a signal that is new. Without a count it always reads. */
  checkInbox(count = Number.POSITIVE_INFINITY): void {
    if (count <= this.#journal.inboxConsumed || !this.#isActive()) return;
    if (this.#inboxRead === 'none') this.#inBackground(() => this.#readInbox());
    else this.#inboxRead = 'stale';
  }

  leaseRenewed(inboxCount: number): void {
    this.#carryOut();
    this.checkInbox(inboxCount);
    this.#checkIfDone();
  }

  /** Another worker may have the run. Calls in flight go on, and their outcomes are sent to the run's inbox. */
  leaseLost(): void {
    if (this.#phase === 'closed') return;
    const unrecorded = [...this.#journal.uncommitted, ...this.#mailbox];
    this.#close(() => {
      for (const event of unrecorded) this.#forward(event);
      this.#calls.abortAsking();
    });
  }

  takeCommit(): Commit | null {
    if (this.#phase === 'closed') return null;
    const mustTellParent = this.#parent.hasUnreportedChange(
      this.#state.status === 'waiting',
      this.#journal.inboxConsumed,
    );
    const isBusy = this.#calls.size + this.#backgroundTasks > 0 || !this.#outbox.isEmpty || mustTellParent;
    const release = this.#releasePolicy.release(this.#state, isBusy);
    const hasEffects = this.#outbox.seal();
    if (!release && !hasEffects && !mustTellParent && this.#journal.isEmpty) return null;
    if (release) this.#phase = 'releasing';
    return this.#journal.take(this.#state, release);
  }

  committed(result: Committed | null): void {
    if (!result) return this.leaseLost();
    this.#leaseWatch.committed(this.#journal.confirm());
    this.#countMemory();
    if (this.#phase === 'closed') return;
    if (result.released) {
      return this.#close(() => {
        this.#calls.abortAll();
        if (this.#hasFamily && hasEnded(result.status))
          this.#inBackground(() => notifyFamilyOfEnd(this.#context, this.#lease.run));
      });
    }
    this.#phase = 'idle';
    const tellParent = this.#parent.news(result, this.#journal.seq);
    if (tellParent) this.#inBackground(tellParent);
    this.#outbox.confirm();
    this.#carryOut();
    this.#handleMailbox();
    this.checkInbox(result.inboxCount);
    if (this.#calls.size === 0) this.#checkIfDone();
  }

  commitFailed(error: unknown): void {
    if (this.#phase === 'closed') return;
    this.#close(() => {
      this.#calls.abortAll();
      this.#inBackground(() =>
        failRun(this.#context, this.#lease.run, () => this.#journal.seq, internalFailure(error)),
      );
    });
  }

  /** Takes up whatever the run's last worker left, and starts a run that is new. */
  #resume({ inbox, restored }: LoadedRun): void {
    const { job, quarantinedAt, inboxCount } = this.#lease.run;
    const { inheritance } = restored.start;
    const { commands, callsInFlight } = outstanding(this.#plan, this.#state);
    // Calls are prepared asynchronously, so all the events below are handled before any is sent.
    for (const command of commands) this.#dispatch(command);
    const since = quarantinedAt?.getTime();
    if (since !== undefined && since !== this.#state.quarantine) this.#post({ type: 'quarantined', since });
    // The inbox may hold what the last worker learned about the calls in flight.
    this.#consume(inbox);
    const semantics = SEMANTICS_VERSION;
    const isNew = this.#state.status === 'queued';
    if (!isNew && this.#state.semantics < semantics) this.#post({ type: 'upgraded', semantics });
    if (callsInFlight) this.#post({ type: 'worker_lost' });
    if (isNew) {
      const { runLimits: limits, settings } = this.#context;
      const undo = inheritance === null ? undefined : readHandover(inheritance);
      const earlier = inheritance === null || undo ? undefined : readEarlierSteps(inheritance);
      const { runId, workflowId, startedBy, contextId } = this.#lease.run;
      const run = { id: runId, workflow_id: workflowId, started_by: startedBy, context_id: contextId };
      const launch = { job, judge: settings.guides.judge, ...(this.#plan.readsRun && { run }) };
      // A child's start was judged as its parent's call.
      const policies = this.#lease.run.ancestors.length === 0 ? this.#context.policies : undefined;
      const { denied, approvals } = judgeLaunch(policies, this.#lease.run, this.#state.input);
      this.#post({
        type: 'started',
        semantics,
        limits,
        launch,
        earlier,
        undo,
        ...((denied ?? approvals) && { isHeld: true }),
      });
    }
    this.checkInbox(inboxCount);
    this.#checkIfDone();
  }

  /**
   * The one place where the engine's commands become actions. What has no effect outside this process is done at once.
   * All else goes to the outbox, and is done once the events that caused it are committed.
   */
  #dispatch(command: Command): void {
    const context = this.#context;
    const calls = this.#calls;
    const outbox = this.#outbox;
    switch (command.type) {
      case 'set_timer':
        return this.#timers.set(command);
      case 'clear_timer':
        return this.#timers.clear(command.path);
      case 'prepare_call':
        if (this.#releasePolicy.mayGoOn(calls.size)) void calls.prepare(command);
        return;
      case 'read_rule':
        return this.#post(readRule(context, this.#sender, command));
      case 'send_call':
        calls.intend(command);
        return outbox.add(() => void calls.send(command));
      case 'abort_call':
        calls.withhold(command.path, 'The call was cancelled before it was sent.');
        return command.unlessSent ? undefined : outbox.add(() => calls.abort(command.path));
      case 'answer_call':
        return outbox.add(() => calls.answer(command.path, command.answer));
      case 'post_call':
        return outbox.add(() =>
          this.#inBackground(async () => this.#post(await context.poolPost.post(this.#sender, command))),
        );
      case 'look_for_event':
        return outbox.add(() =>
          this.#inBackground(async () => {
            const found = await context.journal.lookForEvent(this.#lease.run, command);
            this.#post({ type: 'event_looked_up', path: command.path, look: command.look, found });
          }),
        );
      case 'take_thread':
      case 'leave_thread':
        return outbox.add(() => this.#obeyInOrder(command));
      case 'answer_item':
        return outbox.add(() => this.#throughInbox(() => answerItem(context, this.#sender, command)));
      case 'cancel_remote':
        return outbox.add(() => this.#throughInbox(() => cancelRemote(context, this.#sender, command)));
      case 'continue':
        if (this.#releasePolicy.mayGoOn(calls.size)) outbox.add(this.#continue);
        return;
      default:
        return command satisfies never;
    }
  }

  /** Always the same function, so that the outbox holds it once for each commit. */
  readonly #continue = () => this.#post({ type: 'continued' });

  /** Carries out the effects whose causes are committed. The lease is checked just before each. */
  #carryOut(): void {
    for (const effect of this.#outbox.takeWhile(() => this.#isActive() && this.#lease.isValid())) effect();
  }

  /** A closed driver commits nothing more. If its results still counted, those of its calls in flight might never be read. */
  #countMemory(): void {
    const unrecorded = this.#phase === 'closed' ? 0 : this.#journal.unrecordedBytes(this.#state);
    this.#memory.update(this.#journal.storedBytes(), unrecorded);
  }

  #isActive(): boolean {
    return this.#phase === 'idle' || this.#phase === 'handling';
  }

  async #readInbox(): Promise<void> {
    this.#inboxRead = 'current';
    this.#inboxWasRead(await this.#context.journal.readInbox(this.#lease.run, this.#journal.inboxConsumed));
  }

  #inboxWasRead(inbox: readonly RunEvent[]): void {
    const isStale = this.#inboxRead === 'stale';
    this.#inboxRead = 'none';
    if (this.#isActive()) this.#consume(inbox);
    if (isStale) this.checkInbox();
  }

  #consume(inbox: readonly RunEvent[]): void {
    this.#journal.inboxConsumed += inbox.length;
    // The sender's clock may be ahead, and a timer that it fired must count as due here too.
    for (const event of inbox) this.#mailbox.push({ ...event, at: Math.max(event.at, Date.now()) });
    this.#handleMailbox();
  }

  #post(signal: Signal, at = Date.now()): void {
    if (this.#phase === 'closed') this.#forward({ ...signal, at });
    else this.#mailbox.push({ ...signal, at });
    this.#handleMailbox();
    this.#checkIfDone();
  }

  #handleMailbox(): void {
    if (this.#phase !== 'idle') return;
    this.#phase = 'handling';
    try {
      for (const event of this.#mailbox) {
        const { state, commands, records, denials } = advance(this.#plan, this.#state, event);
        this.#state = state;
        this.#connections.follow(state);
        this.#journal.add(event, records, denials);
        this.#countMemory();
        this.#context.commits.schedule(this);
        for (const command of commands) this.#dispatch(command);
      }
      this.#mailbox = [];
      this.#phase = 'idle';
      // Calls that have not begun would add to the run's size, or open a connection that it would lose as it left.
      if (this.#memory.mustLeave && this.#calls.hasUnintended) this.leave();
    } catch (error) {
      this.commitFailed(error);
    }
  }

  #fire(timer: Timer): void {
    const { path, at, item } = timer;
    if (item === undefined) return this.#post({ type: 'timer_fired', path }, Math.max(at, Date.now()));
    // A short timeout may pass before the item's row is written, so closing the item waits for the commit.
    this.#outbox.add(() => this.#throughInbox(() => expireItem(this.#context, this.#sender, timer, item)));
    this.#checkIfDone();
  }

  /** For a driver that no longer holds the run: a call's outcome goes to the inbox, for the worker that does. */
  #forward(event: RunEvent): void {
    if (event.type === 'call_asked') this.#calls.abortAsking();
    if (event.type !== 'call_ended' || event.ticket === null) return;
    const { intake, signals, givenUp } = this.#context;
    const bytes = event.outcome.kind === 'result' ? weigh(event.outcome.value) : 0;
    intake.addUnrecorded(bytes);
    const sent = throughOutages(() => signals.send(this.#lease.run, event), givenUp);
    this.#inBackground(() => sent.finally(() => intake.addUnrecorded(-bytes)));
  }

  /** One at a time, or a cancelled step could join a thread's line after it had left it. */
  #obeyInOrder(command: Parameters<typeof obeyThreadCommand>[2]): void {
    const obey = () =>
      throughOutages(() => obeyThreadCommand(this.#context, this.#lease.run, command), this.#context.givenUp);
    const answered = this.#lastThreadCommand?.then(obey) ?? obey();
    this.#lastThreadCommand = answered;
    this.#inBackground(async () => {
      const answer = await answered;
      if (answer) this.#post(answer);
      else this.leaseLost();
    });
  }

  /** Runs a background task whose result comes back as a signal. */
  #throughInbox(task: () => Promise<unknown>): void {
    this.#inBackground(() => task().then(() => this.checkInbox()));
  }

  #inBackground(task: () => Promise<unknown>): void {
    const { givenUp, logger } = this.#context;
    this.#backgroundTasks++;
    throughOutages(task, givenUp)
      .catch((error) => {
        logger.error({ run_id: this.#lease.run.runId, reason: messageOf(error) }, 'A run was left to recovery');
        this.leaseLost();
      })
      .finally(() => {
        this.#backgroundTasks--;
        this.#checkIfDone();
      });
  }

  /** Called after any change that may let the run be given up, or the driver finish. */
  #checkIfDone(): void {
    if (this.#phase !== 'closed') this.#context.commits.schedule(this);
    else if (this.#calls.size + this.#backgroundTasks === 0) this.#done.resolve();
  }

  /** `lastly` may start background tasks, so the driver counts as busy until it has returned. */
  #close(lastly: () => void): void {
    this.#phase = 'closed';
    this.#backgroundTasks++;
    this.#lease.drop();
    this.#timers.clearAll();
    this.#calls.withholdAll('The worker lost the run before it sent the call.');
    lastly();
    this.#countMemory();
    this.#backgroundTasks--;
    this.#checkIfDone();
  }
}
