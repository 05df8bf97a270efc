import type { CallOutcome, Question, SendCall, Signal } from '@belay/engine';
import type { PreparedCall, Unprepared } from '@belay/runtime';
import type { PoolCallKey } from '@belay/store';
import { type CallTarget, type Json, weigh } from '@belay/workflow-model';
import type { CallTurn } from '../calls/call-turns.ts';
import { fitQuestion, fitToRecord, sendCall } from '../calls/send-call.ts';
import { USABLE_SHARE } from '../driver/leases.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';

const ANNOTATION_WITHDRAWN: Unprepared = {
  kind: 'not_sent',
  message: 'The server no longer says that the tool is safe to call twice.',
};

/**
 * A pooled call that this worker has claimed. Its run cancels it or answers its questions by updating its row, which
 * this worker reads each time it renews the claim.
 */
export class ClaimedCall {
  readonly key: PoolCallKey;
  readonly #context: WorkerContext;
  readonly #sender: Sender;
  readonly #command: SendCall;
  readonly #signalRun: (signal: Signal) => Promise<unknown>;
  readonly #abort = new AbortController();
  #asked: Promise<unknown> = Promise.resolve();
  #answers = 0;
  /** Until when, by `performance.now()`, the claim is sure to hold. */
  #heldUntil = 0;
  #takeAnswer: ((answer: Json) => void) | undefined;

  constructor(
    context: WorkerContext,
    sender: Sender,
    command: SendCall,
    signalRun: (signal: Signal) => Promise<unknown>,
  ) {
    this.key = { runId: sender.runId, namespace: sender.namespace, ticket: command.ticket };
    this.#context = context;
    this.#sender = sender;
    this.#command = command;
    this.#signalRun = signalRun;
  }

  async make(target: CallTarget, prepared: PreparedCall | Unprepared, turn: CallTurn): Promise<void> {
    const { path, ticket } = this.#command;
    const ask = (question: Question) => {
      // A person may take days to answer, and the server is idle meanwhile.
      turn.end();
      return this.#ask(question);
    };
    const live = { signal: this.#abort.signal, ask, mayWrite: () => performance.now() < this.#heldUntil };
    const annotatedSafe = prepared.kind === 'prepared' ? prepared.policy.annotatedSafe === true : undefined;
    const call = this.#command.needsAnnotation && annotatedSafe === false ? ANNOTATION_WITHDRAWN : prepared;
    const outcome: CallOutcome =
      call.kind === 'prepared'
        ? await sendCall(this.#context, this.#sender, { target, prepared: call, command: this.#command, ...live })
        : fitToRecord(this.#context, this.#sender, call);
    const { intake } = this.#context;
    const bytes = outcome.kind === 'result' ? weigh(outcome.value) : 0;
    intake.addUnrecorded(bytes);
    turn.end(outcome);
    await this.#signalRun({ type: 'call_ended', path, ticket, outcome, annotatedSafe }).finally(() =>
      intake.addUnrecorded(-bytes),
    );
  }

  /** `askedAt` is from before the statement that took or renewed the claim was sent. */
  noteHeld(askedAt: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, askedAt + this.#context.settings.worker.leaseMs * USABLE_SHARE);
  }

  abort(): void {
    this.#abort.abort();
  }

  /**
   * Applies a stop request or an answer from the call's row. `row` is null if the claim was lost. The call then
   * continues, unless it is waiting for an answer, which can no longer reach it.
   */
  applyRenewal(row: { stop: boolean; answer: string | null } | null): void {
    if (row ? row.stop : this.#takeAnswer) this.abort();
    const answer: { count: number; value: Json } | null = JSON.parse(row?.answer ?? 'null');
    if (!answer || answer.count <= this.#answers) return;
    this.#answers = answer.count;
    this.#takeAnswer?.(answer.value);
    this.#takeAnswer = undefined;
  }

  #ask(question: Question): Promise<Json> {
    const { path, ticket } = this.#command;
    const answered = this.#asked.then(async () => {
      const { promise, resolve } = Promise.withResolvers<Json>();
      this.#takeAnswer = resolve;
      await this.#signalRun({ type: 'call_asked', path, ticket, question: fitQuestion(this.#sender, question) });
      return promise;
    });
    this.#asked = answered;
    return answered;
  }
}
