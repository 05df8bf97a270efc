import {
  advance,
  type Command,
  hasEnded,
  outstanding,
  type RunEvent,
  type RunState,
  readEarlierSteps,
  SEMANTICS_VERSION,
  type Signal,
} from '@belay/engine';
import { messageOf, type Plan } from '@belay/workflow-model';
import { ParentInformer } from '../children/parent-informer.ts';
import { CommitBuilder } from '../journal/commit-builder.ts';
import type { Committer } from '../journal/group-commit.ts';
import type { Restored } from '../journal/restore.ts';
import { throughOutages } from '../outage.ts';
import { callsWorkflows } from '../plans/plan-facts.ts';
import type { Commit, Committed } from '../ports/journal-store.ts';
import type { CallSetting } from './call-setting.ts';
import { Calls } from './calls.ts';
import { runErrand } from './errands.ts';
import { afterword, failRun, internalFailure } from './fail-run.ts';
import type { HeldConnections } from './held-connections.ts';
import type { HeldLease } from './held-lease.ts';
import { Outbox } from './outbox.ts';
import { Tenure } from './tenure.ts';
import { type Timer, Timers } from './timers.ts';
import type { WorkerContext } from './worker-context.ts';

/** Drives one leased run. It is a mailbox loop that never waits for a tool, so any signal reaches a busy run. */
export class RunDriver implements Committer {
  readonly #context: WorkerContext;
  readonly #lease: HeldLease;
  readonly #plan: Plan;
  readonly #journal: CommitBuilder;
  readonly #setting: CallSetting;
  readonly #calls: Calls;
  readonly #connections: HeldConnections;
  readonly #timers = new Timers((timer) => this.#fire(timer));
  readonly #done = Promise.withResolvers<void>();
  readonly #outbox = new Outbox();
  readonly #tenure: Tenure;
  readonly #parent: ParentInformer;
  readonly #hasFamily: boolean;
  #state: RunState;
  #mailbox: RunEvent[] = [];
  /** `releasing`: a commit that gives the run up is in flight, and events wait for its outcome. */
  #phase: 'idle' | 'handling' | 'releasing' | 'closed' = 'idle';
  /** Database work under way for this run, apart from commits. */
  #errands = 0;
  /** `stale`: a signal may have landed since the read began. */
  #inboxRead: 'none' | 'current' | 'stale' = 'none';

  constructor(setting: CallSetting, lease: HeldLease, connections: HeldConnections, restored: Restored) {
    const { context, run } = setting;
    const { plan } = setting.caller;
    this.#connections = connections;
    this.#context = context;
    this.#setting = setting;
    this.#lease = lease;
    this.#plan = plan;
    this.#state = restored.state;
    this.#hasFamily = run.parentCall !== null || callsWorkflows(plan);
    this.#parent = new ParentInformer(context.signals, run);
    this.#tenure = new Tenure(plan, this.#hasFamily, connections, () => context.isContended());
    this.#journal = new CommitBuilder(lease.run, restored);
    this.#calls = new Calls(setting, { report: (signal) => this.#post(signal), dropped: () => this.#review() });
  }

