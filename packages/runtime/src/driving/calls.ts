import type { CallOutcome, SendCall, Signal } from '@belay/engine';
import { type CallTarget, messageOf } from '@belay/workflow-model';
import type { PreparedCall } from '../ports/connector.ts';
import { type CallSetting, fitToRecord, makeCall } from './make-call.ts';

/** One try at a call: preparing, then `intended` once the engine wants it sent, then sent. */
interface Attempt {
  readonly abort: AbortController;
  prepared?: PreparedCall;
  intended?: SendCall;
  sent?: true;
}

export interface CallListener {
  /** Handles the signal before it returns, unless the run is no longer held. */
  report(signal: Signal): void;
  /** An attempt went away with nothing to report. */
  dropped(): void;
}

/** A run's calls on this worker. None is sent before `send`, and each attempt reports at most one outcome. */
export class Calls {
  readonly #setting: CallSetting;
  readonly #epoch: number;
  readonly #listener: CallListener;
  readonly #attempts = new Map<string, Attempt>();
  #tickets = 0;

  constructor(setting: CallSetting, epoch: number, listener: CallListener) {
    this.#setting = setting;
    this.#epoch = epoch;
    this.#listener = listener;
  }

  get size(): number {
    return this.#attempts.size;
  }

  async prepare(path: string, target: CallTarget): Promise<void> {
    const { context, caller } = this.#setting;
    const attempt: Attempt = { abort: new AbortController() };
    this.#attempts.set(path, attempt);
    const prepared = await context.connector
      .prepare(target, caller, attempt.abort.signal)
      .catch((error) => ({ kind: 'not_sent', message: messageOf(error) }) as const);
    if (this.#attempts.get(path) !== attempt) return;
    if (prepared.kind !== 'prepared') return this.#end(path, null, fitToRecord(this.#setting, prepared));
    attempt.prepared = prepared;
    // The epoch keeps a stale worker's word about its own attempt from being taken for this one.
    const ticket = `${this.#epoch}.${++this.#tickets}`;
    this.#listener.report({ type: 'call_prepared', path, ticket, policy: prepared.policy });
    if (!attempt.intended && this.#attempts.get(path) === attempt) this.#drop(path);
  }

  intend(command: SendCall): void {
    const attempt = this.#attempts.get(command.path);
    if (attempt) attempt.intended = command;
  }

  /** Only once the intent is committed and the lease is checked. */
  async send(command: SendCall): Promise<void> {
    const attempt = this.#attempts.get(command.path);
    if (attempt?.intended !== command || !attempt.prepared) return;
    attempt.sent = true;
    this.#end(
      command.path,
      command.ticket,
      await makeCall(this.#setting, attempt.prepared, command, attempt.abort.signal),
    );
  }

  /** Stops an attempt that is not yet on the wire. That has no effect outside, so it need not wait for a commit. */
  withhold(path: string, reason: string): void {
    const attempt = this.#attempts.get(path);
    if (!attempt || attempt.sent) return;
    attempt.abort.abort();
    if (attempt.intended) this.#end(path, attempt.intended.ticket, { kind: 'not_sent', message: reason });
    else this.#drop(path);
  }

  withholdAll(reason: string): void {
    // A copy, because reporting one attempt may start another.
    for (const path of Array.from(this.#attempts.keys())) this.withhold(path, reason);
  }

  /** Drops the attempts that have no intent yet. Whoever drives the run next prepares them again. */
  dropUnprepared(): void {
    for (const [path, attempt] of Array.from(this.#attempts)) if (!attempt.intended) this.withhold(path, '');
  }

  abort(path: string): void {
    this.#attempts.get(path)?.abort.abort();
  }

  abortAll(): void {
    for (const attempt of this.#attempts.values()) attempt.abort.abort();
  }

  #end(path: string, ticket: string | null, outcome: CallOutcome): void {
    this.#attempts.delete(path);
    this.#listener.report({ type: 'call_ended', path, ticket, outcome });
  }

  #drop(path: string): void {
    this.#attempts.delete(path);
    this.#listener.dropped();
  }
}
