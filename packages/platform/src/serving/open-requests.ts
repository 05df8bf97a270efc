import type { ServerResponse } from 'node:http';
import { Authenticator } from '@belay/auth';
import type { Principal } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { WebSocket } from 'ws';

const RECHECK_MS = 2000;

interface KeyUse {
  /**
   * Each request keeps its own principal, since one OIDC subject may use several tokens that expire at different times.
   */
  readonly requests: Map<AbortController, Principal>;
  streams: number;
}

type Connection = ServerResponse | WebSocket;

export const STOPPING = new BelayError('server_stopping', 'This server is stopping. Runs go on: connect again.');
const REVOKED = new BelayError('unauthorized', 'The API key has been revoked.');
const EXPIRED = new BelayError('unauthorized', 'The access token has expired. Connect again with a new one.');

/**
 * Tracks requests that wait or stream. A request's signal fires when its client disconnects (the reason is null), or
 * when its key is revoked, its token expires or the server stops (the reason is the error to send). None of these stops
 * a run.
 */
@Injectable()
export class OpenRequests implements OnModuleDestroy {
  readonly #byKey = new Map<string, KeyUse>();
  readonly #timer = setInterval(() => this.#recheck(), RECHECK_MS).unref();
  #stopping = false;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
  ) {}

  async wait<Reply>(
    principal: Principal,
    connection: ServerResponse,
    ask: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    const signal = this.#track(principal, connection, 0);
    return ask(signal).finally(() =>
      signal.reason === REVOKED || signal.reason === EXPIRED ? signal.throwIfAborted() : undefined,
    );
  }

  stream(principal: Principal, connection: Connection): AbortSignal {
    const { streamsPerKey } = this.settings.limits;
    if ((this.#byKey.get(principal.id)?.streams ?? 0) < streamsPerKey) return this.#track(principal, connection, 1);
    const message = `This key has ${streamsPerKey} streams open already (limits.streams_per_key). Close one first.`;
    throw new BelayError('too_many_streams', message);
  }

  onModuleDestroy(): void {
    this.#stopping = true;
    clearInterval(this.#timer);
    for (const { requests } of this.#byKey.values()) for (const request of requests.keys()) request.abort(STOPPING);
  }

  #track(principal: Principal, connection: Connection, streams: 0 | 1): AbortSignal {
    if (this.#stopping) return AbortSignal.abort(STOPPING);
    if ('readyState' in connection ? connection.readyState === connection.CLOSED : connection.destroyed)
      return AbortSignal.abort(null);
    const controller = new AbortController();
    const use = this.#byKey.get(principal.id) ?? { requests: new Map(), streams: 0 };
    this.#byKey.set(principal.id, use);
    use.requests.set(controller, principal);
    use.streams += streams;
    connection.once('close', () => {
      use.requests.delete(controller);
      use.streams -= streams;
      if (use.requests.size === 0) this.#byKey.delete(principal.id);
      controller.abort(null);
    });
    return controller.signal;
  }

  #recheck(): void {
    for (const use of this.#byKey.values()) {
      for (const [request, principal] of use.requests)
        if (this.authenticator.hasExpired(principal)) request.abort(EXPIRED);
      void this.#endIfRevoked(use);
    }
  }

  /**
   * If the database is down, the key is assumed to be still valid. That is safe, since nothing new can be read for it
   * either.
   */
  async #endIfRevoked({ requests }: KeyUse): Promise<void> {
    const principal = [...requests.values()].find((holder) => !this.authenticator.hasExpired(holder));
    if (principal && (await this.authenticator.isRevoked(principal).catch(() => false)))
      for (const request of requests.keys()) request.abort(REVOKED);
  }
}
