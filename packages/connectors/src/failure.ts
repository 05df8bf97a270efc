import type { CallOutcome } from '@belay/engine';
import type { Unprepared } from '@belay/runtime';

export type Failure = Exclude<CallOutcome, { kind: 'result' | 'question' | 'accepted' | 'pending' }>;

export type Refusal = Extract<Unprepared, { kind: 'refused' }>;

export const STOPPED: Unprepared = { kind: 'not_sent', message: 'The call was stopped before it was sent.' };

/** Carries a `Failure` through code that can only throw, such as an SDK. */
export class FailureError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function failureIn(error: unknown): Failure | undefined {
  if (error instanceof FailureError) return error.failure;
  return error instanceof Error ? failureIn(error.cause) : undefined;
}

/** Whatever went wrong while preparing, the call itself was not sent. */
export function asUnprepared(failure: Failure): Unprepared {
  return failure.kind === 'refused' || failure.kind === 'not_sent'
    ? failure
    : { kind: 'not_sent', message: failure.message };
}
