import type { CallBlock } from '@belay/workflow-model';
import type { Command, PrepareCall, SendCall } from '../commands.ts';
import type { Signal } from '../events.ts';
import type { RunState } from '../state.ts';
import type { Call, CallState, Posting } from './call-state.ts';
import { isRepeatable } from './failed-attempts.ts';
import { isStepUnsettled } from './unsettled.ts';

export function prepareCommand(path: string, progress: CallState, state: RunState): PrepareCall {
  const { target, typed } = progress;
  const isRepeat = mayRepeat(progress) || isStepUnsettled(state, path, progress);
  return {
    type: 'prepare_call',
    path,
    target,
    arguments: progress.arguments,
    ...(progress.envSlots.length > 0 && { envSlots: progress.envSlots }),
    ...(progress.origin && { origin: progress.origin }),
    ...(progress.resume && { isResumed: true }),
    ...(isRepeat && { isRepeat }),
    ...(typed && { typed }),
  };
}

function mayRepeat({ doubt, madeBefore, fallback }: CallState): boolean {
  return doubt !== null || madeBefore !== undefined || fallback !== undefined;
}

export function sendCommand(path: string, { step, options, onThread }: CallBlock, progress: CallState): SendCall {
  const { posting, doubt, isProbe } = progress;
  const needsAnnotation =
    posting && (doubt !== null || isProbe) && (posting.repeatable ?? options.repeatable) === undefined;
  return {
    ...(needsAnnotation && { needsAnnotation }),
    ...(posting && progress.rules && { approvedUnder: progress.rules.flatMap(({ policy }) => policy ?? []) }),
    ...(onThread && { onThread }),
    type: 'send_call',
    path,
    step,
    ticket: progress.ticket ?? '',
    arguments: progress.arguments,
    envSlots: progress.envSlots,
    timeoutMs: options.timeoutMs,
    attempt: progress.attempt,
    round: progress.errors,
    resume: progress.resume,
    origin: progress.origin ?? undefined,
  };
}

/**
 * Posts a call, or a change to it, for a pool's worker. That worker reports to the run's inbox, so the call goes on
 * even if this run's worker dies.
 */
export function post(call: Call, changes: Partial<Posting>): CallState {
  const { interpreter, block, frame, progress } = call;
  if (!progress.posting) return progress;
  const next = { ...progress, posting: { ...progress.posting, ...changes, version: progress.posting.version + 1 } };
  interpreter.update(frame, { progress: next, working: true });
  interpreter.commands.push(postCommand(sendCommand(frame.path, block, next), next.posting, next));
  return next;
}

/** Stops the attempt that is under way, wherever that is. With `letFinish`, one that has been sent goes on. */
export function stopAttempt(call: Call, letFinish = false): CallState {
  const { interpreter, frame, progress } = call;
  if (progress.phase === 'sent' && progress.posting)
    return post(call, { stop: true, unlessSent: letFinish || undefined });
  interpreter.commands.push({ type: 'abort_call', path: frame.path, ...(letFinish && { unlessSent: true }) });
  return progress;
}

export function handlePosted(
  { interpreter, frame, progress }: Call,
  { ticket, version }: Extract<Signal, { type: 'call_posted' }>,
): void {
  const { posting } = progress;
  if (posting && ticket === progress.ticket && version > posting.stored) {
    interpreter.update(frame, { progress: { ...progress, posting: { ...posting, stored: version } } });
  }
}

export function postCommand(
  send: SendCall,
  { via, version, stop, unlessSent, answer }: Posting,
  { target }: CallState,
): Command {
  return { type: 'post_call', send, target, via, version, stop, answer, ...(unlessSent && { unlessSent }) };
}

/**
 * Takes in whether a pooled call's tool is annotated as safe, which only the pool's worker can see. It decides whether
 * an interrupted call is repeated.
 */
export function withAnnotation({ block, progress }: Call, annotatedSafe: boolean | undefined): CallState {
  if (annotatedSafe === undefined || !progress.posting) return progress;
  const repeatable = isRepeatable({ repeatable: progress.posting.repeatable, annotatedSafe }, block.options);
  return { ...progress, annotatedSafe, repeatable };
}
