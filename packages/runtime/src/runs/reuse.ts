import {
  collectForReuse,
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

/** Works out what a retry may reuse from a run that has ended, by replaying that run's journal a page at a time. */
export async function prepareReuse(
  { store, plans }: { readonly store: RunStore; readonly plans: PlanCache },
  namespace: string,
  run: StoredRun,
  choice: RetryChoice,
): Promise<NonNullable<NewRun['retry']>> {
  const key = { runId: run.id, namespace };
  const input: JsonObject = JSON.parse(run.input);
  const replayed = new ReplayedRun(run.id, await plans.read(namespace, run.planHash), input);
  for await (const event of journalEvents(store, key)) replayed.replay(event);
  const earlier = readEarlierSteps((await store.inheritance(key)) ?? '[]');
  const error: Failure | null = JSON.parse(run.error ?? 'null');
  return { of: run.id, inheritance: writeEarlierSteps(collectForReuse(replayed, earlier, error, choice)) };
}
