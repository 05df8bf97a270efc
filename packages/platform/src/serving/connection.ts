import type { Socket } from 'node:net';
import { type FairLimit, type Share, SMALL_BYTES } from '@belay/runtime';

/** How long a client may take nothing of a reply, or send next to nothing of a body, before it is cut off. */
const STALL_MS = 60_000;
/** The same while other requests wait for memory. */
const URGENT_STALL_MS = 3000;
/**
 * The kernel buffers megabytes, so a slow reader seems to stop for seconds at a time. One that has gone on after a pause
 * of `PAUSE_MS` is known to be reading, and gets this long even while others wait.
 */
const SLOW_READER_STALL_MS = 20_000;
const PAUSE_MS = 1000;
/** Less than this does not count as progress, or a sender with no key could hold memory by sending a byte at a time. */
const LEAST_RECEIVED_BYTES = 16 * 1024;

/** What a connection needs to know of a request's share. */
interface Holder {
  readonly held: number;
  readonly isReceiving: boolean;
  readonly isEnded: boolean;
  close(): void;
}

/** One client's socket. It counts what the client has yet to take, and destroys the socket if the client stalls. */
export class Connection {
  readonly shares = new Set<Holder>();
  readonly #socket: Socket;
  readonly #replies: FairLimit;
  #unsent: Share | undefined;
  readonly #sending = { bytes: 0, stalledMs: 0, isSlow: false };
  readonly #receiving = { bytes: 0, stalledMs: 0 };

  constructor(socket: Socket, replies: FairLimit) {
    this.#socket = socket;
    this.#replies = replies;
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  /** Time is counted in checks, so that a client is not blamed for a time in which this process was busy. */
  check(elapsedMs: number, areBodiesShort: boolean, areRepliesShort: boolean): void {
    if (this.#socket.writableLength === 0) for (const share of this.shares) if (share.isEnded) share.close();
    this.countUnsent();
    if (this.#stallsSending(elapsedMs, areRepliesShort) || this.#stallsReceiving(elapsedMs, areBodiesShort))
      this.#socket.destroy();
  }

  /** Charges the budget for what is written but not sent, as far as no request's share covers it. */
  countUnsent(): void {
    const bytes = this.isClosed ? 0 : this.#socket.writableLength - this.#held();
    if (bytes > SMALL_BYTES) {
      this.#unsent ??= this.#replies.force([], 0);
      this.#unsent.resize(bytes);
    } else {
      this.#unsent?.release();
      this.#unsent = undefined;
    }
  }

  close(): void {
    for (const share of this.shares) share.close();
    this.countUnsent();
  }

  #held(): number {
    let held = 0;
    for (const share of this.shares) held += share.held;
    return held;
  }

  #stallsSending(elapsedMs: number, isShort: boolean): boolean {
    const sending = this.#sending;
    const isBlocked = this.#socket.writableLength > 0;
    if (!isBlocked && sending.stalledMs === 0) return false;
    const bytes = bytesSent(this.#socket);
    if (!isBlocked || bytes !== sending.bytes) {
      sending.isSlow ||= sending.stalledMs >= PAUSE_MS;
      [sending.bytes, sending.stalledMs] = [bytes, 0];
      return false;
    }
    sending.stalledMs += elapsedMs;
    if (!isShort || (!this.#unsent && this.#held() === 0)) return sending.stalledMs >= STALL_MS;
    return sending.stalledMs >= (sending.isSlow ? SLOW_READER_STALL_MS : URGENT_STALL_MS);
  }

  #stallsReceiving(elapsedMs: number, isShort: boolean): boolean {
    const receiving = this.#receiving;
    if (![...this.shares].some((share) => share.isReceiving)) {
      receiving.stalledMs = 0;
      return false;
    }
    const bytes = this.#socket.bytesRead;
    if (bytes >= receiving.bytes + LEAST_RECEIVED_BYTES) [receiving.bytes, receiving.stalledMs] = [bytes, 0];
    else receiving.stalledMs += elapsedMs;
    return receiving.stalledMs >= (isShort ? URGENT_STALL_MS : STALL_MS);
  }
}

/**
 * The bytes that the kernel has accepted. Only the socket's handle shows progress within one large write. Node's own
 * socket timeout reads the same field, but counts whatever the client sends as activity too.
 */
function bytesSent(socket: Socket): number {
  const handle: { bytesWritten: number; writeQueueSize: number } | null = Reflect.get(socket, '_handle');
  return handle ? handle.bytesWritten - handle.writeQueueSize : 0;
}
