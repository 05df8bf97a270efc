// What a client has asked to hear of: updates of resources, and log messages. The stream on which it listens keeps that.
// Before 2026-07-28 it asks in requests of their own, which any gateway may get, so they are posted to the stream.
import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Mailboxes,
  outsideRequest,
  type Principal,
  type ServerNotice,
  SUBSCRIPTION_LEASE_MS,
  within,
} from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Server } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { Connection } from '../mcp/transport/connection.ts';
import type { NoticeStream } from '../mcp/transport/list-changes.ts';
import { type ContentScope, ServerContent } from './server-content.ts';

const MOST_URIS = 1000;
const RENEW_MS = SUBSCRIPTION_LEASE_MS / 3;
/** A server that hangs holds up the opening of a stream no longer than this. */
const FIRST_WAIT_MS = 10_000;
/** Wishes that no stream has taken are offered again this often, for this long, to at most so many sessions. */
const OFFER = { everyMs: 250, forMs: 60_000, sessions: 1000 };
const LEVELS: readonly unknown[] = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

/** A subscription has the server that took it. Without one, it is an unsubscription. */
type Wish = { readonly uri: string; readonly server?: string | undefined } | { readonly level: string };

const readWishes: (text: string) => Wish[] = JSON.parse;

@Injectable()
export class Subscriptions {
  /** By address, the wishes of sessions whose stream is not open yet, or has broken. */
  readonly #waiting = new Map<string, Map<string | undefined, Wish>>();
  /** By address, takes the wishes away from an open stream. A client may be back before its old stream is seen to close. */
  readonly #handOvers = new Map<string, () => Wish[]>();
  /** An HTTP+SSE stream and its requests have no session id in common, but they have one signal. */
  readonly #streamIds = new WeakMap<AbortSignal, string>();

  constructor(
    private readonly content: ServerContent,
    private readonly mailboxes: Mailboxes,
  ) {}

  serve(server: Server, { principal, signal, sessionId }: Connection, scope: ContentScope): void {
    const post = async (wish: Wish) => {
      const address = this.#addressOf(principal, scope, sessionId, signal);
      if (this.#waiting.has(address) || !(await this.mailboxes.deliver(address, JSON.stringify([wish]))))
        this.#keep(address, [wish]);
      return {};
    };
    server.setRequestHandler('resources/subscribe', async ({ params: { uri } }) =>
      post({ uri, server: await (await this.content.handlers(principal, scope)).subscribe(uri) }),
    );
    server.setRequestHandler('resources/unsubscribe', ({ params: { uri } }) => post({ uri }));
    server.setRequestHandler('logging/setLevel', ({ params: { level } }) => post({ level }));
  }

  /** Sends the stream what its client asks for, until the signal fires. */
  async follow(principal: Principal, scope: ContentScope, signal: AbortSignal, stream: NoticeStream): Promise<void> {
    if (stream.uris && stream.uris.length > MOST_URIS)
      throw new BelayError('invalid_request', `A stream may be subscribed to at most ${MOST_URIS} resources.`);
    /** Each URI's server, once one has taken the subscription. */
    const uris = new Map<string, string | undefined>(stream.uris?.map((uri) => [uri, undefined]));
    let level: string | undefined;
    const renew = async () => {
      if (uris.size === 0) return;
      const handlers = await this.content.handlers(principal, scope);
      const renewals = [...uris].map(async ([uri, known]) => {
        const server = await handlers.subscribe(uri, known).catch(() => known);
        if (uris.has(uri)) uris.set(uri, server);
      });
      await Promise.all(renewals);
    };
    const isWanted = (server: string, { method, params }: ServerNotice) => {
      if (method === 'notifications/message')
        return !stream.uris && LEVELS.indexOf(params.level) >= LEVELS.indexOf(level ?? 'debug');
      // An update may name a part of the resource that was subscribed to.
      const covers = (uri: string) => params.uri === uri || params.uri.startsWith(uri.replace(/\/?$/, '/'));
      return [...uris].some(([uri, own = server]) => own === server && covers(uri));
    };
    const take = (given: Iterable<Wish>) => {
      for (const wish of given) {
        if ('level' in wish) level = wish.level;
        else if (wish.server === undefined) uris.delete(wish.uri);
        else uris.set(wish.uri, wish.server);
      }
      for (const oldest of uris.keys()) if (uris.size > MOST_URIS) uris.delete(oldest);
    };

    const address = this.#addressOf(principal, scope, stream.sessionId, signal);
    let isReplaced = false;
    const closeMailbox = stream.uris
      ? undefined
      : await this.mailboxes.openMailbox(address, (text) => take(readWishes(text)));
    const previous = this.#handOvers.get(address);
    const handOver = () => {
      isReplaced = true;
      return wishes();
    };
    const wishes = (): Wish[] => [
      ...[...uris].map(([uri, server]) => ({ uri, server })),
      ...(level ? [{ level }] : []),
    ];
    take(previous?.() ?? []);
    const waiting = this.#waiting.get(address);
    take(waiting?.values() ?? []);
    waiting?.clear();
    this.#handOvers.set(address, handOver);
    const stopHearing = this.content.onListChanged(
      scope.namespace,
      ({ server, notice }) => {
        if (notice && !isReplaced && scope.servers.includes(server) && isWanted(server, notice)) stream.send(notice);
      },
      principal,
    );
    const renewing = outsideRequest(() => setInterval(() => void renew(), RENEW_MS).unref());
    const stop = () => {
      stopHearing();
      clearInterval(renewing);
      if (isReplaced) return;
      this.#handOvers.delete(address);
      closeMailbox?.();
      if (stream.sessionId !== undefined) this.#keep(address, wishes());
    };
    if (signal.aborted) return stop();
    signal.addEventListener('abort', stop, { once: true });
    await within(FIRST_WAIT_MS, renew()).catch(() => undefined);
  }

  #keep(address: string, wishes: readonly Wish[]): void {
    const known = this.#waiting.get(address);
    if (wishes.length === 0 || (!known && this.#waiting.size >= OFFER.sessions)) return;
    const kept = known ?? new Map<string | undefined, Wish>();
    for (const wish of wishes) kept.set('uri' in wish ? wish.uri : undefined, wish);
    for (const oldest of kept.keys()) if (kept.size > MOST_URIS + 1) kept.delete(oldest);
    this.#waiting.set(address, kept);
    if (!known) void outsideRequest(() => this.#offer(address, kept));
  }

  async #offer(address: string, kept: Map<string | undefined, Wish>): Promise<void> {
    for (const end = performance.now() + OFFER.forMs; kept.size > 0 && performance.now() < end; ) {
      await sleep(OFFER.everyMs, undefined, { ref: false });
      const offered = new Map(kept);
      if (!(await this.mailboxes.deliver(address, JSON.stringify([...offered.values()])))) continue;
      for (const [key, wish] of offered) if (kept.get(key) === wish) kept.delete(key);
    }
    this.#waiting.delete(address);
  }

  #addressOf({ id }: Principal, scope: ContentScope, sessionId: string | undefined, signal: AbortSignal): string {
    const session = sessionId ?? this.#streamIds.get(signal) ?? randomUUID();
    this.#streamIds.set(signal, session);
    return hash('sha256', JSON.stringify(['subscriptions', scope.namespace, scope.servers, id, session]));
  }
}
