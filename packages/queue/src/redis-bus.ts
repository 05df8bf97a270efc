import { randomUUID } from 'node:crypto';
import { type LiveEvent, type Logger, type ServerTools, type ToolDirectory, within } from '@belay/runtime';
import { ClientRedis, type MessageHandler, ServerRedis } from '@nestjs/microservices';
import type { RedisOptions } from 'ioredis';
import { catchError, concat, filter, firstValueFrom, NEVER, of, timeout } from 'rxjs';
import { HeldHints } from './held-hints.ts';
import { LocalBus, NO_WORKER } from './local-bus.ts';
import { SERVER_TIMEOUT_MS } from './messaging.ts';

/** A worker says at once that it has heard, because starting the server to list its tools may take a while. */
const HEARD = 'heard';
const HEARD_WITHIN_MS = 1500;
const LISTED_WITHIN_MS = 15_000;
const DELIVERED_WITHIN_MS = 3000;

interface Broadcast {
  readonly from: string;
  readonly events: readonly LiveEvent[];
}

export type RedisAddress = Pick<RedisOptions, 'host' | 'port' | 'username' | 'password' | 'db' | 'family'> & {
  tls?: object;
};

type TransportOptions = ConstructorParameters<typeof ClientRedis>[0];

/** The bus across processes, over Nest's Redis transport. Listeners in this process do not wait for Redis. */
export class RedisBus extends LocalBus {
  readonly #id = randomUUID();
  readonly #options: TransportOptions;
  readonly #prefix: string;
  readonly #client: ClientRedis;
  readonly #servers: ServerRedis[] = [];
  readonly #hints = new HeldHints((events) => {
    const broadcast: Broadcast = { from: this.#id, events };
    this.#client.emit(`${this.#prefix}:events`, broadcast).subscribe({ error: () => undefined });
  });
  #hearingMail: Promise<void> | undefined;

  constructor(connection: RedisAddress, prefix: string, logger: Logger) {
    super(logger);
    this.#options = { ...connection, retryAttempts: Number.POSITIVE_INFINITY, retryDelay: 500 };
    this.#prefix = prefix;
    this.#client = new ClientRedis(this.#options);
  }

  async connect(): Promise<void> {
    await this.#client.connect();
    await this.#listen('events', true, async ({ from, events }: Broadcast) => {
      if (from !== this.#id) super.publish(events);
    });
  }

  override publish(events: readonly LiveEvent[]): void {
    super.publish(events);
    this.#hints.add(events);
  }

  /** Only a process that has had a mailbox hears the mail, and only the holder answers. */
  override async openMailbox(address: string, receive: (message: string) => void): Promise<() => void> {
    this.#hearingMail ??= this.#listen('mail', false, async ([to, message]: [string, string]) =>
      (await super.deliver(to, message)) ? true : NEVER,
    ).catch((error: unknown) => {
      this.#hearingMail = undefined;
      throw error;
    });
    // While Redis is away, mail from this process still arrives.
    await within(SERVER_TIMEOUT_MS, this.#hearingMail, 'Redis').catch(() => undefined);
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

  override async answerFrom(directory: ToolDirectory, serves?: (server: string) => boolean): Promise<void> {
    await super.answerFrom(directory, serves);
    await this.#listen('tools', false, async ([server, namespace]: [string, string]) =>
      this.serves(server) ? concat(of(HEARD), directory.listTools(server, namespace)) : NEVER,
    );
  }

  override listTools(server: string, namespace: string): Promise<ServerTools> {
    if (this.serves(server)) return super.listTools(server, namespace);
    const slow: ServerTools = {
      status: 'down',
      message: `It did not list its tools within ${LISTED_WITHIN_MS / 1000} seconds.`,
    };
    return firstValueFrom(
      this.#client.send<ServerTools | typeof HEARD>(`${this.#prefix}:tools`, [server, namespace]).pipe(
        timeout({ first: HEARD_WITHIN_MS }),
        filter((reply) => reply !== HEARD),
        timeout({ first: LISTED_WITHIN_MS, with: () => of(slow) }),
        catchError(() => of(NO_WORKER)),
      ),
      { defaultValue: NO_WORKER },
    );
  }

  async close(): Promise<void> {
    this.#hints.flush();
    const closing = [this.#client, ...this.#servers].map((part) => within(SERVER_TIMEOUT_MS, part.close(), 'Redis'));
    await Promise.allSettled(closing);
  }

  async #listen(topic: string, isEvent: boolean, handler: MessageHandler): Promise<void> {
    const server = new ServerRedis(this.#options);
    this.#servers.push(server);
    server.addHandler(`${this.#prefix}:${topic}`, handler, isEvent);
    await new Promise<void>(
      (resolve, reject) => void server.listen((error?: unknown) => (error ? reject(error) : resolve())),
    );
  }
}
