/**
 * Version 1 took a 503, a service's 500, any JSON-RPC error and a module's broken connection as proof that a call had no
 * effect, and recorded them as it did real failures. What it recorded is read here as an unknown outcome.
 */
import type { Call } from './calls/call-state.ts';

const ERRORS_WITHOUT_PROOF = ['tool_error', 'service_error', 'agent_error'];

export function lacksProof({ code, message }: { readonly code: string; readonly message: string }): boolean {
  return code === 'not_sent' ? message.includes('answered HTTP 503') : ERRORS_WITHOUT_PROOF.includes(code);
}

/** A call that is between two attempts is repeated only if it is repeatable. Its state does not say how the last ended. */
export function markLastAttemptUnknown({ interpreter, frame, progress }: Call): Call['progress'] | undefined {
  const { phase, ticket, repeatable, task, errors, unsent, posting } = progress;
  const isPosted = phase === 'sent' && posting !== undefined;
  if (phase !== 'backoff' && phase !== 'preparing' && !isPosted) return undefined;
  if (ticket === null || repeatable || task || errors + unsent === 0) return undefined;
  const doubt = 'An earlier version of Belay sent this call, and took an error for proof that it had no effect.';
  interpreter.update(frame, { progress: { ...progress, doubt } });
  return { ...progress, doubt };
}
