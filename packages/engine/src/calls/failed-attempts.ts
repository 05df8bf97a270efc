import type { CallOptions } from '@belay/workflow-model';
import type { CallOutcome, CallPolicy } from '../events.ts';
import type { CallState } from './call-state.ts';

/** With the backoff below, a server gets about half a minute to come back. */
const MOST_UNSENT = 7;
/** A tool that kills its server every time must not do so for ever. */
const MOST_BREAKS = 5;
const FIRST_BACKOFF_MS = 250;
/** With the backoff below, an agent that has a task gets about ten minutes to come back. */
const MOST_FAILED_POLLS = 25;
const LONGEST_POLL_DELAY_MS = 30_000;
/**
 * These errors say how a task ended. Any other means only that a poll failed. The task is then polled again, because
 * starting another would do the work twice.
 */
const TASK_END_CODES = [
  'task_failed',
  'task_rejected',
  'task_cancelled',
  'task_lost',
  'not_cancelled',
  'timed_out',
  'tool_error',
  'bad_agent_reply',
  'limit_exceeded',
  'invalid_result',
  'invalid_output',
];
/** Before version 3, only these were taken for failed polls. Its events must replay as they were. */
const OLD_POLL_ERROR_CODES = [
  'agent_refused',
  'agent_error',
  'request_rejected',
  'bad_agent_card',
  'unknown_agent',
  'unknown_server',
  'unknown_tool',
  'server_unauthorized',
  'proxy_unauthorized',
  'invalid_server',
  'invalid_answer',
  'cannot_resume',
];
const HANDOFF_DELAYS_MS = [1000, 2000, 4000];
const LONGEST_DELAY_MS = 86_400_000;

export type FailedAttempt =
  | Exclude<CallOutcome, { kind: 'result' | 'question' | 'accepted' | 'pending' }>
  | { readonly kind: 'worker_lost'; readonly message: string };

export type NextAction =
  | { readonly kind: 'retry'; readonly delayMs: number; readonly changes: Partial<CallState> }
  | { readonly kind: 'fail'; readonly code: string; readonly uncertain: boolean }
  | { readonly kind: 'unknown'; readonly changes?: Partial<CallState> }
  | { readonly kind: 'escalate'; readonly changes: Partial<CallState> };

export function isRepeatable(policy: CallPolicy, options: CallOptions): boolean {
  return policy.repeatable ?? options.repeatable ?? policy.annotatedSafe ?? false;
}

/**
 * Decides what follows a failed attempt: try again, fail the step, ask about an unknown outcome, or escalate a handoff
 * to a person.
 */
export function actionAfter(
  failed: FailedAttempt,
  call: CallState,
  options: CallOptions,
  semantics: number,
): NextAction {
  const isFinal = failed.kind === 'refused' || failed.kind === 'error';
  if (call.task && (!isFinal || isPollError(failed.code, semantics))) return pollAgain(call.task);
  const action = actionForAttempt(failed, call, options);
  const isAgentUnknown = isFinal && failed.code === 'unknown_agent';
  if (call.target.kind !== 'handoff' || action.kind === 'unknown' || isAgentUnknown) return action;
  const delayMs = HANDOFF_DELAYS_MS[call.unsent];
  if (failed.kind === 'not_sent' && delayMs) return { kind: 'retry', delayMs, changes: { unsent: call.unsent + 1 } };
  if (action.kind === 'retry' && failed.kind !== 'not_sent') return action;
  // A new round gives the message a new id. That is safe only after a final refusal, when the agent can no longer act
  // on the old message.
  const errors = call.errors + Number(isFinal && call.doubt === null);
  const doubt = action.kind === 'fail' && action.uncertain ? failed.message : call.doubt;
  return { kind: 'escalate', changes: { ...CLEARED_FOR_NEW_ROUND, errors, doubt, unsent: 0, breaks: 0 } };
}

function isPollError(code: string, semantics: number): boolean {
  return semantics < 3 ? OLD_POLL_ERROR_CODES.includes(code) : !TASK_END_CODES.includes(code);
}

const CLEARED_FOR_NEW_ROUND = { resume: undefined, remote: undefined, task: undefined };

function pollAgain(task: NonNullable<CallState['task']>): NextAction {
  if (task.misses >= MOST_FAILED_POLLS) return { kind: 'unknown', changes: { task: { ...task, misses: 0 } } };
  const delayMs = Math.min(FIRST_BACKOFF_MS * 2 ** task.misses, LONGEST_POLL_DELAY_MS);
  return { kind: 'retry', delayMs, changes: { task: { ...task, misses: task.misses + 1 } } };
}

function actionForAttempt(failed: FailedAttempt, call: CallState, options: CallOptions): NextAction {
  const doubt = failed.message;
  switch (failed.kind) {
    case 'refused':
      return { kind: 'fail', code: failed.code, uncertain: failed.uncertain ?? call.doubt !== null };
    case 'not_sent': {
      const { next } = failed;
      const carried = next && { resume: { state: next.state, answer: null } };
      if (next?.afterMs !== undefined) return { kind: 'retry', delayMs: next.afterMs, changes: { ...carried } };
      if (call.unsent >= MOST_UNSENT) return retryAsStepSays(call, options, 'not_sent', { unsent: 0 });
      return {
        kind: 'retry',
        delayMs: Math.max(FIRST_BACKOFF_MS * 2 ** call.unsent, Math.min(failed.retryAfterMs ?? 0, LONGEST_DELAY_MS)),
        changes: { unsent: call.unsent + 1, ...carried },
      };
    }
    case 'error':
      return retryAsStepSays(call, options, failed.code, {});
    case 'timed_out':
      return call.repeatable ? retryAsStepSays(call, options, 'timed_out', { doubt }) : { kind: 'unknown' };
    case 'interrupted':
      if (!call.repeatable) return { kind: 'unknown' };
      // The outage that left a call's outcome unknown is likely to meet its probe too.
      if (call.breaks >= (call.isProbe && failed.isOutage ? MOST_UNSENT : MOST_BREAKS))
        return { kind: 'fail', code: 'interrupted', uncertain: true };
      return {
        kind: 'retry',
        delayMs: FIRST_BACKOFF_MS * 2 ** call.breaks,
        changes: { doubt, breaks: call.breaks + 1 },
      };
    case 'worker_lost':
      return call.repeatable ? { kind: 'retry', delayMs: 0, changes: { doubt } } : { kind: 'unknown' };
  }
}

function retryAsStepSays(call: CallState, options: CallOptions, code: string, changes: Partial<CallState>): NextAction {
  const { retries = 0, retryDelayMs = 1000, retryBackoff = 2 } = options;
  if (call.errors >= retries) return { kind: 'fail', code, uncertain: (changes.doubt ?? call.doubt) !== null };
  const growth = Math.min(retryBackoff ** call.errors, LONGEST_DELAY_MS);
  const delayMs = Math.round(Math.min(retryDelayMs * growth, Math.max(retryDelayMs, LONGEST_DELAY_MS)));
  return {
    kind: 'retry',
    delayMs,
    changes: { ...changes, errors: call.errors + 1, ...CLEARED_FOR_NEW_ROUND },
  };
}

export function isUncertain(outcome: CallOutcome): boolean {
  return (
    outcome.kind === 'interrupted' ||
    outcome.kind === 'timed_out' ||
    (outcome.kind === 'refused' && outcome.uncertain === true)
  );
}
