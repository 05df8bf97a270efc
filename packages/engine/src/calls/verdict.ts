import type { CallOptions } from '@belay/workflow-model';
import type { CallOutcome, CallPolicy } from '../events.ts';
import type { CallProgress } from './call-progress.ts';

/** With the backoff below, a server gets about half a minute to come back. */
const MOST_UNSENT = 7;
/** A tool that kills its server every time must not do so for ever. */
const MOST_BREAKS = 5;
const FIRST_BACKOFF_MS = 250;
const LONGEST_DELAY_MS = 86_400_000;

export type Setback =
  | Exclude<CallOutcome, { kind: 'result' | 'question' | 'accepted' }>
  | { readonly kind: 'worker_lost'; readonly message: string };

export type Verdict =
  | { readonly kind: 'retry'; readonly delayMs: number; readonly changes: Partial<CallProgress> }
  | { readonly kind: 'fail'; readonly code: string; readonly uncertain: boolean }
  | { readonly kind: 'unknown' };

export function isRepeatable(policy: CallPolicy, options: CallOptions): boolean {
  return policy.repeatable ?? options.repeatable ?? policy.annotatedSafe ?? false;
}

/** The table of what follows each way in which an attempt can go wrong. */
export function judge(setback: Setback, call: CallProgress, options: CallOptions): Verdict {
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
    changes: { ...changes, errors: call.errors + 1, resume: undefined, remote: undefined },
  };
}
