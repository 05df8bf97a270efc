const FAULTS = ['is killed', 'is paused', 'is shut down', 'loses the database'] as const;

export type Fault = (typeof FAULTS)[number];

/** The boundaries that a worker passes, and what may happen to it at each. */
export const CRASHES = {
  'before a commit is written': FAULTS,
  /** The worker has not had the database's answer yet. */
  'after a commit is written': FAULTS,
  /** The lease has just been checked. No driver can guard against a pause between that check and the first byte. */
  'before a call is sent': ['is killed'],
  'after a call is sent': FAULTS,
  'before an outcome is recorded': FAULTS,
} as const satisfies Record<string, readonly Fault[]>;

export type Boundary = keyof typeof CRASHES;

export interface Crash {
  /** How many boundaries the run's workers pass before this one. */
  readonly after: number;
  readonly fault: Fault;
}
