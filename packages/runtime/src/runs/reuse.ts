import { setImmediate } from 'node:timers/promises';
import {
  collectForReuse,
  type EarlierStep,
  type Failure,
  ReplayedRun,
  type RetryChoice,
  readEarlierSteps,
  writeEarlierSteps,
} from '@belay/engine';
import type { JsonObject } from '@belay/workflow-model';
import { journalEvents } from '../journal/entry-codec.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { NewRun, RunStore, StoredRun } from '../ports/run-store.ts';
import { viewCompensation } from './run-view.ts';

/** A replay lets the process's other work go on this often. */
const SLICE_MS = 10;
const NO_EFFECT = ['model', 'moderation', 'tool_lookup'];

interface Sources {
  readonly store: RunStore;
  readonly plans: PlanCache;
}

/** Works out what a retry may reuse from a run that has ended, by replaying that run's journal a page at a time. With `undo`, the retry is a run that only undoes it. */
export async function prepareReuse(
  { store, plans }: Sources,
  namespace: string,
  run: StoredRun,
  choice: RetryChoice & { readonly undo?: 'steps' | 'key' },
): Promise<NonNullable<NewRun['retry']>> {
  // All that the run did was undone at once, so none of it is left to undo or to reuse.
  if (choice.undo === 'key') return { of: run.id, inheritance: writeEarlierSteps([], { duties: [], doubtful: [] }) };
  const key = { runId: run.id, namespace };
  const replayed = await replay({ store, plans }, namespace, run);
  const earlier = readEarlierSteps((await store.inheritance(key)) ?? '[]');
  const error: Failure | null = JSON.parse(run.error ?? 'null');
  const steps = collectForReuse(replayed, earlier, error, choice);
  for (const [n, step] of steps.entries())
    if (await joinedUndoneRun(store, namespace, step)) steps[n] = { ...step, end: null, effect: 'none', origin: null };
  return {
    of: run.id,
    inheritance: writeEarlierSteps(steps, choice.undo && replayed.handover),
  };
}

/** The path of a call that may have had its effect, and whose step ended without learning whether it had. */
export async function findUnknownOutcome(
  sources: Sources,
  namespace: string,
  run: StoredRun,
): Promise<string | undefined> {
  const { steps } = await replay(sources, namespace, run);
  return [...steps.values()].find(
    ({ calls, end }) => calls !== undefined && !NO_EFFECT.includes(calls) && end?.error?.outcome === 'unknown',
  )?.path;
}

async function replay({ store, plans }: Sources, namespace: string, run: StoredRun): Promise<ReplayedRun> {
  const input: JsonObject = JSON.parse(run.input);
  const replayed = new ReplayedRun(run.id, await plans.read(namespace, run.planHash), input);
  let sliceBegan = performance.now();
  for await (const event of journalEvents(store, { runId: run.id, namespace })) {
    replayed.replay(event);
    if (performance.now() - sliceBegan < SLICE_MS) continue;
    await setImmediate();
    sliceBegan = performance.now();
  }
  return replayed;
}

/** Whether the step's result is that of a run which it joined by its key, and which its own parent has undone since. */
async function joinedUndoneRun(store: RunStore, namespace: string, { end }: EarlierStep): Promise<boolean> {
  const runId = end && 'value' in end ? end.child?.joined : undefined;
  return runId !== undefined && viewCompensation((await store.get({ runId, namespace }))?.compensation) !== null;
}
