import type { CallOptions } from '@belay/workflow-model';
import type { CallOutcome, CallPolicy } from '../events.ts';
import type { CallProgress } from './call-progress.ts';

/** With the backoff below, a server gets about half a minute to come back. */
const MOST_UNSENT = 7;
/** A tool that kills its server every time must not do so for ever. */
const MOST_BREAKS = 5;
const FIRST_BACKOFF_MS = 250;
/** With the backoff below, an agent that has a task gets about ten minutes to come back. */
const MOST_MISSES = 25;
const LONGEST_MISS_MS = 30_000;
/** These refuse a look at a task, which goes on all the same. To start another would do its work twice. */
const REFUSED_LOOKS = ['agent_refused', 'agent_error', 'request_rejected', 'bad_agent_card', 'unknown_agent'];
const HANDOFF_DELAYS_MS = [1000, 2000, 4000];
const LONGEST_DELAY_MS = 86_400_000;

export type Setback =
  | Exclude<CallOutcome, { kind: 'result' | 'question' | 'accepted' | 'pending' }>
  | { readonly kind: 'worker_lost'; readonly message: string };

export type Verdict =
  | { readonly kind: 'retry'; readonly delayMs: number; readonly changes: Partial<CallProgress> }
  | { readonly kind: 'fail'; readonly code: string; readonly uncertain: boolean }
  | { readonly kind: 'unknown'; readonly changes?: Partial<CallProgress> }
  | { readonly kind: 'escalate'; readonly changes: Partial<CallProgress> };

export function isRepeatable(policy: CallPolicy, options: CallOptions): boolean {
  return policy.repeatable ?? options.repeatable ?? policy.annotatedSafe ?? false;
}

/** The table of what follows each way in which an attempt can go wrong. */
export function judge(setback: Setback, call: CallProgress, options: CallOptions): Verdict {
  const isFinal = setback.kind === 'refused' || setback.kind === 'error';
  if (call.task && (!isFinal || REFUSED_LOOKS.includes(setback.code))) return lookAgain(call.task);
  const verdict = judgeAttempt(setback, call, options);
  const hasNoAddressee = isFinal && setback.code === 'unknown_agent';
  if (call.target.kind !== 'handoff' || verdict.kind === 'unknown' || hasNoAddressee) return verdict;
  const delayMs = HANDOFF_DELAYS_MS[call.unsent];
  if (setback.kind === 'not_sent' && delayMs) return { kind: 'retry', delayMs, changes: { unsent: call.unsent + 1 } };
  if (verdict.kind === 'retry' && setback.kind !== 'not_sent') return verdict;
  // A message keeps its id for as long as the other side may have it, and may still act on it.
  const errors = call.errors + Number(isFinal && call.doubt === null);
  const doubt = verdict.kind === 'fail' && verdict.uncertain ? setback.message : call.doubt;
  return { kind: 'escalate', changes: { ...AFRESH, errors, doubt, unsent: 0, breaks: 0 } };
}

const AFRESH = { resume: undefined, remote: undefined, task: undefined };

function lookAgain(task: NonNullable<CallProgress['task']>): Verdict {
  if (task.misses >= MOST_MISSES) return { kind: 'unknown', changes: { task: { ...task, misses: 0 } } };
  const delayMs = Math.min(FIRST_BACKOFF_MS * 2 ** task.misses, LONGEST_MISS_MS);
  return { kind: 'retry', delayMs, changes: { task: { ...task, misses: task.misses + 1 } } };
}

function judgeAttempt(setback: Setback, call: CallProgress, options: CallOptions): Verdict {
  const doubt = setback.message;
  switch (setback.kind) {
    case 'refused':
      return { kind: 'fail', code: setback.code, uncertain: setback.uncertain ?? call.doubt !== null };
    case 'not_sent':
      if (call.unsent >= MOST_UNSENT) return retryAsStepSays(call, options, 'not_sent', { unsent: 0 });
      return {
        kind: 'retry',
        delayMs: Math.max(FIRST_BACKOFF_MS * 2 ** call.unsent, Math.min(setback.retryAfterMs ?? 0, LONGEST_DELAY_MS)),
        changes: { unsent: call.unsent + 1 },
      };
    case 'error':
      return retryAsStepSays(call, options, setback.code, {});
    case 'timed_out':
      return call.repeatable ? retryAsStepSays(call, options, 'timed_out', { doubt }) : { kind: 'unknown' };
    case 'interrupted':
      if (!call.repeatable) return { kind: 'unknown' };
      if (call.breaks >= MOST_BREAKS) return { kind: 'fail', code: 'interrupted', uncertain: true };
      return {
        kind: 'retry',
        delayMs: FIRST_BACKOFF_MS * 2 ** call.breaks,
        changes: { doubt, breaks: call.breaks + 1 },
      };
    case 'worker_lost':
      return call.repeatable ? { kind: 'retry', delayMs: 0, changes: { doubt } } : { kind: 'unknown' };
  }
}

function retryAsStepSays(
  call: CallProgress,
  options: CallOptions,
  code: string,
  changes: Partial<CallProgress>,
): Verdict {
  const { retries = 0, retryDelayMs = 1000, retryBackoff = 2 } = options;
  if (call.errors >= retries) return { kind: 'fail', code, uncertain: (changes.doubt ?? call.doubt) !== null };
  const growth = Math.min(retryBackoff ** call.errors, LONGEST_DELAY_MS);
  const delayMs = Math.round(Math.min(retryDelayMs * growth, Math.max(retryDelayMs, LONGEST_DELAY_MS)));
  return {
    kind: 'retry',
    delayMs,
    changes: { ...changes, errors: call.errors + 1, ...AFRESH },
  };
}
