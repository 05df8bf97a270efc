import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf, policiesOf, storedCallers } from '@belay/engine';
import {
  Idempotency,
  keyOfRun,
  Launcher,
  Mailboxes,
  mayActOn,
  type NewRun,
  outsideRequest,
  PlanCache,
  type Principal,
  RunStore,
  RunWatcher,
  runNotFound,
  SecretGuard,
  Signals,
  Telemetry,
  writeBounded,
} from '@belay/runtime';
import { Settings, type ToolsetSettings } from '@belay/settings';
import { type CallResult, ToolCallStore } from '@belay/store';
import { BelayError, type JsonObject, schemaFault, schemaProblems, splitJob } from '@belay/workflow-model';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { ToolsetTool } from './toolset-tools.ts';

/** Gated calls are refused while this many of a caller's to one toolset have not ended. */
const MOST_HELD = 200;
const WRITE_AGAIN_MS = 500;
const HOLD_WAIT_MS = 2000;
/** How long a gateway that cannot be reached gets to note a reply that it has just sent. */
const NOTE_WAIT_MS = 500;
/** The time that a reply gets to leave, after its held call was collected. */
const REPLY_MS = 200;

export interface ToolCallRequest {
  readonly toolset: ToolsetSettings;
  readonly name: string;
  /** Or why it cannot be called now. An earlier call can be collected even so. */
  readonly tool: ToolsetTool | BelayError;
  readonly values: JsonObject;
  readonly idempotencyKey: string | undefined;
  /** Called before a run is created, so that none of its live events is missed. */
  readonly beforeRun: (runId: string) => void;
}

export interface AdmittedCall {
  readonly runId: string;
  /** The request repeats an earlier call, and this is that call's run. */
  readonly joined: boolean;
  /** A repeat would join it. */
  readonly held: boolean;
  /** The workflow's idempotency key belongs to someone else's run, of which the caller may see only the status. */
  readonly isHidden?: boolean;
}

/**
 * Starts the runs of toolsets' calls, and remembers each until its result is collected. A call's row names the gateway
 * on which its caller waits. While that gateway lives, an identical call is a second call. Once the call is held, or the
 * gateway is dead, it is a repeat, and joins the first.
 */
