export const EXIT = {
  ok: 0,
  /** The run, test or check failed. */
  failed: 1,
  /** Bad usage, settings or workflow file. */
  unusable: 2,
  /** The run is waiting for someone, and there is no terminal to ask on. */
  waiting: 3,
  /** Stopped before it had begun its work, or by a second Ctrl-C. */
  interrupted: 130,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Refusals that come from the state of things rather than from how the command was used or set up. */
const FAILURES = new Set([
  'item_closed',
  'item_changed',
  'already_approved',
  'run_ended',
  'internal_error',
  'revision_changed',
  'workflow_exists',
]);

export function exitCodeFor(errorCode: string): ExitCode {
  if (errorCode === 'interrupted') return EXIT.interrupted;
  return FAILURES.has(errorCode) ? EXIT.failed : EXIT.unusable;
}
