import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf, hasEnded } from '@belay/engine';
import {
  Idempotency,
  keyOfRun,
  mayActOn,
  type NewRun,
  outsideRequest,
  type Principal,
  RunStore,
  RunWatcher,
  runNotFound,
  Signals,
  waitAtMost,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type CallResult, type EarlierCall, ToolCallStore } from '@belay/store';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Presence } from './presence.ts';

/** Gated calls are refused while this many of a caller's held calls to one endpoint have not ended. */
const MOST_HELD = 200;
const WRITE_AGAIN_MS = 500;
const HOLD_WAIT_MS = 2000;
/** The time that a reply gets to leave, on a stream that stays open after it. */
const REPLY_MS = 25;

export interface PreparedCall {
  readonly run: NewRun;
  /** It will need an approval. The worker enforces that. Knowing it here lets racing repeats join. */
  readonly gated: boolean;
  readonly warning?: string | null;
}

export interface CallRequest {
  readonly endpoint: readonly [kind: 'toolset' | 'guide', name: string];
  readonly name: string;
  readonly values: JsonObject;
  readonly idempotencyKey: string | undefined;
  /** The run that a client is returning to with its user's answers. It comes from the client. */
  readonly resumed: string | undefined;
  /** Fires once the reply has been sent, or the client has left. */
  readonly signal: AbortSignal;
  /** Makes every check of a new call. If it refuses, an earlier call can be collected even so. */
  prepare(runId: string, input: string, digest: string): Promise<PreparedCall>;
  /** For a `prepare` that records the call: takes that back. Such a call is prepared only if it seems to be no repeat. */
  withdraw?(runId: string): Promise<void>;
}

export interface AdmittedCall {
  readonly runId: string;
  /** The request repeats an earlier call, and this is that call's run. */
  readonly joined: boolean;
  /** A repeat would join it. */
  readonly held: boolean;
  /** Why a guide's call is out of order. */
  readonly warning?: string | null | undefined;
  /** The caller may have had a reply to the call that it joined, and so may have meant a new one. */
  readonly mayBeAnswered?: boolean;
  /** The workflow's idempotency key belongs to someone else's run, of which the caller may see only the status. */
  readonly isHidden?: boolean;
}

interface Identity {
  readonly caller: string;
  readonly digest: string;
}

/**
 * Starts the runs of calls through toolsets and guides, and remembers each until its result is collected. A call's row
 * names the gateway on which its caller waits. While that gateway lives, an identical call is a second call. Once the call
 * is held, or the gateway is dead, it is a repeat, and joins the first.
 */
@Injectable()
export class HeldCalls implements OnModuleDestroy {
  /** The writes to calls' rows that no reply has waited for. */
  readonly #writes = new Set<Promise<void>>();
  /** Those of them that hold a call, by run id. A repeat must not overtake one. */
  readonly #holds = new Map<string, Promise<void>>();
  /** The runs for which a repeat is waiting on this gateway. */
  readonly #joined = new Set<string>();
  #isStopping = false;

  constructor(
    private readonly store: ToolCallStore,
    private readonly runs: RunStore,
    private readonly signals: Signals,
    private readonly idempotency: Idempotency,
    private readonly presence: Presence,
    private readonly settings: Settings,
    readonly watcher: RunWatcher,
  ) {}

  /** Starts the call's run, or finds the call that it repeats. Afterwards, call `collect` or `hold`. */
  async admit(principal: Principal, request: CallRequest): Promise<AdmittedCall> {
    const { endpoint, name, values, idempotencyKey, resumed } = request;
    const [kind, place] = endpoint;
    const input = writeBounded(values, "The call's arguments", this.settings.limits.inputBytes);
    const asked = digestOf([name, values]);
    // Stored calls are found by these two hashes, which the migration 0012 computes too.
    const caller = hash('sha256', [kind, principal.namespace, hash('sha256', principal.id), place].join('\n'));
    const digest = hash('sha256', caller + asked);
    if (resumed) return this.#resume(principal, resumed, digest);
    const admitted = await this.idempotency.once<AdmittedCall>(principal, idempotencyKey, {
      request: [`${kind} call`, place, asked],
      carryOut: (runId) => this.#admit(principal, request, { caller, digest }, runId, input),
      recover: async (runId) =>
        (await this.runs.status(keyOfRun(principal, runId))) ? { runId, joined: true, held: true } : undefined,
    });
    // An earlier request with this key may have held the call.
    return idempotencyKey === undefined ? admitted : { ...admitted, held: true };
  }

