import type { Plan } from '@belay/workflow-model';
import type { Caller, RunConnections } from '../ports/connector.ts';
import type { ClaimedRun } from '../ports/journal-store.ts';
import type { StayWatch } from '../ports/telemetry.ts';
import type { SecretMask } from '../secrets.ts';
import type { WorkerContext } from './worker-context.ts';

/** All that it takes to send a call, on a run's own worker or on a pool's. */
export interface Sending {
  readonly context: Pick<WorkerContext, 'env' | 'bus' | 'callTimeoutMs' | 'limits' | 'telemetry'>;
  readonly caller: Caller;
  readonly secrets: SecretMask;
  /** Of the run's stay in which the call was decided. */
  readonly traceparent: string | undefined;
}

export interface CallSetting extends Sending {
  readonly run: ClaimedRun;
  readonly context: WorkerContext;
  readonly stay: StayWatch;
}

export function maskFor({ secrets, env }: Pick<WorkerContext, 'secrets' | 'env'>, plan: Plan): SecretMask {
  return secrets.forPlan(plan, env);
}

export function callSetting(
  context: WorkerContext,
  run: ClaimedRun,
  plan: Plan,
  connections: RunConnections,
): CallSetting {
  const secrets = maskFor(context, plan);
  const caller = { runId: run.runId, namespace: run.namespace, plan, connections };
  const stay = context.telemetry.watchStay(run, plan.id);
  return { context, run, caller, secrets, stay, traceparent: stay.traceparent };
}