@Injectable()
export class ToolsetCalls implements OnModuleDestroy {
  readonly #gateway: string = randomUUID();
  #mailbox: Promise<() => void> | undefined;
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
    private readonly plans: PlanCache,
    private readonly launcher: Launcher,
    private readonly signals: Signals,
    private readonly idempotency: Idempotency,
    private readonly secrets: SecretGuard,
    private readonly telemetry: Telemetry,
    private readonly mailboxes: Mailboxes,
    private readonly settings: Settings,
    readonly watcher: RunWatcher,
  ) {}

  /** Starts the call's run, or finds the call that it repeats. Afterwards, call `collect` or `hold`. */
  async admit(principal: Principal, request: ToolCallRequest): Promise<AdmittedCall> {
    const { toolset, name, values, idempotencyKey } = request;
    const input = writeBounded(values, "The call's arguments", this.settings.limits.inputBytes);
    const caller = hash('sha256', JSON.stringify([principal.namespace, principal.id, toolset.name]));
    const digest = digestOf([caller, name, values]);
    const admitted = await this.idempotency.once<AdmittedCall>(principal, idempotencyKey, {
      request: ['toolset call', digest],
      carryOut: (runId) => this.#admit(principal, request, { runId, input, caller, digest }),
      recover: async (runId) =>
        (await this.runs.status(keyOfRun(principal, runId))) ? { runId, joined: true, held: true } : undefined,
    });
    // An earlier request with this key may have held the call.
    return idempotencyKey === undefined ? admitted : { ...admitted, held: true };
  }

  /** Finds the call that a client is returning to with its user's answers. The run's id comes from the client. */
  async resume(principal: Principal, runId: string): Promise<AdmittedCall> {
    const run = await this.runs.get(keyOfRun(principal, runId));
    if (run?.startedById !== principal.id) throw runNotFound(runId);
    return { runId: run.id, joined: false, held: true };
  }

  async result(principal: Principal, runId: string): Promise<CallResult> {
    const result = await this.store.result(keyOfRun(principal, runId));
    if (!result) throw runNotFound(runId);
    return result;
  }

  /** From now on, a repeat joins the call. During an outage this returns early, and the write goes on. */
  hold(runId: string): Promise<void> {
    this.#joined.delete(runId);
    const write = this.#write(() => this.store.hold(runId));
    this.#holds.set(runId, write);
    void write.then(() => this.#holds.get(runId) === write && this.#holds.delete(runId));
    return Promise.race([write, sleep(HOLD_WAIT_MS, undefined, { ref: false })]);
  }

  /**
   * From now on, the same arguments make a new call. No repeat joins a call that is not held while this gateway lives,
   * so its reply need not wait for the write.
   */
  async collect({ runId, held }: AdmittedCall): Promise<void> {
    if (!held) return void this.#write(() => this.store.forget(runId));
    await this.#announce();
    await this.store.release(runId, this.#gateway).finally(() => this.#joined.delete(runId));
    // The row outlives the reply. If this gateway dies first, the caller's repeat still finds the call.
    void this.#write(() => sleep(REPLY_MS).then(() => this.store.forget(runId)));
  }

  /** A run that somebody else started, under a workflow's idempotency key, is left alone. */
  async cancel(principal: Principal, runId: string): Promise<void> {
    const key = keyOfRun(principal, runId);
    if ((await this.runs.get(key))?.startedById === principal.id)
      await this.signals.cancel(key, principal.name, true, principal);
  }

  async onModuleDestroy(): Promise<void> {
    this.#isStopping = true;
    await Promise.race([Promise.all(this.#writes), sleep(WRITE_AGAIN_MS, undefined, { ref: false })]);
    (await this.#mailbox?.catch(() => undefined))?.();
  }

  async #admit(
    principal: Principal,
    request: ToolCallRequest,
    { runId, input, caller, digest }: Record<'runId' | 'input' | 'caller' | 'digest', string>,
  ): Promise<AdmittedCall> {
    const prepared = await this.#prepare(principal, request, runId, input, caller).catch((error: unknown) => {
      if (error instanceof BelayError) return error;
      throw error;
    });
    const { run, gated = false } = prepared instanceof BelayError ? {} : prepared;
    request.beforeRun(runId);
    if (run?.keys?.idempotencyKey) return this.#admitByKey(principal, run);
    await this.#announce();
    if (this.#holds.size > 0 && !(await this.#holdsAreWritten()))
      throw new BelayError('database_unavailable', 'The database does not answer, so the call was not made.');
    const living = [this.#gateway];
    const silent = new Set<string>();
    for (;;) {
      const found = await this.store
        .admit({ caller, digest, gated, gateway: this.#gateway, living, run })
        .catch((error: unknown) => {
          // The run may have been created even so.
          if (run) void this.hold(runId);
          throw error;
        });
      if (found === 'created') {
        this.signals.wakeNew(keyOfRun(principal, runId));
        return { runId, joined: false, held: gated };
      }
      // Two repeats of two identical calls take one each. A result that was left over would go to a later, new call.
      const taken = (call: { runId: string }) => Number(this.#joined.has(call.runId));
      for (const { runId: earlier, gateway } of found.toSorted((a, b) => taken(a) - taken(b))) {
        if (gateway !== null && (living.includes(gateway) || (await this.mailboxes.deliver(addressOf(gateway), ''))))
          living.push(gateway);
        else if (gateway === null || silent.has(gateway)) {
          this.#joined.add(earlier);
          return { runId: earlier, joined: true, held: true };
        } else {
          // It may only be off the bus. Then its caller may have the result already, and the row is about to go.
          silent.add(gateway);
          await sleep(NOTE_WAIT_MS);
          break;
        }
      }
      if (found.length > 0) continue;
      if (prepared instanceof BelayError) throw prepared;
      // It lost a race: to the same gated call, which the next round finds, or to another try under its idempotency key.
      if (await this.runs.status(keyOfRun(principal, runId))) return { runId, joined: true, held: true };
    }
  }

  #holdsAreWritten(): Promise<boolean> {
    const written = Promise.all(this.#holds.values()).then(() => true);
    return Promise.race([written, sleep(5 * HOLD_WAIT_MS, false, { ref: false })]);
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

  /** Makes every check of a new call. The worker enforces approvals. Knowing of one here lets racing repeats join. */
  async #prepare(principal: Principal, request: ToolCallRequest, runId: string, input: string, caller: string) {
    const { toolset, tool, values } = request;
    if (tool instanceof BelayError) throw tool;
    const { namespace } = principal;
    const { target, listed } = tool;
    const schema = listed.inputSchema;
    const labels = { toolset: toolset.name, tool: listed.name };
    let run: NewRun;
    let judged = values;
    if ('workflow' in tool) {
      const launch = { workflow: tool.workflow.id, ...splitJob(values, tool.workflow.takesJob), labels };
      run = (await this.launcher.prepare(principal, launch, runId)).run;
      judged = JSON.parse(run.input);
    } else {
      this.secrets.check("The call's arguments", input);
      run = {
        runId,
        namespace,
        workflowId: tool.plan.id,
        revision: null,
        planHash: await this.plans.save(namespace, tool.plan, ''),
        job: null,
        input,
        startedBy: principal.name,
        startedById: principal.id,
        callers: storedCallers(principal),
        traceparent: this.telemetry.currentTrace(),
        keys: { labels: JSON.stringify(labels), idempotencyKey: null, queue: null },
      };
    }
    const verdict = policiesOf(this.settings)?.judge({
      target,
      arguments: judged,
      callers: [principal],
      namespace,
      schema,
    });
    const gated = !verdict?.denied && (tool.gated || verdict?.approvals !== undefined);
    // A server checks its own arguments, but nobody should be asked to approve a call that it would refuse.
    const isChecked = 'plan' in tool && (gated || target.kind === 'a2a') && !schemaFault(schema);
    const problems = isChecked ? schemaProblems(schema, values, 'arguments') : [];
    if (problems.length > 0)
      throw new BelayError('invalid_input', `The call does not fit "${listed.name}": ${problems.join('; ')}.`);
    if (gated && (await this.store.countGated(caller)) >= MOST_HELD) {
      const message = `${MOST_HELD} of your calls to this toolset are still held. Have some answered, or cancel their runs.`;
      throw new BelayError('too_many_held_calls', message);
    }
    return { run, gated };
  }

  /** Other gateways learn that this one lives from its mailbox. Without the bus, calls go on, and identical ones may join. */
  #announce(): Promise<unknown> | undefined {
    if (this.#mailbox) return undefined;
    this.#mailbox = outsideRequest(() => this.mailboxes.openMailbox(addressOf(this.#gateway), () => undefined));
    const opened = this.#mailbox.catch(() => {
      this.#mailbox = undefined;
    });
    return Promise.race([opened, sleep(WRITE_AGAIN_MS, undefined, { ref: false })]);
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

function addressOf(gateway: string): string {
  return `gateway-${gateway}`;
}