  /** Resolves when the run is given up and none of its calls is left on this worker. */
  drive(inbox: readonly RunEvent[]): Promise<void> {
    const { job, inheritance, quarantinedAt } = this.#lease.run;
    const { commands, callsInFlight } = outstanding(this.#plan, this.#state);
    // Calls are prepared asynchronously, so all the events below are handled before any is sent.
    for (const command of commands) this.#obey(command);
    const since = quarantinedAt?.getTime();
    if (since !== undefined && since !== this.#state.quarantine) this.#post({ type: 'quarantined', since });
    // The inbox may hold what the last worker learned about the calls in flight.
    this.#consume(inbox);
    const semantics = SEMANTICS_VERSION;
    const isNew = this.#state.status === 'queued';
    if (!isNew && this.#state.semantics < semantics) this.#post({ type: 'upgraded', semantics });
    if (callsInFlight) this.#post({ type: 'worker_lost' });
    if (isNew) {
      const { limits, judge } = this.#context;
      const earlier = inheritance === null ? undefined : readEarlierSteps(inheritance);
      this.#post({ type: 'started', semantics, limits, launch: { job, judge }, earlier });
    }
    this.#review();
    return this.#done.promise;
  }

  /** Starts no more calls, and gives the run up once those in flight are recorded. */
  leave(): void {
    this.#tenure.leave();
    this.#calls.dropUnprepared();
    this.#review();
  }

  abortCalls(): void {
    this.#calls.withholdAll('The worker was shutting down.');
    this.#calls.abortAll();
  }

  /** Without a count, it is a hint that there may be something. */
  checkInbox(count = Number.POSITIVE_INFINITY): void {
    if (count <= this.#journal.inboxConsumed || !this.#isActive()) return;
    if (this.#inboxRead === 'none') this.#errand(() => this.#readInbox());
    else this.#inboxRead = 'stale';
  }

  leaseRenewed(inboxCount: number): void {
    this.#carryOut();
    this.checkInbox(inboxCount);
    this.#review();
  }

  /** Another worker may have the run. Calls in flight go on, and what is known of them goes to its inbox. */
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
    const hasNews = this.#parent.isBehind(this.#state.status === 'waiting', this.#journal.inboxConsumed);
    const isBusy = this.#calls.size + this.#errands > 0 || !this.#outbox.isEmpty || hasNews;
    const release = this.#tenure.release(this.#state, isBusy, this.#timers);
    const hasCommands = this.#outbox.seal();
    if (!release && !hasCommands && !hasNews && this.#journal.isEmpty) return null;
    if (release) this.#phase = 'releasing';
    return this.#journal.take(this.#state, release);
  }

  committed(result: Committed | null): void {
    if (!result) return this.leaseLost();
    this.#setting.stay.committed(this.#journal.confirm());
    if (this.#phase === 'closed') return;
    if (result.released) {
      return this.#close(() => {
        this.#calls.abortAll();
        if (this.#hasFamily && hasEnded(result.status)) this.#errand(() => afterword(this.#context, this.#lease.run));
      });
    }
    this.#phase = 'idle';
    const news = this.#parent.news(result, this.#journal.seq);
    if (news) this.#errand(news);
    this.#outbox.confirm();
    this.#carryOut();
    this.#handleMailbox();
    this.checkInbox(result.inboxCount);
    if (this.#calls.size === 0) this.#review();
  }

  commitFailed(error: unknown): void {
    if (this.#phase === 'closed') return;
    this.#close(() => {
      this.#calls.abortAll();
      this.#errand(() => failRun(this.#context, this.#lease.run, () => this.#journal.seq, internalFailure(error)));
    });
  }

  #isActive(): boolean {
    return this.#phase === 'idle' || this.#phase === 'handling';
  }

  async #readInbox(): Promise<void> {
    this.#inboxRead = 'current';
    const inbox = await this.#context.store.readInbox(this.#lease.run, this.#journal.inboxConsumed);
    this.#inboxWasRead(inbox);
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
    this.#review();
  }

  #handleMailbox(): void {
    if (this.#phase !== 'idle') return;
    this.#phase = 'handling';
    try {
      for (const event of this.#mailbox) {
        const { state, commands, records } = advance(this.#plan, this.#state, event);
        this.#state = state;
        this.#connections.follow(state);
        this.#journal.add(event, records);
        this.#context.commits.schedule(this);
        for (const command of commands) this.#obey(command);
      }
      this.#mailbox = [];
      this.#phase = 'idle';
    } catch (error) {
      this.commitFailed(error);
    }
  }

  #obey(command: Command): void {
    switch (command.type) {
      case 'prepare_call':
        if (this.#tenure.mayGoOn(this.#calls.size)) void this.#calls.prepare(command);
        return;
      case 'set_timer':
        return this.#timers.set(command);
      case 'clear_timer':
        return this.#timers.clear(command.path);
      case 'send_call':
        this.#calls.intend(command);
        break;
      case 'abort_call':
        this.#calls.withhold(command.path, 'The call was cancelled before it was sent.');
        break;
      case 'answer_call':
      case 'answer_item':
      case 'post_call':
      case 'cancel_remote':
        break;
      case 'continue':
        if (!this.#tenure.mayGoOn(this.#calls.size)) return;
        break;
    }
    this.#outbox.add(command);
  }

  /** Intent before effect: these commands' causes are committed, and the lease is checked before each. */
  #carryOut(): void {
    for (const command of this.#outbox.takeWhile(() => this.#isActive() && this.#lease.isValid())) {
      if (command.type === 'send_call') void this.#calls.send(command);
      else if (command.type === 'abort_call') this.#calls.abort(command.path);
      else if (command.type === 'answer_call') this.#calls.answer(command.path, command.answer);
      else if (command.type === 'continue') this.#post({ type: 'continued' });
      else if (command.type === 'post_call')
        this.#errand(async () => this.#post(await this.#context.poolPost.post(this.#setting, command)));
      else this.#errand(() => runErrand(this.#setting, command).then(() => this.checkInbox()));
    }
  }

  #fire({ path, at, item }: Timer): void {
    if (item === undefined) return this.#post({ type: 'timer_fired', path }, Math.max(at, Date.now()));
    // A short timeout may pass before the item's row is written, when there would be nothing to close.
    this.#outbox.add({ type: 'expire_item', path, at, item });
    this.#review();
  }

  #forward(event: RunEvent): void {
    if (event.type === 'call_asked') this.#calls.abortAsking();
    if (event.type !== 'call_ended' || event.ticket === null) return;
    this.#errand(() => this.#context.signals.send(this.#lease.run, event));
  }

  #errand(work: () => Promise<unknown>): void {
    this.#errands++;
    throughOutages(work, this.#context.givenUp)
      .catch((error) => {
        this.#context.logger.error(
          { run_id: this.#lease.run.runId, reason: messageOf(error) },
          'A run was left to recovery',
        );
        this.leaseLost();
      })
      .finally(() => {
        this.#errands--;
        this.#review();
      });
  }

  /** Something has changed that may let the run be given up, or the driver finish. */
  #review(): void {
    if (this.#phase !== 'closed') this.#context.commits.schedule(this);
    else if (this.#calls.size + this.#errands === 0) this.#done.resolve();
  }

  #close(lastly: () => void): void {
    this.#phase = 'closed';
    this.#errands++;
    this.#lease.drop();
    this.#timers.clearAll();
    this.#calls.withholdAll('The worker lost the run before it sent the call.');
    lastly();
    this.#errands--;
    this.#review();
  }
}
