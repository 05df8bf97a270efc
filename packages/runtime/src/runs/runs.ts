import { hasEnded, type RunStatus } from '@belay/engine';
import { BelayError, isWorkflowTool, type Plan } from '@belay/workflow-model';
import { z } from 'zod';
import { describeMissingScope, hasScope, type Principal, requireScope } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { countFitting, mapPage, type Page } from '../page.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunFilter, RunStore, StoredRun } from '../ports/run-store.ts';
import { childId } from './child-id.ts';
import { describeCall } from './describe-call.ts';
import { type FollowOptions, followRun, type NumberedUpdate, parseCursor } from './follow-run.ts';
import { keyOfRun, mayActOn, type RunReceipt, runNotFound, shownTo } from './run-access.ts';
import { type Run, type RunSummary, type Step, viewRun, viewSteps, viewUndoReason } from './run-view.ts';
import type { RunWatcher } from './run-watcher.ts';
import type { Signals } from './signals.ts';

export const runWorkflowSchema = z
  .object({
    source: z.string().describe('The text of the workflow that the run has pinned.'),
    plan: z.looseObject({}).describe('What that compiled to, for drawing. Its fields may change between releases.'),
  })
  .meta({ id: 'RunWorkflow' });

export interface RunWorkflow {
  readonly source: string;
  readonly plan: Plan;
}

export interface WaitOptions {
  readonly ms: number;
  /** Stops the waiting, never the run. */
  readonly signal: AbortSignal;
}

/** A wait for a run to settle, which means that it has ended or is waiting for someone. */
interface SettleWatch extends Disposable {
  /** `isNew` skips the first look at the database, for a run that was created after the watch began. */
  untilSettled(options?: { isNew?: boolean }): Promise<void>;
}

interface ReadOptions {
  /** How long to wait for the run to settle before it is read. */
  readonly wait?: WaitOptions | undefined;
  /** False leaves the run's steps unread. */
  readonly steps?: boolean | undefined;
}

/** Reading, following and cancelling runs. */
export class Runs {
  readonly #store: RunStore;
  readonly #plans: PlanCache;
  readonly #signals: Signals;
  readonly #watcher: RunWatcher;
  readonly #idempotency: Idempotency;

  constructor(store: RunStore, plans: PlanCache, signals: Signals, watcher: RunWatcher, idempotency: Idempotency) {
    this.#store = store;
    this.#plans = plans;
    this.#signals = signals;
    this.#watcher = watcher;
    this.#idempotency = idempotency;
  }

  async get(principal: Principal, id: string, options?: ReadOptions): Promise<Run> {
    requireScope(principal, 'read');
    return this.read(keyOfRun(principal, id), options);
  }

  /** As `get`, for a caller whose right to the run is already checked. */
  async read(run: RunKey, { wait, steps = true }: ReadOptions = {}): Promise<Run> {
    if (wait) {
      using watch = this.watch(run, wait);
      await watch.untilSettled();
    }
    if (!steps) return { ...viewRun(await this.#stored(run)), steps: [] };
    const found = await this.#store.readLatest(run);
    if (!found) throw runNotFound(run.runId);
    return {
      ...viewRun(found.run),
      ...viewUndoReason(found.run, found.records),
      steps: await this.#withChildren(run, viewSteps(found.run, found.records, found.first, Infinity)),
    };
  }

  /** Starts listening for the run's commits. The run need not exist yet. */
  watch(run: RunKey, { ms, signal }: WaitOptions): SettleWatch {
    const deadline = performance.now() + ms;
    let ended = false;
    const watch = this.#watcher.watch(run.runId, signal, (event) => {
      ended ||= event.type === 'committed' && hasEnded(event.status);
      return event.type === 'committed' && isSettled(event.status);
    });
    return {
      untilSettled: async ({ isNew } = {}) => {
        if (isNew && ms > 0) await watch.changed(ms);
        while (!ended && !signal.aborted && performance.now() < deadline) {
          const status = await this.#store.status(run);
          if (status === null || isSettled(status)) return;
          await watch.changed(deadline - performance.now());
        }
      },
      [Symbol.dispose]: () => watch[Symbol.dispose](),
    };
  }

