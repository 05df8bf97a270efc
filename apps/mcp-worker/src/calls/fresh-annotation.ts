import type { CallOutcome, CallPolicy, Origin, Question, RemoteOutcome } from '@belay/engine';
import type { PreparedCall, Unprepared } from '@belay/runtime';
import type { CallTarget, Json, JsonObject, Plan } from '@belay/workflow-model';

/** For a call that may have been made already. */
export async function withFreshAnnotation(call: PreparedCall | Unprepared): Promise<PreparedCall | Unprepared> {
  if (call.kind !== 'prepared' || !call.policy.annotatedSafe || call.policy.repeatable !== undefined) return call;
  const annotatedSafe = (await call.isStillAnnotatedSafe?.()) ?? true;
  return typeof annotatedSafe === 'boolean' ? { ...call, policy: { ...call.policy, annotatedSafe } } : annotatedSafe;
}
