import { hasEnded } from '@belay/engine';
import type { RunWatcher, WorkItem } from '@belay/runtime';
import type { InputRequiredResult } from '@modelcontextprotocol/server';
import { type Call, timeLeft } from '../../mcp/calls/call.ts';
import { openItemsOf, type RunWithItems, waitAndAsk } from '../../mcp/calls/wait-and-ask.ts';
import { adviceOnConsent } from '../../mcp/cases/case-views.ts';

/** An admitted call to a toolset or to a guide's endpoint. */
interface FollowedCall {
  readonly runId: string;
  readonly watcher: RunWatcher;
  /** The caller will not get the result now, so a repeat must join this call. */
  hold(): Promise<void>;
  /** The caller gets the result. */
  collect(): Promise<unknown>;
  /** Whether to reply now, although the run waits for a person. */
  isAnswerable?(reached: RunWithItems): Promise<boolean>;
}

/**
 * Waits for a call's end, and asks its client what that may answer. Unlike a `run_` tool at /mcp, it keeps waiting while
 * the run waits for a person, since the approver is usually not this client's user.
 */
export async function followCall(call: Call, followed: FollowedCall): Promise<RunWithItems | InputRequiredResult> {
  try {
    const reached = await waitForEnd(call, followed);
    // If the client has disconnected it will never see the result, so the call stays held.
    if (!('resultType' in reached) && hasEnded(reached.run.status) && !call.signal.aborted) await followed.collect();
    else await followed.hold();
    return reached;
  } catch (error) {
    await followed.hold().catch(() => undefined);
    throw error;
  }
}

/** What to tell a model whose call has not ended. */
export function heldAdvice(items: readonly WorkItem[]): string {
  const waiting = adviceOnConsent(items) ?? 'The call is held until a person answers. Tell your user.';
  const state = items.length > 0 ? waiting : 'The call goes on.';
  return `${state} To collect its result, call this tool again with exactly the same arguments. That does not make a second call.`;
}

async function waitForEnd(call: Call, followed: FollowedCall): Promise<RunWithItems | InputRequiredResult> {
  const { runId, watcher } = followed;
  const { runs, signal, principal } = call;
  const isOver = ({ run }: RunWithItems) => hasEnded(run.status) || signal.aborted || timeLeft(call) === 0;
  using watch = watcher.watch(runId, signal, (event) => event.type === 'committed');
  for (;;) {
    const reached = await waitAndAsk(call, runId);
    if ('resultType' in reached || isOver(reached) || (await followed.isAnswerable?.(reached))) return reached;
    // Nobody can consent before the caller has been given the address.
    if (reached.items.some(({ kind }) => kind === 'authorization')) return reached;
    // Only a new item may be one for this client, such as a server's question after an approval.
    const seen = new Set(reached.items.map(({ id }) => id));
    for (let { items } = reached; items.every(({ id }) => seen.has(id)); ) {
      await watch.changed(timeLeft(call));
      const run = await runs.read({ runId, namespace: principal.namespace });
      items = await openItemsOf(call, run);
      if (isOver({ run, items })) return { run, items };
    }
  }
}
