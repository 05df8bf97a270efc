import type { Command, SendCall } from '../commands.ts';
import type { Signal } from '../events.ts';
import type { Call } from './call.ts';
import type { CallProgress, Posting } from './call-progress.ts';
import { sendCommand } from './send-command.ts';
import { isRepeatable } from './verdict.ts';

/** A pool's worker makes the call, and reports to the run's inbox. What becomes of this run's worker does not touch it. */
export function post(call: Call, changes: Partial<Posting>): CallProgress {
  const { turn, block, frame, progress } = call;
  if (!progress.posting) return progress;
  const next = { ...progress, posting: { ...progress.posting, ...changes, version: progress.posting.version + 1 } };
  turn.update(frame, { progress: next, working: true });
  turn.commands.push(postCommand(sendCommand(frame.path, block, next), next.posting, next));
  return next;
}

/** Stops the attempt that is under way, wherever that is. */
export function stopAttempt(call: Call): CallProgress {
  const { turn, frame, progress } = call;
  if (progress.phase === 'sent' && progress.posting) return post(call, { stop: true });
  turn.commands.push({ type: 'abort_call', path: frame.path });
  return progress;
}

export function takePosted(
  { turn, frame, progress }: Call,
  { ticket, version }: Extract<Signal, { type: 'call_posted' }>,
): void {
  const { posting } = progress;
  if (posting && ticket === progress.ticket && version > posting.stored) {
    turn.update(frame, { progress: { ...progress, posting: { ...posting, stored: version } } });
  }
}

export function postCommand(
  send: SendCall,
  { via, version, stop, answer }: Posting,
  { target }: CallProgress,
): Command {
  return { type: 'post_call', send, target, via, version, stop, answer };
}

/** Only the pool's worker knew whether the tool is annotated as safe, and that decides what follows a break. */
export function withAnnotation({ block, progress }: Call, annotatedSafe: boolean | undefined): CallProgress {
  if (annotatedSafe === undefined || !progress.posting) return progress;
  const repeatable = isRepeatable({ repeatable: progress.posting.repeatable, annotatedSafe }, block.options);
  return { ...progress, annotatedSafe, repeatable };
}
