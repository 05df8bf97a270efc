import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@belay/workflow-model';
import { batched } from '../batched.ts';
import { GroupCommit } from '../journal/group-commit.ts';
import { restore } from '../journal/restore.ts';
import { isOutage, throughOutages } from '../outage.ts';
import type { RunKey } from '../ports/journal-store.ts';
import { NO_TELEMETRY } from '../ports/telemetry.ts';
import { callSetting } from './call-setting.ts';
import { afterword, failRun, internalFailure } from './fail-run.ts';
import { Heartbeat } from './heartbeat.ts';
import { HeldConnections } from './held-connections.ts';
import { HeldLease } from './held-lease.ts';
import { Places } from './places.ts';
import { RunDriver } from './run-driver.ts';
import type { WorkerContext, WorkerOptions } from './worker-context.ts';

/** After the drain, how long aborted calls get to be recorded. */
const LAST_COMMIT_MS = 3000;

interface Holding {
  readonly lease: HeldLease;
  /** A run with connections of its own may stay for days. Those have their own limit, and leave their place to others. */
  readonly leavePlace: () => void;
  driver?: RunDriver;
}

/** Leases runs, up to its capacity, and keeps their leases alive while their drivers work. */
export class RunWorker {
  readonly #context: WorkerContext;
  readonly #givenUp = new AbortController();
  readonly #claim: (run: RunKey) => Promise<HeldLease | null>;
  readonly #holdings = new Set<Holding>();
  readonly #places: Places;
  /** One promise per run that is being claimed or driven. */
  readonly #busy = new Set<Promise<void>>();
  readonly #heartbeat: Heartbeat;
  readonly #unsubscribe: () => void;
  #draining = false;

  constructor(options: WorkerOptions) {
    const { store, bus, leaseMs, logger, telemetry = NO_TELEMETRY } = options;
    const givenUp = this.#givenUp.signal;
    this.#places = new Places(options.maxRuns, async (except, limit) => {
      for (const run of await store.ready(except, limit)) void this.take(run);
    });
    const isContended = () => this.#places.isContended;
    this.#context = { ...options, telemetry, givenUp, commits: new GroupCommit(store, bus, givenUp), isContended };
    this.#claim = batched(async (runs: RunKey[]) => {
      const askedAt = performance.now();
      return (await store.claim(runs, leaseMs)).map((run) => run && new HeldLease(run, leaseMs, askedAt));
    });
    this.#heartbeat = new Heartbeat(
      leaseMs,
      () => this.#renewLeases(),
      (error) =>
        logger.warn({ reason: messageOf(error) }, 'Leases could not be renewed; no new call is sent until they are'),
    );
    this.#unsubscribe = bus.subscribe(({ type, runId }) => {
      if (type !== 'signalled') return;
      for (const { lease, driver } of this.#holdings) if (lease.run.runId === runId) driver?.checkInbox();
    });
  }

  get hasRoom(): boolean {
    return this.#places.hasRoom;
  }

  /** Throws while leases cannot be renewed. With no run held, it finds out by renewing none. */
  async checkRenewals(): Promise<void> {
    this.#heartbeat.check('Leases');
    await this.#context.store.renew([], this.#context.leaseMs);
  }

  /** Resolves once the run is leased or found to be someone else's. The wake is then done with. */
  async take(run: RunKey): Promise<void> {
    await this.#places.take(run);
    if (this.#draining) return;
    let hasPlace = true;
    const leavePlace = () => {
      if (hasPlace) this.#places.give(run);
      hasPlace = false;
    };
    const claimed = this.#claim(run).catch((error) => {
      this.#context.logger.debug({ run_id: run.runId, reason: messageOf(error) }, 'A run was left to the scheduler');
      return null;
    });
    const work: Promise<void> = claimed
      .then((lease) => (lease ? this.#hold({ lease, leavePlace }) : undefined))
      .finally(() => {
        this.#busy.delete(work);
        leavePlace();
      });
    this.#busy.add(work);
    await claimed;
  }

  /** Lets calls in flight finish and hands every run back. Calls still going after `drainMs` are aborted. */
  async stop(drainMs: number): Promise<void> {
    this.#draining = true;
    this.#places.admitAll();
    for (const { driver } of this.#holdings) driver?.leave();
    await this.#emptyWithin(drainMs);
    for (const { driver } of this.#holdings) driver?.abortCalls();
    await this.#emptyWithin(LAST_COMMIT_MS);
    this.#givenUp.abort();
    this.#heartbeat.stop();
    this.#unsubscribe();
  }

  async #emptyWithin(ms: number): Promise<void> {
    const emptied = new AbortController();
    await Promise.race([Promise.all(this.#busy), sleep(ms, undefined, { signal: emptied.signal })]);
    emptied.abort();
  }

  async #hold(holding: Holding): Promise<void> {
    const { run } = holding.lease;
    this.#holdings.add(holding);
    try {
      if (run.hasEnded) return await afterword(this.#context, run);
      if (run.recoveries <= this.#context.mostRecoveries) return await this.#drive(holding);
      const message = `The run's worker stopped ${run.recoveries} times in a row without progress (limits.recoveries).`;
      await failRun(this.#context, run, () => run.journalSeq, { code: 'too_many_recoveries', message, step: null });
    } catch (error) {
      if (!isOutage(error)) await failRun(this.#context, run, () => run.journalSeq, internalFailure(error));
    } finally {
      this.#holdings.delete(holding);
    }
  }

  async #drive(holding: Holding): Promise<void> {
    const { store, plans, givenUp } = this.#context;
    const { run } = holding.lease;
    const { plan, restored, inbox } = await throughOutages(async () => {
      const pinned = await plans.read(run.namespace, run.planHash);
      return {
        plan: pinned,
        restored: await restore(store, run, pinned),
        inbox: run.inboxCount > run.inboxConsumed ? await store.readInbox(run, run.inboxConsumed) : [],
      };
    }, givenUp);
    if (holding.lease.isDropped) return;
    const obstacle =
      restored.state.status === 'queued' && inbox.length === 0 && this.#context.connector.obstacle({ ...run, plan });
    if (obstacle) return failRun(this.#context, run, () => run.journalSeq, { ...obstacle, step: null }, 'warn');
    const connections = new HeldConnections(restored.state, holding.leavePlace);
    const setting = callSetting(this.#context, run, plan, connections);
    holding.driver = new RunDriver(setting, holding.lease, connections, restored);
    if (this.#draining) holding.driver.leave();
    try {
      await holding.driver.drive(inbox);
    } finally {
      setting.stay.end();
      await this.#context.connector.release(setting.caller);
    }
  }

  async #renewLeases(): Promise<void> {
    const { store, leaseMs } = this.#context;
    const due = [...this.#holdings].filter(({ lease }) => lease.needsRenewal());
    if (due.length === 0) return;
    const askedAt = performance.now();
    const results = await store.renew(
      due.map(({ lease }) => lease.run),
      leaseMs,
    );
    for (const [index, { lease, driver }] of due.entries()) {
      const result = results[index];
      if (result) {
        lease.renewed(askedAt);
        driver?.leaseRenewed(result.inboxCount);
      } else {
        lease.drop();
        driver?.leaseLost();
      }
    }
  }
}
