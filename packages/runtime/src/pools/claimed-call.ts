import type { CallOutcome, Question, SendCall, Signal } from '@belay/engine';
import type { CallTarget, Json } from '@belay/workflow-model';
import type { Sending } from '../driving/call-setting.ts';
import { fitQuestion, fitToRecord } from '../driving/fit-to-record.ts';
import { makeCall } from '../driving/make-call.ts';
import type { PreparedCall, Unprepared } from '../ports/connector.ts';
import type { PoolCallKey } from '../ports/pool-store.ts';

const ANNOTATION_WITHDRAWN: Unprepared = {
  kind: 'not_sent',
  message: 'The server no longer says that the tool is safe to call twice.',
};

/** A call that this worker has claimed. Its run steers it through its row, which each renewal reads. */
export class ClaimedCall {
  readonly key: PoolCallKey;
  readonly #sending: Sending;
  readonly #command: SendCall;
  readonly #tell: (signal: Signal) => Promise<unknown>;
  readonly #abort = new AbortController();
  #asked: Promise<unknown> = Promise.resolve();
  #answers = 0;
  #takeAnswer: ((answer: Json) => void) | undefined;

  constructor(key: PoolCallKey, sending: Sending, command: SendCall, tell: (signal: Signal) => Promise<unknown>) {
    this.key = key;
    this.#sending = sending;
    this.#command = command;
    this.#tell = tell;
  }

  async make(target: CallTarget, prepared: PreparedCall | Unprepared): Promise<void> {
    const { path, ticket } = this.#command;
    const live = { signal: this.#abort.signal, ask: (question: Question) => this.#ask(question) };
    const annotatedSafe = prepared.kind === 'prepared' ? prepared.policy.annotatedSafe === true : undefined;
    const call = this.#command.needsAnnotation && annotatedSafe === false ? ANNOTATION_WITHDRAWN : prepared;
    const outcome: CallOutcome =
      call.kind === 'prepared'
        ? await makeCall(this.#sending, target, call, this.#command, live)
        : fitToRecord(this.#sending, call);
    await this.#tell({
      type: 'call_ended',
      path,
      ticket,
      outcome,
      annotatedSafe,
    });
  }

  abort(): void {
    this.#abort.abort();
  }

  /** Null if the claim has been taken away. The call goes on then, unless it is asking, which nobody would answer. */
  steer(row: { stop: boolean; answer: string | null } | null): void {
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
      await this.#tell({ type: 'call_asked', path, ticket, question: fitQuestion(this.#sending, question) });
      return promise;
    });
    this.#asked = answered;
    return answered;
  }
}
