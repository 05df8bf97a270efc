import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ContentDirectory,
  type ContentReply,
  type ContentRequest,
  issuedTokens,
  type ListChange,
  type LiveEvent,
  type Logger,
  type ServerTools,
  type TokenFingerprint,
  type ToolDirectory,
  within,
} from '@belay/runtime';
import { ClientRedis, type MessageHandler, ServerRedis } from '@nestjs/microservices';
import type { Redis } from 'ioredis';
import { catchError, concat, filter, firstValueFrom, NEVER, of, timeout } from 'rxjs';
import { HeldHints } from './held-hints.ts';
import { LocalBus, NO_WORKER } from './local-bus.ts';
import { SERVER_TIMEOUT_MS } from './messaging.ts';
import type { RedisAddress } from './redis-url.ts';

/** A worker says at once that it has heard, because starting the server to list its tools may take a while. */
const HEARD = 'heard';
const HEARD_WITHIN_MS = 1500;
const LISTED_WITHIN_MS = 15_000;
const ANSWERED_WITHIN_MS = 45_000;
const DELIVERED_WITHIN_MS = 3000;
/** A connection that only listens would never notice that it has gone silent. */
const PING_MS = 2000;
const RETRY_MS = 500;

interface Broadcast {
  readonly from: string;
  readonly events: readonly LiveEvent[];
  readonly change?: ListChange;
  readonly token?: TokenFingerprint;
}

type TransportOptions = ConstructorParameters<typeof ClientRedis>[0];

/** The bus across processes, over Nest's Redis transport. Listeners in this process do not wait for Redis. */
export class RedisBus extends LocalBus {
  readonly #id = randomUUID();
  readonly #options: TransportOptions;
  readonly #prefix: string;
  readonly #client: ClientRedis;
  readonly #servers = new Set<ServerRedis>();
  readonly #connections: Redis[] = [];
  readonly #pings = setInterval(() => this.#ping(), PING_MS).unref();
  readonly #hints = new HeldHints((events) => this.#broadcast({ from: this.#id, events }));
  /** A server may show one worker the OAuth token that another has sent it, so every process must be able to mask it. */
  readonly #stopSharing = issuedTokens.onAdded((token) => this.#broadcast({ from: this.#id, events: [], token }));
  #hearingMail: Promise<void> | undefined;
  #isClosed = false;

  constructor(connection: RedisAddress, prefix: string, logger: Logger) {
    super(logger);
    this.#options = { ...connection, retryAttempts: Number.POSITIVE_INFINITY, retryDelay: RETRY_MS };
    this.#prefix = prefix;
    // A message whose acknowledgement was lost may have been delivered, and mail must not arrive twice.
    this.#client = new ClientRedis({ ...this.#options, autoResendUnfulfilledCommands: false });
  }

