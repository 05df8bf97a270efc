import { bequest, type Failure, PastRun, type RetryChoice, readEarlierSteps, writeEarlierSteps } from '@belay/engine';
import type { JsonObject } from '@belay/workflow-model';
import { journalEvents } from '../journal/journal-events.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { NewRun, RunStore, StoredRun } from '../ports/run-store.ts';

/** What a retry takes over from a run that has ended. Its journal is replayed a page at a time. */
export async function inheritFrom(
  { store, plans }: { readonly store: RunStore; readonly plans: PlanCache },
  namespace: string,
  run: StoredRun,
  choice: RetryChoice,
): Promise<NonNullable<NewRun['retry']>> {
  const key = { runId: run.id, namespace };
  const input: JsonObject = JSON.parse(run.input);
  const past = new PastRun(run.id, await plans.read(namespace, run.planHash), input);
  for await (const event of journalEvents(store, key)) past.replay(event);
  const inherited = readEarlierSteps((await store.inheritance(key)) ?? '[]');
  const error: Failure | null = JSON.parse(run.error ?? 'null');
  return { of: run.id, inheritance: writeEarlierSteps(bequest(past, inherited, error, choice)) };
}
