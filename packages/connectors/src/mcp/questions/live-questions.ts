import { type CallRequest, InFlight } from '@belay/runtime';
import { type Json, type JsonObject, messageOf } from '@belay/workflow-model';
import type { Countdown } from '../../countdown.ts';
import type { Failure } from '../../failure.ts';
import { accepted, ELICIT, questionIn } from './elicitation.ts';

type Id = string | number;
type Response = { readonly result: JsonObject } | { readonly error: { code: number; message: string } };

interface Peer {
  readonly name: string;
  /** Resolves with whether the response went out. */
  respond(id: Id, response: Response): Promise<boolean>;
  /** Later calls need a new connection. */
  onReconnectNeeded(): void;
}

interface AskingCall {
  readonly ask: CallRequest['ask'];
  /** False if the settings say that the tool never asks. */
  readonly mayAsk: boolean;
  readonly countdown: Countdown;
  cancel(failure: Failure): void;
}

interface Call extends AskingCall {
  readonly open: Set<Id>;
  /** Resolves when the call's earlier questions are done, since a call asks one question at a time. */
  earlierQuestions: Promise<void>;
}

const INVALID_PARAMS = -32_602;
const INTERNAL_ERROR = -32_603;

/**
 * Passes on the questions (elicitations) that servers before revision 2026-07-28 ask while a call stays open. Such a
 * question does not say which call it belongs to, so this class works that out.
 */
export class LiveQuestions {
  readonly #peer: Peer;
  readonly #calls = new InFlight<number, Call>();
  /**
   * Calls that Belay gave up on before the server answered. The server may still be working on them, and may never say
   * that it has stopped.
   */
  readonly #abandoned = new Set<number>();
  #hasUntracedQuestions = false;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  began(id: number, asker: AskingCall): void {
    this.#calls.set(id, { ...asker, open: new Set(), earlierQuestions: Promise.resolve() });
  }

  ended(id: number, mayGoOn: boolean): void {
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    for (const question of call.open) void this.#peer.respond(question, { result: { action: 'cancel' } });
    call.open.clear();
    if (mayGoOn && call.mayAsk) this.#abandoned.add(id);
    this.#reconnectIfAmbiguous();
  }

  /** The server has answered a call, perhaps long after Belay gave up on it. */
  answered(id: number): void {
    this.#abandoned.delete(id);
  }

  /** `origin` is the call on whose own stream the question came, if it did. */
  asked(id: Id, params: Json | undefined, origin: number | undefined): void {
    const call = origin === undefined ? this.#onlyCandidate() : (this.#calls.get(origin) ?? 'Its call has ended.');
    if (typeof call === 'string')
      return this.#refuse(id, INTERNAL_ERROR, `Belay cannot pass this question on. ${call}`);
    const question = questionIn(ELICIT, params);
    if (typeof question === 'string') return this.#refuse(id, INVALID_PARAMS, `The server asked for ${question}.`);
    call.open.add(id);
    call.countdown.pause();
    call.earlierQuestions = call.earlierQuestions
      .then(async () => {
        if (!call.open.has(id)) return;
        const answer = await call.ask(question);
        if (!this.#close(call, id) || (await this.#peer.respond(id, { result: accepted(answer, question.schema) })))
          return;
        throw new Error('the answer could not be delivered');
      })
      .catch((error: unknown) => {
        // A cancellation for a call that has ended would only puzzle the server.
        if (![...this.#calls.values()].includes(call)) return;
        const message = `The server "${this.#peer.name}" asked a question, and ${messageOf(error)}.`;
        call.cancel({ kind: 'interrupted', message });
      });
  }

  /** The server no longer waits for this answer. */
  withdrawn(id: Id): void {
    for (const call of this.#calls.values()) this.#close(call, id);
  }

  #close(call: Call, id: Id): boolean {
    if (!call.open.delete(id)) return false;
    if (call.open.size === 0) call.countdown.resume();
    return true;
  }

  /** The one call that can be asking, or why there is none. */
  #onlyCandidate(): Call | string {
    const [only, ...others] = [...this.#calls.values()].filter(({ mayAsk }) => mayAsk);
    const isAmbiguous = others.length > 0 || this.#abandoned.size > 0;
    this.#hasUntracedQuestions = true;
    this.#reconnectIfAmbiguous();
    if (only === undefined) return 'No call that may ask is in flight.';
    if (!isAmbiguous) return only;
    const rivals = others.length > 0 ? 'Several calls are in flight' : 'An earlier call was never answered';
    return `${rivals}, so there is no telling which one asks. Set mcp_servers.${this.#peer.name}.tools.<tool>.asks_for_input to true in belay.yaml, which gives each call of that tool its own connection.`;
  }

  /**
   * Asks for a new connection if a call was abandoned and this server's questions cannot be traced to their calls. Any
   * later question could come from the abandoned call, and would have to be refused.
   */
  #reconnectIfAmbiguous(): void {
    if (this.#hasUntracedQuestions && this.#abandoned.size > 0) this.#peer.onReconnectNeeded();
  }

  #refuse(id: Id, code: number, message: string): void {
    void this.#peer.respond(id, { error: { code, message } });
  }
}
