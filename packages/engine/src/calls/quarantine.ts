/**
 * A run is in quarantine after its database has gone back in time. It may have made its next calls already, so it asks
 * about each that is not repeatable, as about an unknown outcome, until the operator releases it.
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

/** A pooled call that is not known to be stored is withdrawn. The store itself withdraws those that it has. */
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

/** It goes through the item's row like anyone's answer, so a person who was quicker wins. */
export function releaseAnswerCommand({ path, item, progress: { releasedBy } }: Frame<CallState>): Command | undefined {
  if (releasedBy === undefined || item === undefined) return undefined;
  return { type: 'answer_item', path, item, output: { resolution: 'retry' }, by: releasedBy };
}
