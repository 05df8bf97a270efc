/**
 * Version 1 took a 503, a service's 500, any JSON-RPC error and a module's broken connection as proof that a call had no
 * effect, and recorded them as it did real failures. What it recorded is read here as an unknown outcome.
 */
import type { Call } from './calls/call.ts';
import { stopAttempt } from './calls/pooled.ts';
import type { CallOutcome } from './events.ts';

const ERRORS_WITHOUT_PROOF = ['tool_error', 'service_error', 'agent_error'];

export function lacksProof(outcome: CallOutcome): boolean {
  if (outcome.kind === 'not_sent') return outcome.message.includes('answered HTTP 503');
  return outcome.kind === 'error' && ERRORS_WITHOUT_PROOF.includes(outcome.code);
}

/** A call that is between two attempts is repeated only if it is repeatable. Its state does not say how the last ended. */
export function doubtLastAttempt(call: Call): void {
  const { turn, frame, progress } = call;
  const { phase, ticket, repeatable, task, errors, unsent, posting } = progress;
  const isPosted = phase === 'sent' && posting !== undefined;
  if (phase !== 'backoff' && phase !== 'preparing' && !isPosted) return;
  if (ticket === null || repeatable || task || errors + unsent === 0) return;
  const doubt = 'An earlier version of Belay sent this call, and took an error for proof that it had no effect.';
  const doubted = { ...call, progress: { ...progress, doubt } };
  turn.update(frame, { progress: doubted.progress });
  if (isPosted) stopAttempt(doubted);
}
