import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Requests that wait or stream. Each ends when its client leaves or the gateway stops; neither stops a run. */
@Injectable()
export class OpenRequests implements OnModuleDestroy {
  readonly #open = new Set<AbortController>();
  #stopping = false;

  signalFor(reply: FastifyReply): AbortSignal {
    const controller = new AbortController();
    if (this.#stopping || reply.raw.destroyed) controller.abort(null);
    else this.#open.add(controller);
    reply.raw.once('close', () => {
      this.#open.delete(controller);
      controller.abort(null);
    });
    return controller.signal;
  }

  onModuleDestroy(): void {
    this.#stopping = true;
    for (const controller of this.#open) controller.abort(null);
  }
}