  async list(principal: Principal, filter: RunFilter): Promise<Page<RunSummary>> {
    requireScope(principal, 'read');
    return mapPage(await this.#store.list(principal.namespace, filter), viewRun);
  }

  /** Steps are numbered from 1 without gaps, so the cursor is simply a number. */
  async steps(principal: Principal, id: string, after: number, limit: number): Promise<Page<Step>> {
    requireScope(principal, 'read');
    const run = keyOfRun(principal, id);
    const found = await this.#store.readSteps(run, after + 1, after + limit);
    if (!found) throw runNotFound(id);
    const steps = await this.#withChildren(run, viewSteps(found.run, found.records, found.first, found.last));
    const items = steps.slice(0, countFitting(sizesOf(steps)));
    const last = items.length < steps.length ? after + items.length : found.last;
    return { items, next: found.run.steps > last ? String(last) : null };
  }

  /**
   * The source and the plan that the run has pinned. For an unregistered document, this is the only way to read them.
   */
  async workflow(principal: Principal, id: string): Promise<RunWorkflow> {
    requireScope(principal, 'read');
    const { planHash } = await this.#stored(keyOfRun(principal, id));
    const pinned = [principal.namespace, planHash] as const;
    const plan = await this.#plans.read(...pinned);
    return { source: (await this.#plans.source(...pinned)) || describeCall(plan), plan };
  }

  /** Asking twice is harmless. A run that has ended in another way is a conflict. */
  async cancel(
    principal: Principal,
    id: string,
    idempotencyKey?: string,
    compensate = true,
  ): Promise<Run | RunReceipt> {
    requireScope(principal, 'run');
    // Leaving effects in place is the same decision as giving up on an undo that has failed.
    if (!compensate && !hasScope(principal, 'approve')) {
      const message = `Cancelling without undoing needs ${describeMissingScope(principal, 'approve')}, since it leaves the run's effects in place. Leave "compensate" out to have them undone.`;
      throw new BelayError('forbidden', message);
    }
    const key = keyOfRun(principal, id);
    return this.#idempotency.once(principal, idempotencyKey, {
      request: ['cancel', key.runId, ...(compensate ? [] : [false])],
      carryOut: async () => {
        if (!(await this.#mayActOn(principal, key))) throw runNotFound(id);
        const accepted = await this.#signals.cancel(key, principal.name, compensate, principal);
        const run = await this.read(key);
        if (accepted || run.status === 'cancelled') return shownTo(principal, run);
        throw new BelayError('run_ended', `The run has already ${run.status}, so it cannot be cancelled.`);
      },
      recover: async () => {
        if (!(await this.#mayActOn(principal, key))) return undefined;
        const run = await this.read(key);
        // `cancelling` does not show that undoing was stopped, and asking for that again is harmless.
        return (compensate && run.status === 'cancelling') || run.status === 'cancelled'
          ? shownTo(principal, run)
          : undefined;
      },
    });
  }

  /**
   * Any refusal is thrown before the generator is returned, so that the caller can still reply with an error status.
   */
  async follow(
    principal: Principal,
    id: string,
    after: string | undefined,
    signal: AbortSignal,
    options?: FollowOptions,
  ): Promise<AsyncGenerator<NumberedUpdate>> {
    requireScope(principal, 'read');
    const key = keyOfRun(principal, id);
    const cursor = parseCursor(after);
    if (!(await this.#store.status(key))) throw runNotFound(id);
    return followRun(this.#store, this.#watcher, key, cursor, signal, options);
  }

  /** It reads the run only if it must, so that the cancel of a large run does not wait for memory. */
  async #mayActOn(principal: Principal, run: RunKey): Promise<boolean> {
    return hasScope(principal, 'read') || mayActOn(principal, await this.#stored(run));
  }

  async #withChildren(run: RunKey, steps: Step[]): Promise<Step[]> {
    const hasChild = ({ target, path }: Step) => target?.kind === 'workflow' && isWorkflowTool(path);
    if (!steps.some(hasChild)) return steps;
    return Promise.all(steps.map(async (step) => (hasChild(step) ? this.#withChild(run, step) : step)));
  }

  /** Each round of a step's `retries` has a child, and takes at least one attempt. The latest child is shown. */
  async #withChild(run: RunKey, step: Step): Promise<Step> {
    const ids = Array.from({ length: step.attempts }, (_, round) => childId(run, { path: step.path, round }));
    const statuses = await Promise.all(ids.map((runId) => this.#store.status({ ...run, runId })));
    const child = ids.flatMap((id, round) => (statuses[round] ? [{ id, status: statuses[round] }] : [])).at(-1);
    return child ? { ...step, child } : step;
  }

  async #stored(run: RunKey): Promise<StoredRun> {
    const found = await this.#store.get(run);
    if (!found) throw runNotFound(run.runId);
    return found;
  }
}

function* sizesOf(steps: readonly Step[]): Generator<number> {
  for (const step of steps) yield Buffer.byteLength(JSON.stringify(step));
}

export function isSettled(status: RunStatus): boolean {
  return status === 'waiting' || hasEnded(status);
}
