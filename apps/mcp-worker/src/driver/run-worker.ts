import { setMaxListeners } from 'node:events';
import { batched, type ClaimedRun, InFlight, isOutage, type RunKey, within } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { openBudget } from '../calls/budgets.ts';
import { restore } from '../journal/restore.ts';
import { throughOutages } from '../through-outages.ts';
import { WorkerContext } from '../worker-context.ts';
import { failRun, handBack, internalFailure, notifyFamilyOfEnd } from './background-tasks.ts';
import { Heartbeat, HeldLease } from './leases.ts';
import { type LoadedRun, RunDriver } from './run-driver.ts';
import type { RunMemory } from './run-memory.ts';
import { RunSlots } from './run-slots.ts';

/** After the drain, how long aborted calls get to be recorded. */
const LAST_COMMIT_MS = 3000;

interface Holding {
  readonly lease: HeldLease;
  readonly freeSlot: () => void;
  memory?: RunMemory | undefined;
  /** Set if the run has had to wait for memory. It tells the wait that the run has been sent a signal. */
  onSignal?: () => void;
  driver?: RunDriver;
}

/** Leases runs, up to its capacity, gives each a driver, and keeps their leases alive. */
@Injectable()
export class RunWorker {
  readonly #claim: (run: RunKey) => Promise<HeldLease | null>;
  /** By a number of their own, since a run may be leased again while its last driver is still ending. */
  readonly #holdings = new InFlight<number, Holding>();
  #taken = 0;
  readonly #slots: RunSlots;
  /** One promise per run that is being claimed or driven. */
  readonly #busy = new Set<Promise<void>>();
  readonly #heartbeat: Heartbeat;
  readonly #draining = new AbortController();

