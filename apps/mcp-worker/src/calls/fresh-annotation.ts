import type { PreparedCall, Unprepared } from '@belay/runtime';

/**
 * Asks the server again whether the tool is safe to repeat, if only its annotation says so. Use it before sending a
 * call that may have been made already.
 */
export async function withFreshAnnotation(call: PreparedCall | Unprepared): Promise<PreparedCall | Unprepared> {
  if (call.kind !== 'prepared' || !call.policy.annotatedSafe || call.policy.repeatable !== undefined) return call;
  const annotatedSafe = (await call.isStillAnnotatedSafe?.()) ?? true;
  return typeof annotatedSafe === 'boolean' ? { ...call, policy: { ...call.policy, annotatedSafe } } : annotatedSafe;
}