  async result(principal: Principal, runId: string): Promise<CallResult> {
    const result = await this.store.result(keyOfRun(principal, runId));
    if (!result) throw runNotFound(runId);
    return result;
  }

  /** From now on, a repeat joins the call. During an outage this returns early, and the write goes on. */
  hold(runId: string): Promise<void> {
    this.#joined.delete(runId);
    this.presence.waiting.delete(runId);
    const write = this.#write(() => this.store.hold(runId));
    this.#holds.set(runId, write);
    void write.then(() => this.#holds.get(runId) === write && this.#holds.delete(runId));
    return waitAtMost(HOLD_WAIT_MS, write);
  }

  /**
   * From now on, the same arguments make a new call, unless the run ended with its outcome unknown. Then the call stays
   * held, and this gives false. No repeat joins a call that is not held while this gateway lives, so its reply waits for
   * no write. `replied` is the request's signal.
   */
  async collect({ runId, held }: AdmittedCall, replied: AbortSignal): Promise<boolean> {
    const { presence, store } = this;
    if (held) {
      await presence.announce();
      // A hold that landed after the release would undo it.
      if (this.#holds.has(runId)) await this.#holdsAreWritten();
      presence.waiting.delete(runId);
      if (!(await store.release(runId, presence.id).finally(() => this.#joined.delete(runId)))) return false;
      presence.waiting.add(runId);
    }
    // A client that has left meanwhile gets no reply, and will repeat. A gateway that is stopping still sends it.
    if (replied.aborted && !(replied.reason instanceof BelayError)) return this.hold(runId).then(() => true);
    // The row outlives the reply, but only just. If this gateway dies first, the caller's repeat still finds the call.
    const sent = afterReply(replied);
    void this.#write(() => sent.then(() => store.forget(runId))).then(() => presence.waiting.delete(runId));
    return true;
  }

  /** Forgets a cancelled call that is safe to make again, although its caller gets no result. */
  async drop(call: AdmittedCall): Promise<void> {
    await this.collect({ ...call, held: true }, new AbortController().signal);
  }

  /** A run that somebody else started, as a retry or under a workflow's idempotency key, is left alone. That gives false. */
  async cancel(principal: Principal, runId: string): Promise<boolean> {
    const key = keyOfRun(principal, runId);
    if ((await this.runs.get(key))?.startedById !== principal.id) return false;
    await this.signals.cancel(key, principal.name, true, principal);
    return true;
  }

  async onModuleDestroy(): Promise<void> {
    this.#isStopping = true;
    await waitAtMost(WRITE_AGAIN_MS, Promise.all(this.#writes));
    await this.presence.leave();
  }

  async #resume(principal: Principal, runId: string, digest: string): Promise<AdmittedCall> {
    const run = await this.runs.get(keyOfRun(principal, runId));
    const call = run && (await this.store.find(run.id, digest));
    if (!run || (!call && run.startedById !== principal.id)) throw runNotFound(runId);
    return { runId: run.id, joined: false, held: true, warning: call?.warning };
  }

  async #admit(
    principal: Principal,
    request: CallRequest,
    identity: Identity,
    runId: string,
    input: string,
  ): Promise<AdmittedCall> {
    const repeated = request.withdraw && (await this.#createOrJoin(principal, request, identity));
    if (repeated) return repeated;
    let prepared: PreparedCall | undefined;
    let refusal: BelayError | undefined;
    try {
      prepared = await request.prepare(runId, input, identity.digest);
      if (prepared.gated && (await this.store.countHeld(identity.caller)) >= MOST_HELD) {
        const message = `${MOST_HELD} of your calls to this ${request.endpoint[0]} are still held. Have some answered, or cancel their runs.`;
        throw new BelayError('too_many_held_calls', message);
      }
    } catch (error) {
      if (!(error instanceof BelayError)) throw error;
      refusal = error;
    }
    if (!refusal && prepared?.run.keys?.idempotencyKey) return this.#admitByKey(principal, prepared.run);
    const admitted = await this.#createOrJoin(principal, request, identity, refusal ? undefined : prepared);
    if (prepared && admitted?.runId !== prepared.run.runId) await request.withdraw?.(prepared.run.runId);
    if (!admitted) throw refusal ?? new Error('A prepared call was neither made nor joined.');
    return admitted;
  }

  /** Without a prepared call it can only join, and gives undefined if there is nothing to join. */
  async #createOrJoin(
    principal: Principal,
    { signal }: CallRequest,
    identity: Identity,
    prepared?: PreparedCall,
  ): Promise<AdmittedCall | undefined> {
    const { presence } = this;
    const { run, gated = false, warning = null } = prepared ?? {};
    await presence.announce();
    if (this.#holds.size > 0 && !(await this.#holdsAreWritten()))
      throw new BelayError('database_unavailable', 'The database does not answer, so the call was not made.');
    const inquiry = presence.inquire();
    for (;;) {
      const found = await this.store
        .admit({ ...identity, gated, warning, gateway: presence.id, living: [...inquiry.living], run })
        .catch((error: unknown) => {
          // The run may have been created even so.
          if (run) void this.hold(run.runId);
          throw error;
        });
      if (found !== 'created' && found.length > 0) {
        // Two repeats of two identical calls take one each. A result that was left over would go to a later, new call.
        const taken = (call: EarlierCall) => Number(this.#joined.has(call.runId));
        const [earlier] = found.filter((call) => inquiry.isAbandoned(call)).toSorted((a, b) => taken(a) - taken(b));
        if (earlier) return this.#join(earlier, signal);
        await inquiry.pause();
        continue;
      }
      if (!run) return undefined;
      const { runId } = run;
      if (found === 'created') {
        if (!gated) presence.waiting.add(runId);
        this.signals.wakeNew(keyOfRun(principal, runId));
        return { runId, joined: false, held: gated, warning };
      }
      // It lost a race: to the same gated call, which the next round finds, or to another try under its idempotency key.
      if (await this.runs.status(keyOfRun(principal, runId))) return { runId, joined: true, held: true, warning };
    }
  }

  async #join({ runId, gateway, status, warning, isRetry }: EarlierCall, replied: AbortSignal): Promise<AdmittedCall> {
    const call = { runId, joined: true, held: true, warning };
    if (status === null) {
      await this.collect(call, replied);
      const message = `You made this call before, as the run ${runId}, and nobody found out whether it had its effect. That run has been deleted. The call was not made now. Tell your user: if you repeat it, it will be made.`;
      throw new BelayError('unknown_outcome', message);
    }
    this.#joined.add(runId);
    return { ...call, mayBeAnswered: isRetry === true || (gateway !== null && hasEnded(status)) };
  }

  #holdsAreWritten(): Promise<boolean | undefined> {
    const written = Promise.all(this.#holds.values()).then(() => true);
    return waitAtMost(5 * HOLD_WAIT_MS, written);
  }

  /** A workflow with an `idempotency_key` knows its own repeats. */
  async #admitByKey(principal: Principal, run: NewRun): Promise<AdmittedCall> {
    for (let holder = await this.runs.create(run); holder !== null; holder = await this.runs.create(run)) {
      const first = await this.runs.get(keyOfRun(principal, holder));
      if (first) return { runId: holder, joined: true, held: false, isHidden: !mayActOn(principal, first) };
    }
    this.signals.wakeNew(run);
    return { runId: run.runId, joined: false, held: false };
  }

  /** Keeps trying through an outage of the database. It never rejects. */
  #write(change: () => Promise<void>): Promise<void> {
    const write = outsideRequest(async () => {
      const succeeds = () =>
        change().then(
          () => true,
          () => false,
        );
      while (!(await succeeds()) && !this.#isStopping) await sleep(WRITE_AGAIN_MS, undefined, { ref: false });
    }).finally(() => this.#writes.delete(write));
    this.#writes.add(write);
    return write;
  }
}

function afterReply(replied: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (replied.aborted) return resolve();
    const done = () => {
      clearTimeout(timer);
      replied.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, REPLY_MS);
    replied.addEventListener('abort', done);
  });
}