  async connect(): Promise<void> {
    await this.#client.connect();
    this.#connections.push(...this.#client.unwrap<[Redis, Redis]>());
    await this.#listen('events', true, async ({ from, events, change, token }: Broadcast) => {
      if (from === this.#id) return;
      if (token) issuedTokens.learn(token);
      super.publish(events);
      if (change) super.announce(change);
    });
  }

  override publish(events: readonly LiveEvent[]): void {
    super.publish(events);
    this.#hints.add(events);
  }

  override announce(change: ListChange): void {
    super.announce(change);
    if (!this.#isClosed) this.#broadcast({ from: this.#id, events: [], change });
  }

  /** Only a process that has had a mailbox hears the mail, and only the holder answers. */
  override async openMailbox(address: string, receive: (message: string) => void): Promise<() => void> {
    this.#hearingMail ??= this.#listen('mail', false, async ([to, message]: [string, string]) =>
      (await super.deliver(to, message)) ? true : NEVER,
    );
    await this.#hearingMail;
    return super.openMailbox(address, receive);
  }

  override async deliver(address: string, message: string): Promise<boolean> {
    if (await super.deliver(address, message)) return true;
    return firstValueFrom(
      this.#client.send<boolean>(`${this.#prefix}:mail`, [address, message]).pipe(
        timeout({ first: DELIVERED_WITHIN_MS }),
        catchError(() => of(false)),
      ),
      { defaultValue: false },
    );
  }

  override async answerFrom(
    directory: ToolDirectory & ContentDirectory,
    serves?: (server: string) => boolean,
  ): Promise<void> {
    await super.answerFrom(directory, serves);
    const forContent = this.#listen('content', false, async (request: ContentRequest) =>
      this.serves(request.server) ? concat(of(HEARD), directory.requestContent(request)) : NEVER,
    );
    await this.#listen(
      'tools',
      false,
      async ([server, namespace, wanted, user]: [string, string, (string[] | null)?, (string | null)?]) =>
        this.serves(server)
          ? concat(of(HEARD), directory.listTools(server, namespace, wanted ?? undefined, user ?? undefined))
          : NEVER,
    );
    await forContent;
  }

  override listTools(
    server: string,
    namespace: string,
    wanted?: readonly string[],
    user?: string,
  ): Promise<ServerTools> {
    if (this.serves(server)) return super.listTools(server, namespace, wanted, user);
    return this.#askWorkers('tools', [server, namespace, wanted, user], LISTED_WITHIN_MS, 'list its tools');
  }

  override requestContent(request: ContentRequest): Promise<ContentReply> {
    if (this.serves(request.server)) return super.requestContent(request);
    return this.#askWorkers('content', request, ANSWERED_WITHIN_MS, `answer ${request.method}`);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#pings);
    this.#stopSharing();
    this.#hints.flush();
    const closing = [this.#client, ...this.#servers].map((part) => within(SERVER_TIMEOUT_MS, part.close(), 'Redis'));
    await Promise.allSettled(closing);
    for (const connection of this.#connections) connection.disconnect();
  }

  #broadcast(broadcast: Broadcast): void {
    this.#client.emit(`${this.#prefix}:events`, broadcast).subscribe({ error: () => undefined });
  }

  /** Gives the first answer of any worker that serves the server. */
  #askWorkers<Answer extends object>(topic: string, question: unknown, withinMs: number, what: string) {
    const slow = { status: 'down', message: `It did not ${what} within ${withinMs / 1000} seconds.` } as const;
    return firstValueFrom(
      this.#client.send<Answer | typeof HEARD>(`${this.#prefix}:${topic}`, question).pipe(
        timeout({ first: HEARD_WITHIN_MS }),
        filter((reply): reply is Answer => reply !== HEARD),
        timeout({ first: withinMs, with: () => of(slow) }),
        catchError(() => of(NO_WORKER)),
      ),
      { defaultValue: NO_WORKER },
    );
  }

  #ping(): void {
    for (const connection of this.#connections)
      if (connection.status === 'ready') connection.ping().catch(() => undefined);
  }

  /** Waits only briefly. If Redis is away for longer, the listening begins once it is back. */
  async #listen(topic: string, isEvent: boolean, handler: MessageHandler): Promise<void> {
    const listening = async () => {
      while (!this.#isClosed && !(await this.#tryToListen(topic, isEvent, handler))) await sleep(RETRY_MS);
    };
    await within(SERVER_TIMEOUT_MS, listening()).catch(() => undefined);
  }

  async #tryToListen(topic: string, isEvent: boolean, handler: MessageHandler): Promise<boolean> {
    const server = new ServerRedis(this.#options);
    this.#servers.add(server);
    server.addHandler(`${this.#prefix}:${topic}`, handler, isEvent);
    const error = await new Promise((resolve) => void server.listen(resolve));
    if (this.#isClosed) return false;
    const connections = server.unwrap<[Redis, Redis]>();
    if (error) {
      this.#servers.delete(server);
      for (const connection of connections) connection.disconnect();
    } else this.#connections.push(...connections);
    return !error;
  }
}
