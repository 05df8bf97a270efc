import {
  type CallOutcome,
  type PrepareCall,
  type Question,
  type SendCall,
  type Signal,
  withReconciling,
} from '@belay/engine';
import { type PreparedCall, schemaMismatchOf } from '@belay/runtime';
import { type CallTarget, type Json, messageOf } from '@belay/workflow-model';
import type { Sender, WorkerContext } from '../worker-context.ts';
import type { CallTurn } from './call-turns.ts';
import { withFreshAnnotation } from './fresh-annotation.ts';
import { prepareUnderPolicies, START_CALL } from './judge-call.ts';
import { fitQuestion, fitToRecord, sendCall } from './send-call.ts';

/** One try at a call: waiting for its turn, preparing, then `intended` once the engine wants it sent, then sent. */
interface Attempt {
  readonly target: CallTarget;
  readonly abort: AbortController;
  turn?: CallTurn | undefined;
  prepared?: PreparedCall;
  intended?: SendCall;
  sent?: true;
  /** The other side's questions are put one at a time. */
  asked?: Promise<unknown>;
  answer?: (answer: Json) => void;
}

interface CallListener {
  /** Handles the signal before it returns, unless the run is no longer held. */
  report(signal: Signal): void;
  /** An attempt went away with nothing to report. */
  dropped(): void;
  readonly holdsLease: () => boolean;
}

/** A run's calls on this worker. None is sent before `send`, and each attempt reports at most one outcome. */
export class RunCalls {
  readonly #context: WorkerContext;
  readonly #sender: Sender;
  readonly #epoch: number;
  readonly #listener: CallListener;
  readonly #attempts = new Map<string, Attempt>();
  #tickets = 0;

  constructor(context: WorkerContext, sender: Sender, epoch: number, listener: CallListener) {
    this.#context = context;
    this.#sender = sender;
    this.#epoch = epoch;
    this.#listener = listener;
  }

  get size(): number {
    return this.#attempts.size;
  }

  get hasUnintended(): boolean {
    for (const { intended } of this.#attempts.values()) if (!intended) return true;
    return false;
  }

  async prepare(command: PrepareCall): Promise<void> {
    const { path, target, isRepeat, typed } = command;
    const attempt: Attempt = { target, abort: new AbortController() };
    this.#attempts.get(path)?.turn?.end();
    this.#attempts.set(path, attempt);
    const { turns, connector, policies } = this.#context;
    const turn = turns.tryTake(target, this.#sender) ?? (await turns.take(target, this.#sender, attempt.abort.signal));
    if (this.#attempts.get(path) !== attempt) return turn?.end();
    if (!turn) return this.#drop(path);
    attempt.turn = turn;
    const connect = () =>
      target.kind === 'workflow' && target.start
        ? Promise.resolve(START_CALL)
        : connector
            .prepare(target, this.#sender, attempt.abort.signal)
            .then(isRepeat ? withFreshAnnotation : undefined);
    const preparing = policies
      ? prepareUnderPolicies(this.#context, policies, this.#sender, command, connect)
      : connect();
    const prepared = await preparing.catch((error) => ({ kind: 'not_sent', message: messageOf(error) }) as const);
    const isOfProbe = typed !== undefined && 'probe' in typed && prepared.kind === 'prepared';
    const pooledSchemas = isOfProbe ? await prepared.readSchemas?.() : undefined;
    if (this.#attempts.get(path) !== attempt) return turn.end();
    if (prepared.kind !== 'prepared') return this.#end(path, null, fitToRecord(this.#context, this.#sender, prepared));
    if (isOfProbe && prepared.readSchemas && !pooledSchemas)
      return this.#end(path, null, { kind: 'not_sent', message: "The tool's pool did not list it." });
    attempt.prepared = prepared;
    // With the epoch in the ticket, a late report from a worker that has lost the run cannot pass for this attempt's.
    const ticket = `${this.#epoch}.${++this.#tickets}`;
    const schemas = prepared.schemas ?? pooledSchemas;
    const mismatch = typed && schemas && schemaMismatchOf(typed, schemas);
    const known = withReconciling(prepared.policy, this.#context.settings, target);
    const policy = mismatch ? { ...known, misfit: this.#sender.secrets.text(mismatch) } : known;
    this.#listener.report({ type: 'call_prepared', path, ticket, policy });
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
    const { path, ticket } = command;
    const ask = (question: Question) => {
      const answered = (attempt.asked ?? Promise.resolve()).then(() => this.#ask(attempt, command, question));
      attempt.asked = answered;
      return answered;
    };
    const call = {
      target: attempt.target,
      prepared: attempt.prepared,
      command,
      signal: attempt.abort.signal,
      ask,
      mayWrite: this.#listener.holdsLease,
    };
    const outcome = await sendCall(this.#context, this.#sender, call);
    attempt.turn?.end(outcome);
    // A child can end, and its step be tried again, before the call that started it has returned.
    if (this.#attempts.get(path) === attempt) this.#end(path, ticket, outcome);
  }

  answer(path: string, answer: Json): void {
    this.#attempts.get(path)?.answer?.(answer);
  }

  /** Nobody can answer through a worker that has lost the run, so a call that is asking would stay open for ever. */
  abortAsking(): void {
    for (const attempt of this.#attempts.values()) if (attempt.answer) attempt.abort.abort();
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
  dropUnintended(): void {
    for (const [path, attempt] of Array.from(this.#attempts)) if (!attempt.intended) this.withhold(path, '');
  }

  abort(path: string): void {
    this.#attempts.get(path)?.abort.abort();
  }

  abortAll(): void {
    for (const attempt of this.#attempts.values()) attempt.abort.abort();
  }

  async #ask(attempt: Attempt, { path, ticket }: SendCall, question: Question): Promise<Json> {
    // A person may take days to answer, and the server is idle meanwhile.
    attempt.turn?.end();
    const answer = await new Promise<Json>((resolve) => {
      attempt.answer = resolve;
      this.#listener.report({ type: 'call_asked', path, ticket, question: fitQuestion(this.#sender, question) });
    });
    attempt.answer = undefined;
    return answer;
  }

  #end(path: string, ticket: string | null, outcome: CallOutcome): void {
    this.#forget(path);
    this.#listener.report({ type: 'call_ended', path, ticket, outcome });
  }

  #drop(path: string): void {
    this.#forget(path);
    this.#listener.dropped();
  }

  #forget(path: string): void {
    this.#attempts.get(path)?.turn?.end();
    this.#attempts.delete(path);
  }
}
