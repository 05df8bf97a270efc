/**
 * Version 1 treated a 503, a service's 500, any JSON-RPC error and a module's broken connection as proof that a call
 * had no effect, and recorded them as ordinary failures. They prove no such thing, so this file reads those records as
 * unknown outcomes.
 */
import type { Call } from './calls/call-state.ts';

const ERRORS_WITHOUT_PROOF = ['tool_error', 'service_error', 'agent_error'];

export function lacksProof({ code, message }: { readonly code: string; readonly message: string }): boolean {
  return code === 'not_sent' ? message.includes('answered HTTP 503') : ERRORS_WITHOUT_PROOF.includes(code);
}

/**
 * For a call that version 1 left between two attempts. Its state does not say how the last attempt failed, so that
 * outcome is marked as unknown, and the call is sent again without asking only if it is repeatable. Returns the new
 * state, or undefined if nothing changed.
 */
export function markLastAttemptUnknown({ interpreter, frame, progress }: Call): Call['progress'] | undefined {
  const { phase, ticket, repeatable, task, errors, unsent, posting } = progress;
  const isPosted = phase === 'sent' && posting !== undefined;
  if (phase !== 'backoff' && phase !== 'preparing' && !isPosted) return undefined;
  if (ticket === null || repeatable || task || errors + unsent === 0) return undefined;
  const doubt = 'An earlier version of Belay sent this call, and took an error for proof that it had no effect.';
  interpreter.update(frame, { progress: { ...progress, doubt } });
  return { ...progress, doubt };
}
