/** A message up to this size is always read at once. */
export const SMALL_MESSAGE_BYTES = 256 * 1024;
/** A message that has not grown by a small message's worth for this long no longer keeps later ones waiting. */
const STALLED_MS = 1000;
const LOOK_EVERY_MS = 100;

/** One stream's message that is being read. */
export interface Reading extends Disposable {
  /** Says how much of the message has come. If that gives a promise, read no more until it resolves. */
  update(bytes: number): Promise<void> | undefined;
}

interface LargeMessage {
  readonly peer: object;
  bytes: number;
  grew: { readonly to: number; readonly at: number };
  held?: PromiseWithResolvers<void> | undefined;
}

/**
 * Bounds the memory that results take between the network and the database. Calls are sent long before anyone knows how
 * large their results are, so when too many large ones come at once, they are read in turn, and their senders wait.
 */
export class Intake {
  readonly #limit: number;
  /** Oldest first. */
  readonly #messages = new Set<LargeMessage>();
  readonly #heldAt = new WeakMap<object, number>();
  #unrecordedBytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(limit = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  /** Counts results that have been read and are not yet in the database. A negative number takes them off again. */
  addUnrecorded(bytes: number): void {
    this.#unrecordedBytes += bytes;
    if (bytes < 0 && this.#timer) this.#letThrough();
  }

  /** `peer` is any object that stands for the sender in `isHoldingBack`. */
  read(peer: object): Reading {
    let message: LargeMessage | undefined;
    const finish = () => {
      if (!message) return;
      this.#messages.delete(message);
      message.held?.resolve();
      message = undefined;
      this.#letThrough();
    };
    return {
      update: (bytes) => {
        if (message && bytes < message.bytes) finish();
        if (bytes <= SMALL_MESSAGE_BYTES) return undefined;
        message ??= { peer, bytes, grew: { to: 0, at: 0 } };
        message.bytes = bytes;
        if (bytes - message.grew.to > SMALL_MESSAGE_BYTES) message.grew = { to: bytes, at: performance.now() };
        this.#messages.add(message);
        return this.#holdIfNeeded(message);
      },
      [Symbol.dispose]: finish,
    };
  }

  /** Whether the peer's answers may be late only because Belay is not reading them. Its calls must then not time out. */
  isHoldingBack(peer: object): boolean {
    const isHeldNow = [...this.#messages].some((message) => message.peer === peer && message.held);
    return isHeldNow || performance.now() - (this.#heldAt.get(peer) ?? Number.NEGATIVE_INFINITY) < STALLED_MS;
  }

  #holdIfNeeded(message: LargeMessage): Promise<void> | undefined {
    if (!message.held && [...this.#readable()].includes(message)) return undefined;
    message.held ??= Promise.withResolvers();
    this.#timer ??= setInterval(() => this.#letThrough(), LOOK_EVERY_MS).unref();
    return message.held.promise;
  }

  /** A message may be read while all that is ahead of it fits the limit. So the oldest is finished, however large it is. */
  *#readable(): Generator<LargeMessage> {
    const now = performance.now();
    let ahead = this.#unrecordedBytes;
    for (const message of this.#messages) {
      if (ahead > this.#limit) return;
      yield message;
      if (message.held || now - message.grew.at < STALLED_MS) ahead += message.bytes;
    }
  }

  #letThrough(): void {
    for (const message of this.#readable()) {
      if (!message.held) continue;
      const at = performance.now();
      message.held.resolve();
      message.held = undefined;
      message.grew = { to: message.bytes, at };
      this.#heldAt.set(message.peer, at);
    }
    if (this.#messages.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
