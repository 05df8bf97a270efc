import { addAbortListener } from 'node:events';
import { hasEnded } from '@belay/engine';
import { isSettled, type LiveEvent, POLL_MS } from '@belay/runtime';
import type { ToolsetSettings } from '@belay/settings';
import type { CallResult } from '@belay/store';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { type Call, type CallOutcome, RelayedError, timeLeft } from '../../mcp/calls/call.ts';
import { failureOf } from '../../mcp/calls/results.ts';
import { openItemsOf, type RunWithItems, resumedRunId } from '../../mcp/calls/wait-and-ask.ts';
import type { Connection } from '../../mcp/transport/connection.ts';
import type { AdmittedCall, HeldCalls } from '../held-calls.ts';
import type { ToolsetCalls } from '../toolset-calls.ts';
import type { ToolsetTools } from '../toolset-tools.ts';
import { watchForCancel } from './cancels.ts';
import { followCall } from './follow-call.ts';
import { endedReply, heldReply, rpcErrorIn, textOnly, unknownReply, withRunId } from './replies.ts';

export interface ToolsetEndpoint {
  readonly toolset: ToolsetSettings;
  readonly tools: ToolsetTools;
  readonly calls: ToolsetCalls;
}

/** Makes one call through a toolset, or joins the one that it repeats, and replies as the tool itself would. */
export async function callTool(
  given: Call,
  connection: Connection,
  { toolset, tools, calls: toolsetCalls }: ToolsetEndpoint,
  name: string,
  values: JsonObject,
): Promise<CallOutcome> {
  const calls = toolsetCalls.held;
  using cancel = watchForCancel(given, connection);
  const call = { ...given, signal: cancel.signal };
  const { principal, idempotencyKey, problems } = call;
  using listener = new RunListener(call, calls);
  let admitted: AdmittedCall | undefined;
  try {
    const resumed = resumedRunId(call);
    const tool = await tools.find(principal, toolset, name);
    if (call.signal.aborted) throw new BelayError('server_stopping', 'The call was stopped before it was made.');
    admitted = await calls.admit(principal, {
      endpoint: ['toolset', toolset.name],
      name,
      values,
      idempotencyKey,
      resumed,
      signal: given.signal,
      prepare(id, input) {
        // It listens before the run is created, so that no live event is missed.
        listener.listenTo(id);
        return toolsetCalls.prepare(principal, { toolset, tool, values }, id, input);
      },
    });
    const { runId, joined } = admitted;
    const shown = {
      ...admitted,
      tool: tool instanceof BelayError ? undefined : tool,
      isNewest: !!call.context.mcpReq.envelope,
    };

    // A client that has left may be back at once, so this cannot wait for the run to be read.
    using _ = addAbortListener(call.signal, () => void calls.hold(runId));
    // Most calls just end, and then one read of the run is all that they need.
    const isNew = listener.runId === runId;
    // Progress messages may hold the data of the run, which is not this caller's to see.
    if (!admitted.isHidden) listener.listenTo(runId);
    if (isNew) await listener.untilSettled();
    const first = await calls.result(principal, runId);
    if (hasEnded(first.status) && !call.signal.aborted) {
      // Only collecting a held call checks whether its outcome is known.
      const held = admitted.held || first.status === 'cancelled' || first.error?.includes('unknown_outcome') === true;
      const isKnown = await calls.collect({ ...admitted, held }, given.signal);
      return isKnown ? endedReply(first, shown) : unknownReply(first, shown);
    }
    if (admitted.isHidden) {
      await call.runs.read(
        { runId, namespace: principal.namespace },
        { wait: { ms: timeLeft(call), signal: call.signal }, steps: false },
      );
      const last = await calls.result(principal, runId);
      return hasEnded(last.status) ? endedReply(last, shown) : heldReply(principal, last.status, [], shown);
    }

    // A call that waits for a person stays joinable while it goes on after the answer.
    if (first.status === 'waiting') await calls.hold(runId);
    const collected = { ...admitted, held: true };
    let result: CallResult | undefined;
    let isKnown = true;
    let rpcError: RelayedError | undefined;
    const reached = await followCall(call, {
      runId,
      watcher: calls.watcher,
      hold: () => calls.hold(runId),
      async collect() {
        result = await calls.result(principal, runId);
        isKnown = await calls.collect(collected, given.signal);
      },
      // The server's error leaves the outcome unknown. The caller gets it at once, and a repeat waits for a person.
      async isAnswerable({ items }) {
        if (!joined && items.some(({ kind }) => kind === 'unknown_outcome'))
          rpcError = rpcErrorIn(await calls.result(principal, runId));
        return rpcError !== undefined;
      },
    });
    if ('resultType' in reached) return reached;
    if (result) return isKnown ? endedReply(result, shown) : unknownReply(result, shown);
    if (rpcError) throw rpcError;
    const how = await cancel.how();
    // The cancel may have come a while after the run was read.
    const run = how && (await call.runs.read({ runId, namespace: principal.namespace }, { steps: false }));
    const items = run ? await openItemsOf(call, run) : [];
    if (how && run && isToBeCancelled(how, { run, items }) && (await calls.cancel(principal, runId))) {
      // Otherwise it may have had its effect. It stays held, so that a repeat is told so in place of having another.
      const wasNotSent =
        items.some(({ kind }) => kind === 'approval') && !shown.tool?.qualified.startsWith('workflow:');
      if (wasNotSent || shown.tool?.isRepeatable) await calls.drop(admitted);
    }
    return heldReply(principal, reached.run.status, reached.items, shown);
  } catch (error) {
    if (error instanceof RelayedError) throw error;
    if (admitted) void calls.hold(admitted.runId);
    const failure = textOnly(failureOf(error, problems));
    return admitted ? withRunId(failure, admitted) : failure;
  }
}

/** A stream that closes may only have broken, so that withdraws nothing that a person is being asked about. */
function isToBeCancelled(how: 'cancelled' | 'closed', { run, items }: RunWithItems): boolean {
  if (hasEnded(run.status) || items.some(({ kind }) => kind === 'unknown_outcome')) return false;
  return how === 'cancelled' || run.status !== 'waiting';
}

/** Hears one run's live events: it passes the server's progress on, and notes when the run settles. */
class RunListener {
  runId: string | undefined;
  readonly #call: Call;
  readonly #calls: HeldCalls;
  #watch: ReturnType<HeldCalls['watcher']['watch']> | undefined;
  #progress = Number.NEGATIVE_INFINITY;

  constructor(call: Call, calls: HeldCalls) {
    this.#call = call;
    this.#calls = calls;
  }

  listenTo(runId: string): void {
    if (runId === this.runId) return;
    this[Symbol.dispose]();
    this.runId = runId;
    this.#watch = this.#calls.watcher.watch(runId, this.#call.signal, (event) => this.#hear(event));
  }

  /** Live events can be lost, so this gives up after a while. */
  async untilSettled(): Promise<void> {
    await this.#watch?.changed(Math.min(timeLeft(this.#call), POLL_MS));
  }

  [Symbol.dispose](): void {
    this.#watch?.[Symbol.dispose]();
  }

  #hear(event: LiveEvent): boolean {
    const { mcpReq } = this.#call.context;
    const progressToken = mcpReq._meta?.progressToken;
    // Progress must rise, which that of a second attempt, or of a workflow's next step, may not.
    if (event.type === 'progress' && progressToken !== undefined && event.progress > this.#progress) {
      const { progress, total, message } = event;
      this.#progress = progress;
      const params = { progressToken, progress, total, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
    }
    return event.type === 'committed' && isSettled(event.status);
  }
}
