import { hash } from 'node:crypto';
import type { Command, Signal } from '@belay/engine';
import { type RunKey, WakeQueue } from '@belay/runtime';
import { PoolStore } from '@belay/store';
import { Injectable } from '@nestjs/common';

const QUEUE_DELAY_PER_CALL_MS = 1000;

/** Hands a call to its pool. The call is stored in Postgres. The queued job only tells a worker to look, and may be lost. */
@Injectable()
export class PoolPost {
  constructor(
    private readonly store: PoolStore,
    private readonly queue: WakeQueue,
  ) {}

  /** Stores the call, and gives the signal that tells its run the result of doing so. It is safe to repeat. */
  async post(
    { runId, namespace, traceparent }: RunKey & { traceparent: string | undefined },
    command: Extract<Command, { type: 'post_call' }>,
  ): Promise<Signal> {
    const { send, via, version, stop = false, unlessSent, answer } = command;
    const { path, ticket } = send;
    // A run's later calls queue further back, so that it cannot crowd out other runs. The ticket ends in the number of
    // calls that the run has begun since it was last leased.
    const queueDelayMs = Number(ticket.split('.').at(-1)) * QUEUE_DELAY_PER_CALL_MS;
    const texts = {
      target: JSON.stringify(command.target),
      send: JSON.stringify({ ...send, traceparent }),
      answer: answer ? JSON.stringify(answer) : null,
    };
    if (await this.store.post({ runId, namespace, ticket, path, ...via, queueDelayMs, stop, unlessSent, ...texts })) {
      return {
        type: 'call_ended',
        path,
        ticket,
        outcome: { kind: 'not_sent', message: 'The call was stopped before a worker took it.' },
      };
    }
    // The id is hashed because a path may hold characters that a job's id may not.
    const id = `call-${hash('sha256', `${runId}/${path}`, 'base64url')}`;
    if (version === 1) void this.queue.addCall(via.pool, id, via.server).catch(() => undefined);
    return { type: 'call_posted', path, ticket, version };
  }
}
