import type { CallOutcome } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { Countdown } from './countdown.ts';
import { type Failure, STOPPED } from './failure.ts';

interface Limits extends Pick<CallRequest, 'timeoutMs' | 'signal'> {
  /** Whether Belay itself is keeping the answer waiting. The call does not time out meanwhile. */
  readonly isHeldBack?: () => boolean;
}

/** Ends a call when it times out, is aborted, or Belay shuts down, even if the call ignores its signal. */
export class Deadlines {
  readonly #stops = new Set<() => void>();
  #isClosed = false;

  /** `source` is the subject of a sentence, such as `The service "Stock"`. */
  run<T = CallOutcome>(
    source: string,
    { timeoutMs, signal, isHeldBack }: Limits,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | Failure> {
    if (signal.aborted || this.#isClosed) return Promise.resolve(STOPPED);
    return new Promise((resolve) => {
      const abort = new AbortController();
      const settle = (outcome: T | Failure) => {
        countdown.pause();
        signal.removeEventListener('abort', stop);
        this.#stops.delete(stop);
        resolve(outcome);
      };
      const giveUp = (failure: Failure) => {
        settle(failure);
        abort.abort();
      };
      const stop = () => giveUp({ kind: 'interrupted', message: `${source} was stopped before it answered.` });
      const timeOut = () =>
        giveUp({ kind: 'timed_out', message: `${source} did not answer within ${timeoutMs / 1000} s.` });
      const countdown = new Countdown(timeoutMs, timeOut, isHeldBack);
      signal.addEventListener('abort', stop);
      this.#stops.add(stop);
      work(abort.signal).then(settle, (error: unknown) =>
        settle({ kind: 'interrupted', message: `${source} broke off: ${messageOf(error)}` }),
      );
    });
  }

  close(): void {
    this.#isClosed = true;
    for (const stop of this.#stops) stop();
  }
}
