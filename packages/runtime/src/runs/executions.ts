import { BelayError, listBlocks } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunStore, StoredRun } from '../ports/run-store.ts';
import { type Execution, type ExecutionChange, ExecutionView, isTokenUpdate } from './execution-view.ts';
import { followRun, parseCursor, runHistory } from './follow-run.ts';
import type { Launcher, LaunchRequest } from './launcher.ts';
import { type Run, viewRun } from './run-view.ts';
import type { RunWatcher } from './run-watcher.ts';

export type ExecutionMessage =
  | (ExecutionChange & { node_states: Execution['node_states'] })
  | { type: 'token' | 'tokens_discarded'; node_id: string; path: string; text?: string }
  | { type: 'result' | 'complete'; result: Execution };

export interface ExecutionOptions {
  readonly store: RunStore;
  readonly plans: PlanCache;
  readonly launcher: Launcher;
  readonly idempotency: Idempotency;
  readonly watcher: RunWatcher;
}

/** Launching and watching in one request, as graph editors do. The caller sees only the run that they launched. */
export class Executions {
  readonly #options: ExecutionOptions;

  constructor(options: ExecutionOptions) {
    this.#options = options;
  }

  /** Answers once the run has ended or is waiting. */
  async execute(principal: Principal, request: LaunchRequest, signal: AbortSignal): Promise<Execution> {
    const { id } = await this.#options.launcher.launch(principal, request, { ms: Number.POSITIVE_INFINITY, signal });
    const key = { runId: id, namespace: principal.namespace };
    const view = await this.#viewOf(key);
    for await (const update of runHistory(this.#options.store, key)) if (!isTokenUpdate(update)) view.apply(update);
    return view.result(viewRun(await this.#read(key)));
  }

  /** The id of the run that this caller launched under an idempotency key. */
  async launchedUnder(principal: Principal, idempotencyKey: string): Promise<string | undefined> {
    requireScope(principal, 'run');
    const run: Run | null = JSON.parse((await this.#options.idempotency.recall(principal, idempotencyKey)) ?? 'null');
    return run?.id;
  }

  /** The whole run from its start, then its result. With no request, the key must have launched a run before. */
  async *stream(
    principal: Principal,
    request: LaunchRequest | string,
    signal: AbortSignal,
  ): AsyncGenerator<ExecutionMessage> {
    const { launcher, store, watcher } = this.#options;
    const runId =
      typeof request === 'string'
        ? await this.launchedUnder(principal, request)
        : (await launcher.launch(principal, request)).id;
    if (runId === undefined)
      throw new BelayError('not_found', 'This session has no run yet. Send workflow or workflow_id.');
    const key = { runId, namespace: principal.namespace };
    const view = await this.#viewOf(key);
    for await (const { update } of followRun(store, watcher, key, parseCursor(undefined), signal)) {
      if (isTokenUpdate(update))
        yield {
          type: update.type,
          node_id: update.step,
          path: update.path,
          ...('text' in update && { text: update.text }),
        };
      else for (const change of view.apply(update)) yield { ...change, node_states: view.nodeStates };
    }
    if (signal.aborted) return;
    const result = view.result(viewRun(await this.#read(key)));
    yield { type: 'result', result };
    yield { type: 'complete', result };
  }

  async #viewOf(key: RunKey): Promise<ExecutionView> {
    const plan = await this.#options.plans.read(key.namespace, (await this.#read(key)).planHash);
    return new ExecutionView(listBlocks(plan.root).flatMap((block) => block.step ?? []));
  }

  async #read(key: RunKey): Promise<StoredRun> {
    const [found] = await this.#options.store.read([key], 0);
    if (!found) throw new BelayError('not_found', 'The run is no longer kept.');
    return found.run;
  }
}
