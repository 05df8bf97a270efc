import { callersOf, digestOf, type Policies, type Verdict } from '@belay/engine';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import type { AuditLog } from '../audit/audit-log.ts';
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

/**
 * Every way of starting a topmost run calls this before the run is created: launches, retries and schedules. A denial goes
 * into the audit log, so the input must have passed the check for secrets. Repeats that have one `requestKey` and the same
 * input are recorded once.
 */
export async function refuseDeniedLaunch(
  { policies, audit }: { readonly policies?: Policies | undefined; readonly audit: AuditLog },
  run: Launched & Pick<NewRun, 'startedById'>,
  input: JsonObject,
  requestKey?: string,
): Promise<void> {
  const { denied } = judgeLaunch(policies, run, input);
  if (!denied) return;
  const { namespace, workflowId, startedBy: name, startedById } = run;
  await audit.recordDeniedLaunch(
    { id: startedById ?? name, name, namespace },
    { ...denied, workflowId, input, requestKey: requestKey && digestOf([requestKey, input]) },
  );
  throw new BelayError('denied', `No run of ${workflowId} was started. ${denied.message}`);
}
