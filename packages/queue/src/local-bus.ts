import {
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

export const NO_WORKER: ServerTools = { status: 'down', message: 'No worker answered. Start one with `belay worker`.' };

/** Live events, mailboxes and questions about tools, within one process. */
export class LocalBus implements LiveBus, ToolRelay, Mailboxes {
  readonly #mailboxes = new Map<string, (message: string) => void>();
  readonly #listeners = new Set<(event: LiveEvent) => void>();
  #directory: ToolDirectory | undefined;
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

  async answerFrom(directory: ToolDirectory, serves: (server: string) => boolean = () => true): Promise<void> {
    this.#directory = directory;
    this.serves = serves;
  }

  async listTools(server: string, namespace: string, wanted?: readonly string[]): Promise<ServerTools> {
    const directory = this.#directory;
    if (!directory || !this.serves(server)) return NO_WORKER;
    // This may open the connection that the worker's runs then use, long after the request has ended.
    return outsideRequest(() => directory.listTools(server, namespace, wanted));
  }
}