  constructor(private readonly context: WorkerContext) {
    const { journal, logger, settings } = context;
    const { leaseMs, maxRuns } = settings.worker;
    setMaxListeners(0, this.#draining.signal);
    this.#slots = new RunSlots(maxRuns, async (except, limit) => {
      for (const run of await journal.ready(except, limit)) void this.take(run);
    });
    this.#claim = batched(async (runs: RunKey[]) => {
      const askedAt = performance.now();
      return (await journal.claim(runs, leaseMs)).map((run) => run && new HeldLease(run, leaseMs, askedAt));
    });
    this.#heartbeat = new Heartbeat(
      leaseMs,
      () => this.#renewLeases(),
      (error) =>
        logger.warn({ reason: messageOf(error) }, 'Leases could not be renewed; no new call is sent until they are'),
    );
  }

  hasRoom(run: RunKey): boolean {
    return this.#slots.hasRoom(run);
  }

  /** Throws while leases cannot be renewed. It also renews an empty list, to test the statement while no run is held. */
  async checkRenewals(): Promise<void> {
    this.#heartbeat.check('Leases');
    await this.context.journal.renew([], this.context.settings.worker.leaseMs);
  }

  /** Resolves once the run is leased or found to be someone else's. The wake is then done with. */
  async take(run: RunKey): Promise<void> {
    const slot = await this.#slots.take(run, this.#draining.signal);
    if (!slot || this.#draining.signal.aborted) return slot?.release();
    const freeSlot = () => slot.release();
    const claimed = this.#claim(run).catch((error) => {
      this.context.logger.debug({ run_id: run.runId, reason: messageOf(error) }, 'A run was left to the scheduler');
      return null;
    });
    const work: Promise<void> = claimed
      .then((lease) => (lease ? this.#hold({ lease, freeSlot }) : undefined))
      .finally(() => {
        this.#busy.delete(work);
        freeSlot();
      });
    this.#busy.add(work);
    await claimed;
  }

  /** For a hint that a run has been sent a signal. It does nothing unless this worker holds the run. */
  checkInbox(runId: string): void {
    for (const { lease, driver, onSignal } of this.#holdings.values()) {
      if (lease.run.runId !== runId) continue;
      onSignal?.();
      driver?.checkInbox();
    }
  }

  /** Lets calls in flight finish and hands every run back. Calls still going after `drainMs` are aborted. */
  async stop(drainMs: number): Promise<void> {
    this.#draining.abort();
    for (const { driver } of this.#holdings.values()) driver?.leave();
    await this.#emptyWithin(drainMs);
    for (const { driver } of this.#holdings.values()) driver?.abortCalls();
    await this.#emptyWithin(LAST_COMMIT_MS);
    if (this.#holdings.size > 0) {
      const message =
        'Some runs could not be handed back. Results of theirs that were not recorded will be unknown outcomes';
      this.context.logger.warn({ runs: this.#holdings.size }, message);
    }
    this.#heartbeat.stop();
  }

  async #emptyWithin(ms: number): Promise<void> {
    await within(ms, Promise.all(this.#busy)).catch(() => undefined);
  }

  async #hold(holding: Holding): Promise<void> {
    const { run } = holding.lease;
    const number = this.#taken++;
    this.#holdings.set(number, holding);
    try {
      if (run.hasEnded) return await notifyFamilyOfEnd(this.context, run);
      if (run.recoveries <= this.context.settings.limits.recoveries) return await this.#drive(holding);
      const message = `The run's worker stopped ${run.recoveries} times in a row without progress (limits.recoveries).`;
      await failRun(this.context, run, () => run.journalSeq, { code: 'too_many_recoveries', message, step: null });
    } catch (error) {
      if (!isOutage(error)) await failRun(this.context, run, () => run.journalSeq, internalFailure(error));
    } finally {
      this.#holdings.delete(number);
      holding.memory?.release();
    }
  }

  async #drive(holding: Holding): Promise<void> {
    const { lease, freeSlot } = holding;
    const { run } = lease;
    const untilSignalled = () =>
      new Promise<void>((resolve) => {
        holding.onSignal = resolve;
        if (run.inboxCount > run.inboxConsumed) resolve();
      });
    const memory = await this.context.memory.admit(run, this.#draining.signal, untilSignalled);
    if (!memory) return handBack(this.context, run);
    holding.memory = memory;
    const hasWaited = holding.onSignal !== undefined;
    const loaded = await throughOutages(() => this.#load(run, memory, hasWaited), this.context.givenUp);
    if (lease.isDropped) return;
    const isNew = loaded.restored.state.status === 'queued' && loaded.inbox.length === 0;
    const needsBudget = (loaded.plan.budget ?? run.budgetAbove) && loaded.restored.state.status === 'queued';
    const unpriced = needsBudget ? await openBudget(this.context, run, loaded.plan) : undefined;
    if (lease.isDropped) return;
    const problem = isNew && (this.context.connector.missingSetup({ ...run, plan: loaded.plan }) ?? unpriced);
    if (problem) return failRun(this.context, run, () => run.journalSeq, { ...problem, step: null }, 'warn');
    holding.driver = new RunDriver(this.context, lease, loaded, this.#slots, freeSlot);
    if (this.#draining.signal.aborted) holding.driver.leave();
    // Not awaited, so that what was loaded can be freed while the run goes on.
    return holding.driver.drive(loaded);
  }

  async #load(run: ClaimedRun, memory: RunMemory, hasWaited: boolean): Promise<LoadedRun> {
    const { journal, plans } = this.context;
    const plan = await plans.read(run.namespace, run.planHash);
    const restored = await restore(journal, run, plan);
    // The count is from when the run was claimed. A cancel that came during a wait must be read before any call is made.
    const inbox =
      hasWaited || run.inboxCount > run.inboxConsumed ? await journal.readInbox(run, run.inboxConsumed) : [];
    return { plan, restored, inbox, memory };
  }

  async #renewLeases(): Promise<void> {
    const { journal, settings } = this.context;
    const due = [...this.#holdings.values()].filter(({ lease }) => lease.needsRenewal());
    if (due.length === 0) return;
    const askedAt = performance.now();
    const results = await journal.renew(
      due.map(({ lease }) => lease.run),
      settings.worker.leaseMs,
    );
    for (const [index, { lease, driver, onSignal }] of due.entries()) {
      const result = results[index];
      if (result) {
        lease.renewed(askedAt);
        if (result.inboxCount > lease.run.inboxConsumed) onSignal?.();
        driver?.leaseRenewed(result.inboxCount);
      } else {
        lease.drop();
        driver?.leaseLost();
      }
    }
  }
}
