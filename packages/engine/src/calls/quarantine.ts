/**
 * A run is put in quarantine when its database is restored from a backup or copied. It may have made its next calls
 * already, in history that was lost. So until the operator releases it, it opens an `unknown_outcome` work item before
 * each call that is not repeatable.
 */
import type { Command } from '../commands.ts';
import type { Frame } from '../state.ts';
import type { Call, CallState } from './call-state.ts';
import { stopAttempt } from './sending.ts';

export const QUARANTINED =
  'The database is a copy or has gone back in time, so this run may have made the call already. If nothing was lost, the operator can release the run from its quarantine.';

export function isQuarantined({ interpreter: { state }, progress }: Call): boolean {
  return state.quarantine !== null && state.quarantine !== progress.askedInQuarantine;
}

/**
 * Withdraws a pooled call that is not yet known to be stored. Those that are stored are withdrawn by the store itself.
 */
export function handleQuarantine(call: Call): void {
  const { phase, posting } = call.progress;
  if (phase === 'sent' && posting?.stored === 0) stopAttempt(call);
}

export function handleRelease({ interpreter, frame, progress }: Call, by: string): void {
  if (progress.phase !== 'unknown' || progress.heldFor !== 'quarantine') return;
  const released = { ...progress, releasedBy: by };
  interpreter.update(frame, { progress: released, working: true });
  const answer = releaseAnswerCommand({ ...frame, progress: released });
  if (answer) interpreter.commands.push(answer);
}

/**
 * After a release, answers the held call's work item with "retry". It is submitted like any answer, so if a person has
 * answered first, their answer stands.
 */
export function releaseAnswerCommand({ path, item, progress: { releasedBy } }: Frame<CallState>): Command | undefined {
  if (releasedBy === undefined || item === undefined) return undefined;
  return { type: 'answer_item', path, item, output: { resolution: 'retry' }, by: releasedBy };
}
