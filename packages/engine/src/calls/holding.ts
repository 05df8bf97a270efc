/**
 * Two reasons to ask a person before a call's first attempt, as about an unknown outcome: the run is in quarantine, or
 * the same call has already ended in this run with no result. Neither holds a repeatable call.
 */
import type { CallTarget, JsonObject } from '@belay/workflow-model';
import type { Command } from '../commands.ts';
import { digestOf } from '../retry/earlier-step.ts';
import { callDigest } from '../retry/recall.ts';
import { type Failure, type Frame, isResultLost } from '../state.ts';
import type { Turn } from '../turn.ts';
import type { Call } from './call.ts';
import type { CallProgress } from './call-progress.ts';
import { stopAttempt } from './pooled.ts';

const QUARANTINED =
  'The database is a copy or has gone back in time, so this run may have made the call already. If nothing was lost, release the run with: belay quarantine release';

export function reasonToHold(
  call: Call,
): { heldFor: NonNullable<CallProgress['heldFor']>; reason: string } | undefined {
  const { state } = call.turn;
  // Looking at a task starts no work.
  if (call.progress.task) return undefined;
  const earlier = earlierCall(call);
  if (earlier !== undefined) {
    const reason = `This run has called it at ${earlier}, which may have had its effect, and is about to call it again.`;
    return { heldFor: 'earlier_call', reason };
  }
  const isConfirmed = state.quarantine === null || state.quarantine === call.progress.askedIn;
  return isConfirmed ? undefined : { heldFor: 'quarantine', reason: QUARANTINED };
}

/** The path of an unsettled call that this one would repeat. Version 1 did not look, and its events must replay. */
function earlierCall(call: Call): string | undefined {
  const { unsettled, semantics } = call.turn.state;
  if (unsettled.size === 0 || semantics < 2) return undefined;
  return keysOf(call)
    .map((key) => unsettled.get(key))
    .find((path) => path !== undefined);
}

/** Someone has chosen to make the call that was held. */
export function confirm(call: Call): CallProgress {
  const { turn, progress } = call;
  if (progress.heldFor === 'earlier_call') turn.state.unsettled = turn.state.unsettled.deleteAll(keysOf(call));
  return { ...progress, heldFor: undefined, releasedBy: undefined };
}

/** Keeps a model's next turn, or a jump back from `on_error`, from repeating a call whose step has failed. */
export function noteFailure(
  { state }: Turn,
  path: string,
  call: { readonly target: CallTarget; readonly arguments: JsonObject },
  error: Pick<Failure, 'code' | 'outcome'>,
): void {
  const isUnknown = error.outcome === 'unknown';
  if (isUnknown || isResultLost(error))
    state.unsettled = state.unsettled.set(callDigest(call.target, call.arguments), path);
  if (isUnknown) state.unsettled = state.unsettled.set(digestOf(call.target), path);
}

/** A model seldom words a call the same way twice, so any call that it makes to the same tool counts. */
function keysOf({ block, progress: { target, arguments: values } }: Call): string[] {
  return [callDigest(target, values), ...(block.target.kind === 'chosen' ? [digestOf(target)] : [])];
}

/** A pooled call that is not known to be stored is withdrawn. The store itself withdraws those that it has. */
export function takeQuarantine(call: Call): void {
  const { phase, posting } = call.progress;
  if (phase === 'sent' && posting?.stored === 0) stopAttempt(call);
}

export function takeRelease({ turn, frame, progress }: Call, by: string): void {
  if (progress.phase !== 'unknown' || progress.heldFor !== 'quarantine') return;
  const released = { ...progress, releasedBy: by };
  turn.update(frame, { progress: released, working: true });
  const answer = answerOfRelease({ ...frame, progress: released });
  if (answer) turn.commands.push(answer);
}

/** It goes through the item's row like anyone's answer, so a person who was quicker wins. */
export function answerOfRelease({ path, item, progress: { releasedBy } }: Frame<CallProgress>): Command | undefined {
  if (releasedBy === undefined || item === undefined) return undefined;
  return { type: 'answer_item', path, item, output: { resolution: 'retry' }, by: releasedBy };
}
