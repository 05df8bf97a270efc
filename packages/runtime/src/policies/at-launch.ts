import { callersOf, type Policies, type Verdict } from '@belay/engine';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import type { NewRun } from '../ports/run-store.ts';

type Launched = Pick<NewRun, 'namespace' | 'workflowId' | 'startedBy' | 'callers'> & {
  readonly revision?: number | null;
};

/** What the policies for `workflow:ID` say about starting a topmost run. A document that is not registered has no such id. */
export function judgeLaunch(policies: Policies | undefined, run: Launched, input: JsonObject): Verdict {
  if (!policies || run.revision === null) return {};
  const target = { kind: 'workflow', workflow: run.workflowId } as const;
  return policies.judge({ target, arguments: input, callers: callersOf(run), namespace: run.namespace });
}

/** Every way of starting a topmost run calls this before the run is created: launches, retries and schedules. */
export function refuseDeniedLaunch(policies: Policies | undefined, run: Launched, input: JsonObject): void {
  const { denied } = judgeLaunch(policies, run, input);
  if (denied) throw new BelayError('denied', `No run of ${run.workflowId} was started. ${denied.message}`);
}
