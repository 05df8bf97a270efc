import { hasScope, type Run, type WorkItem } from '@belay/runtime';
import { BelayError, parseJson } from '@belay/workflow-model';
import { type InputRequiredResult, inputRequired } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Connection } from '../transport/connection.ts';
import { type Call, timeLeft } from './call.ts';
import {
  applyReply,
  asInputRequests,
  ask,
  canBeAsked,
  itemIdOf,
  QUESTION_KEY,
  questionsAbout,
  type Verdict,
} from './questions.ts';

const MOST_ITEMS = 100;
/** The official client fails a call after 10 rounds of questions, and the case id would be lost with it. */
const MOST_ROUNDS = 8;

/**
 * The `requestState` that the client sends back with its user's answers. It needs no signature, because the caller's
 * right to each run and work item in it is checked again on use.
 */
const stateSchema = z.object({
  runId: z.uuid(),
  round: z.int().min(1),
  asked: z.array(z.string().regex(QUESTION_KEY)).max(MOST_ITEMS),
  passed: z.array(z.uuid()),
});

type State = z.infer<typeof stateSchema>;

/** A run as it was when the call stopped waiting, with its open work items if it is waiting. */
export interface RunWithItems {
  readonly run: Run;
  readonly items: readonly WorkItem[];
}

/**
 * Under MCP 2026-07-28 a client answers questions by repeating its call. For such a repeat this gives the id of the run
 * that is already started, which must not be launched again.
 */
export function resumedRunId(call: Call): string | undefined {
  return stateOf(call)?.runId;
}

/**
 * Waits until the run ends, needs an answer that this client cannot give, or the call's time is up. Meanwhile it asks
 * the client's user about open work items. `runId` must be a run that this call has just launched, or `resumedRunId`.
 */
export async function waitAndAsk(call: Call, runId: string): Promise<RunWithItems | InputRequiredResult> {
  const { runs, principal, signal, context } = call;
  const state = stateOf(call) ?? { runId, round: 0, asked: [], passed: [] };
  const passed = new Set(state.passed);
  const problems = new Map<string, string>();
  const note = (itemId: string, verdict: Verdict) => {
    if (verdict.kind === 'refused') problems.set(itemId, verdict.problem);
    if (verdict.kind === 'passed') passed.add(itemId);
    if (verdict.kind !== 'closed') state.round += context.mcpReq.envelope ? 0 : 1;
  };
  // A resumed run's id comes from the client, so check the right to read it. Only a run that this call has just
  // launched needs no read scope.
  // A toolset has checked that the run is the caller's own.
  if (state.round > 0 && !call.ownItems) await runs.get(principal, runId);
  for (const key of state.asked) note(itemIdOf(key), await applyReply(call, key, context.mcpReq.inputResponses?.[key]));
  for (;;) {
    const run = await runs.read({ runId, namespace: principal.namespace }, { wait: { ms: timeLeft(call), signal } });
    const items = await openItemsOf(call, run);
    const mayAsk = canBeAsked(call) && state.round < MOST_ROUNDS && !signal.aborted;
    const open = items.filter(({ id }) => !passed.has(id));
    const questions = mayAsk ? questionsAbout(call, open, problems) : [];
    const [first] = questions;
    if (first && context.mcpReq.envelope) {
      const next = { runId, round: state.round + 1, asked: questions.map(({ key }) => key), passed: [...passed] };
      return inputRequired({ inputRequests: asInputRequests(questions), requestState: JSON.stringify(next) });
    }
    if (!first || timeLeft(call) === 0) return { run, items };
    note(first.itemId, await ask(call, first));
  }
}

export async function openItemsOf({ workItems, principal, ownItems }: Connection, run: Run): Promise<WorkItem[]> {
  if (run.status === 'waiting' && ownItems) return ownItems.open(run.id);
  if (run.status !== 'waiting') return [];
  if (!hasScope(principal, 'read')) return workItems.consentsAwaitedBy(principal, run.id, MOST_ITEMS);
  return (await workItems.list(principal, { runId: run.id, status: 'open', limit: MOST_ITEMS })).items;
}

function stateOf({ context }: Call): State | undefined {
  const text = context.mcpReq.requestState();
  if (typeof text !== 'string') return undefined;
  const state = stateSchema.safeParse(parseJson(text)).data;
  if (state) return state;
  throw new BelayError(
    'invalid_request',
    'The requestState is not one that this server gave out. Send it back unchanged.',
  );
}
