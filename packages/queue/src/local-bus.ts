import {
  type ContentDirectory,
  type ContentReply,
  type ContentRequest,
  type ListChange,
  type LiveBus,
  type LiveEvent,
  type Logger,
  type Mailboxes,
  outsideRequest,
  type ServerTools,
  type ToolDirectory,
  type ToolRelay,
} from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';

export const NO_WORKER = { status: 'down', message: 'No worker answered. Start one with `belay worker`.' } as const;

/** Live events, mailboxes and questions about tools, within one process. */
export class LocalBus implements LiveBus, ToolRelay, Mailboxes {
  readonly #mailboxes = new Map<string, (message: string) => void>();
  readonly #listeners = new Set<(event: LiveEvent) => void>();
  readonly #changeListeners: ((change: ListChange) => void)[] = [];
  #directory: (ToolDirectory & ContentDirectory) | undefined;
  protected serves: (server: string) => boolean = () => false;
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  publish(events: readonly LiveEvent[]): void {
    for (const event of events) {
      for (const listener of this.#listeners) {
        try {
          listener(event);
        } catch (error) {
          this.#logger.error({ run_id: event.runId, reason: messageOf(error) }, 'A listener failed on a live event');
        }
      }
    }
  }

  subscribe(listener: (event: LiveEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async openMailbox(address: string, receive: (message: string) => void): Promise<() => void> {
    this.#mailboxes.set(address, receive);
    return () => void this.#mailboxes.delete(address);
  }

  async deliver(address: string, message: string): Promise<boolean> {
    const receive = this.#mailboxes.get(address);
    receive?.(message);
    return receive !== undefined;
  }

  announce(change: ListChange): void {
    for (const listener of this.#changeListeners) {
      try {
        listener(change);
      } catch (error) {
        this.#logger.error({ server: change.server, reason: messageOf(error) }, 'A listener failed on a changed list');
      }
    }
  }

  onAnnounced(listener: (change: ListChange) => void): void {
    this.#changeListeners.push(listener);
  }

  async requestContent(request: ContentRequest): Promise<ContentReply> {
    const directory = this.#directory;
    if (!directory || !this.serves(request.server)) return NO_WORKER;
    return outsideRequest(() => directory.requestContent(request));
  }

  async answerFrom(
    directory: ToolDirectory & ContentDirectory,
    serves: (server: string) => boolean = () => true,
  ): Promise<void> {
    this.#directory = directory;
    this.serves = serves;
  }

  async listTools(server: string, namespace: string, wanted?: readonly string[], user?: string): Promise<ServerTools> {
    const directory = this.#directory;
    if (!directory || !this.serves(server)) return NO_WORKER;
    // This may open the connection that the worker's runs then use, long after the request has ended.
    return outsideRequest(() => directory.listTools(server, namespace, wanted, user));
  }
}
