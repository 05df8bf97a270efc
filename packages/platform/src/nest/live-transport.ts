import type { LiveBus } from '@belay/runtime';
import { BaseRpcContext, type CustomTransportStrategy, Server } from '@nestjs/microservices';

/**
 * Brings the bus's live events to the apps' `@EventPattern` handlers, where the pattern is the event's type. The bus
 * has the events of this process and, through Redis, those of the others.
 */
export class LiveTransport extends Server implements CustomTransportStrategy {
  readonly #bus: LiveBus;
  #unsubscribe: (() => void) | undefined;

  constructor(bus: LiveBus) {
    super();
    this.#bus = bus;
  }

  listen(ready: () => void): void {
    const context = new BaseRpcContext([]);
    this.#unsubscribe = this.#bus.subscribe((event) => {
      const handler = this.messageHandlers.get(event.type);
      if (handler) void this.handleEvent(event.type, { pattern: event.type, data: event }, context, handler);
    });
    ready();
  }

  close(): void {
    this.#unsubscribe?.();
  }

  /** Nest requires `on` and `unwrap` of every transport, to expose its connection. This transport has none. */
  on(): never {
    throw new Error('The live transport has no connection, and so no connection events.');
  }

  unwrap(): never {
    throw new Error('The live transport has no connection to unwrap.');
  }
}
