import { hash } from 'node:crypto';
import type { Command, Signal } from '@belay/engine';
import type { Caller } from '../ports/connector.ts';
import type { PoolStore } from '../ports/pool-store.ts';
import type { WakeQueue } from '../ports/wake-queue.ts';

const HANDICAP_PER_CALL_MS = 1000;

interface Sender {
  readonly caller: Caller;
  readonly traceparent: string | undefined;
}

/** Hands a call to its pool. The row is the truth, and the job only tells a worker to look. */
export class PoolPost {
  readonly #store: PoolStore;
  readonly #queue: WakeQueue;

  constructor(store: PoolStore, queue: WakeQueue) {
    this.#store = store;
    this.#queue = queue;
  }

  /** Gives what the run is to be told. Doing it twice is harmless. */
  async post({ caller, traceparent }: Sender, command: Extract<Command, { type: 'post_call' }>): Promise<Signal> {
    const { runId, namespace } = caller;
    const { send, via, version, stop = false, answer } = command;
    const { path, ticket } = send;
    // A ticket ends in the number of calls that the run has begun since it was last leased.
    const handicapMs = Number(ticket.split('.').at(-1)) * HANDICAP_PER_CALL_MS;
    const texts = {
      target: JSON.stringify(command.target),
      send: JSON.stringify({ ...send, traceparent }),
      answer: answer ? JSON.stringify(answer) : null,
    };
    if (await this.#store.post({ runId, namespace, ticket, path, ...via, handicapMs, stop, ...texts })) {
      return {
        type: 'call_ended',
        path,
        ticket,
        outcome: { kind: 'not_sent', message: 'The call was stopped before a worker took it.' },
      };
    }
    // A job's id cannot hold all that an idempotency key can.
    const id = `call-${hash('sha256', `${runId}/${path}`, 'base64url')}`;
    if (version === 1) void this.#queue.addCall(via.pool, id, via.server).catch(() => undefined);
    return { type: 'call_posted', path, ticket, version };
  }
}
