import {
  type DuplicateReceipt,
  decodeRecords,
  type Execution,
  followRun,
  Idempotency,
  isReceipt,
  isSettled,
  jsonValue,
  type LaunchedRun,
  Launcher,
  type LaunchRequest,
  PlanCache,
  type Principal,
  parseCursor,
  type RunKey,
  RunStore,
  type RunUpdate,
  RunWatcher,
  requestMemory,
  requireScope,
  StillRunning,
  type StoredRun,
  viewRecord,
  viewRun,
} from '@belay/runtime';
import { BelayError, listBlocks } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { chosenWorkflow, LAUNCH_DOCS, launchFields } from '../runs/run-requests.ts';
import { type ExecutionMessage, ExecutionView, isTokenUpdate } from './execution-view.ts';

/** Existing editors send fields of their own, so unknown ones are ignored here. */
export const executeBody = z
  .object({ ...launchFields, params: jsonValue.optional().describe('Another name for input.') })
  .meta(LAUNCH_DOCS);

export function launchRequestOf(body: z.infer<typeof executeBody>, trusted?: boolean): LaunchRequest {
  const { input, params, job } = body;
  if (input !== undefined && params !== undefined)
    throw new BelayError('invalid_request', 'Give params or input, not both: they mean the same.');
  return { workflow: chosenWorkflow(body, trusted), input: input === undefined ? params : input, job };
}

/**
 * Above this many nodes, a message carries only the state that changed. Sending all states in every message would make
 * the stream grow with the square of the run's size.
 */
const MOST_NODES_REPEATED = 200;

type Receipt = Pick<LaunchedRun, 'id' | 'status' | 'warnings' | 'duplicate'> & {
  /** The launch was a duplicate of a run that the caller may not read. */
  readonly isHidden: boolean;
};

/** Launching and watching in one request, as graph editors do. The caller sees only the run that they launched or may read. */
@Injectable()
export class Executions {
  constructor(
    private readonly store: RunStore,
    private readonly plans: PlanCache,
    private readonly launcher: Launcher,
    private readonly idempotency: Idempotency,
    private readonly watcher: RunWatcher,
  ) {}

  /** Answers once the run has ended or is waiting. */
  async execute(principal: Principal, request: LaunchRequest, signal: AbortSignal): Promise<Execution> {
    const wait = { ms: Number.POSITIVE_INFINITY, signal };
    const receipt = await this.launcher.launch(principal, request, wait).then(receiptOf);
    const { id, status } = receipt;
    if (signal.aborted && !isSettled(status)) throw new StillRunning(id);
    return this.#resultOf({ runId: id, namespace: principal.namespace }, receipt);
  }

  /** The stored reply to the launch that this caller made in the session, or null if there was none. */
  async launchedIn(principal: Principal, session: string): Promise<LaunchedRun | DuplicateReceipt | null> {
    requireScope(principal, 'run');
    const run: LaunchedRun | DuplicateReceipt | null = JSON.parse(
      (await this.idempotency.storedReply(principal, { session })) ?? 'null',
    );
    return run;
  }

  /** With a request it launches the session's run. Without one, the session must already have a run. */
  async attach(principal: Principal, session: string, request: LaunchRequest | undefined): Promise<Receipt> {
    const run = request
      ? await this.launcher.launch(principal, { ...request, idempotencyKey: { session } })
      : await this.launchedIn(principal, session);
    if (!run) throw new BelayError('not_found', 'This session has no run yet. Send workflow or workflow_id.');
    return receiptOf(run);
  }

  /** Streams a run that the caller has attached to from its start, then its result. */
  async *stream(principal: Principal, receipt: Receipt, signal: AbortSignal): AsyncGenerator<ExecutionMessage> {
    const { store, watcher } = this;
    const { id: runId, warnings, isHidden } = receipt;
    if (warnings.length > 0) yield { type: 'warnings', warnings };
    const key = { runId, namespace: principal.namespace };
    const view = await this.#viewOf(key);
    let partial = false;
    // The steps' outputs are not kept while the run goes on, which may be for days. They are read again at its end.
    const updates = followRun(store, watcher, key, parseCursor(undefined), signal, { payloads: false });
    for await (const { update } of updates) {
      if (isHidden) continue;
      if (isTokenUpdate(update)) {
        const turn = { node_id: update.step, path: update.path };
        yield update.type === 'token' ? { type: 'token', ...turn, text: update.text } : { type: update.type, ...turn };
        continue;
      }
      for (const change of view.apply(update)) {
        const changed = change.type === 'node_state' ? { [change.node_id]: change.status } : {};
        yield partial ? { ...change, node_states: changed, partial } : { ...change, node_states: view.nodeStates };
        partial = view.nodeCount > MOST_NODES_REPEATED;
      }
    }
    if (signal.aborted) return;
    const result = await this.#resultOf(key, receipt);
    yield { type: 'result', result };
    yield { type: 'complete', result };
  }

  async #resultOf(key: RunKey, { warnings, duplicate, isHidden }: Receipt): Promise<Execution> {
    if (isHidden) {
      const status = await this.store.status(key);
      if (status === null) throw noLongerKept();
      return {
        id: key.runId,
        status,
        duplicate: true,
        results: {},
        output: null,
        errors: [],
        warnings,
        logs: [],
        node_states: {},
      };
    }
    requestMemory.getStore()?.release();
    const view = await this.#viewOf(key);
    for await (const update of runHistory(this.store, key)) if (!isTokenUpdate(update)) view.apply(update);
    return { ...view.result(viewRun(await this.#read(key)), warnings), ...(duplicate && { duplicate }) };
  }

  async #viewOf(key: RunKey): Promise<ExecutionView> {
    const planHash = await this.store.planHash(key);
    if (planHash === null) throw noLongerKept();
    const plan = await this.plans.read(key.namespace, planHash);
    return new ExecutionView(listBlocks(plan.root).flatMap((block) => block.step ?? []));
  }

  async #read(key: RunKey): Promise<StoredRun> {
    const found = await this.store.get(key);
    if (!found) throw noLongerKept();
    return found;
  }
}

/** Leaves the run's payloads behind, so that they are not kept in memory. */
function receiptOf(launched: LaunchedRun | DuplicateReceipt): Receipt {
  const { id, status, duplicate } = launched;
  const isHidden = isReceipt(launched);
  return { id, status, duplicate, isHidden, warnings: isHidden ? [] : launched.warnings };
}

function noLongerKept(): BelayError {
  return new BelayError('not_found', 'The run is no longer kept.');
}

/** What has been committed of the run so far. */
async function* runHistory(store: RunStore, run: RunKey): AsyncGenerator<RunUpdate> {
  for (let nextSeq = 0, more = true; more; ) {
    const { entries } = await store.history(run, nextSeq);
    for (const { seq, records } of entries) {
      for (const record of decodeRecords(records)) yield viewRecord(run.runId, record);
      nextSeq = seq + 1;
    }
    more = entries.length > 0;
  }
}
