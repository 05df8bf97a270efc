import type { Socket } from 'node:net';
import { ClientGone, FairLimit, type Principal, type RequestMemory, type Share, SMALL_BYTES } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Injectable } from '@nestjs/common';
import { Connection } from './connection.ts';

/** A payload that is read exists as text, as values, as the reply's text and as the reply's bytes. */
const COPIES_OF_READ = 4;
/** A body exists as bytes, as values and as the text that is stored. */
const COPIES_OF_BODY = 3;
/** A request's small reads count once they add up to this. */
const FREE_BYTES = 4 * SMALL_BYTES;
/** Payloads below this size have a queue of their own, so that they do not wait behind far larger ones. */
const MEDIUM_BYTES = 1024 * 1024;
const CHECK_MS = 100;

/** One part of the budget. */
class Supply extends FairLimit {
  readonly #bytes: number;

  constructor(bytes: number) {
    super(bytes);
    this.#bytes = bytes;
  }

  get isShort(): boolean {
    return this.waiting > 0 || this.isPassed;
  }

  /** It waits for half the supply at most, since all of it may never be free at once. */
  async waitFor(owners: readonly string[], bytes: number, copies: number, signal: AbortSignal) {
    const queue = [...owners, bytes < MEDIUM_BYTES ? 'medium' : 'large'];
    const share = await this.take(queue, { amount: Math.min(bytes * copies, this.#bytes / 2), signal });
    share?.resize(bytes * copies);
    return share;
  }
}

interface Supplies {
  readonly bodies: Supply;
  readonly replies: Supply;
  /** The right to pass the limit on replies, which one request at a time may have. */
  readonly overdraft: FairLimit;
}

/**
 * Shares `limits.request_memory` out among requests, and cuts off the clients that stall.
 *
 * Bodies and replies have separate supplies. A request takes from the first before the second, so neither can deadlock
 * the other, and senders without a key cannot hold replies up.
 */
@Injectable()
export class MemoryBudget {
  readonly #supplies: Supplies;
  readonly #connections = new Map<Socket, Connection>();
  #timer: NodeJS.Timeout | undefined;

  constructor({ limits: { requestMemoryBytes: bytes } }: Settings) {
    this.#supplies = {
      bodies: new Supply(Math.ceil(bytes / 3)),
      replies: new Supply(Math.ceil((2 * bytes) / 3)),
      overdraft: new FairLimit(1),
    };
  }

  /** The share of a request on this socket, which is empty at first. It is closed with the socket, if not before. */
  open(socket: Socket, caller?: Principal): RequestShare {
    const share = new RequestShare(this.#supplies, this.#connections.get(socket) ?? this.#watch(socket));
    if (caller) share.chargeTo(caller);
    return share;
  }

  #watch(socket: Socket): Connection {
    const { bodies, replies } = this.#supplies;
    const connection = new Connection(socket, replies);
    if (socket.destroyed) return connection;
    this.#connections.set(socket, connection);
    this.#timer ??= setInterval(() => {
      for (const open of this.#connections.values()) open.check(CHECK_MS, bodies.isShort, replies.isShort);
    }, CHECK_MS).unref();
    socket.once('close', () => {
      this.#connections.delete(socket);
      connection.close();
      if (this.#connections.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    });
    return connection;
  }
}

export class RequestShare implements RequestMemory {
  readonly #supplies: Supplies;
  readonly #connection: Connection;
  #owners: readonly string[] = ['no key'];
  #closed: AbortController | undefined;
  #isEnded = false;
  #body: { share: Share; bytes: number } | undefined;
  #read: Share | undefined;
  #readBytes = 0;
  #freeBytes = FREE_BYTES;
  #overdraft: Share | undefined;
  #lastReservation: Promise<unknown> | undefined;
  /** How much of the supply for replies it holds. */
  held = 0;
  /** Whether it waits for the client to send more of a body. */
  isReceiving = false;
  /** Nothing large is read before this settles. */
  turn: Promise<unknown> | undefined;

  constructor(supplies: Supplies, connection: Connection) {
    this.#supplies = supplies;
    this.#connection = connection;
    connection.shares.add(this);
  }

  get isEnded(): boolean {
    return this.#isEnded;
  }

  chargeTo({ namespace, id }: Principal): void {
    this.#owners = [namespace, id];
  }

  /** Waits for room for a body of up to this size. False if the client has left. */
  async reserveBody(bytes: number): Promise<boolean> {
    this.isReceiving = false;
    const share = await this.#supplies.bodies.waitFor(this.#owners, bytes, COPIES_OF_BODY, this.#signal());
    this.#body = share && { share, bytes };
    if (this.#signal().aborted) this.releaseBody();
    this.isReceiving = this.#body !== undefined;
    return this.isReceiving;
  }

  /** The body has arrived, and has this size. */
  received(bytes: number): void {
    this.isReceiving = false;
    if (!this.#body) return;
    this.#body.bytes = bytes;
    this.#body.share.resize(bytes * COPIES_OF_BODY);
  }

  releaseBody(): void {
    this.#body?.share.release();
    this.#body = undefined;
  }

  async reserve(bytes: number): Promise<void> {
    if (bytes <= Math.min(SMALL_BYTES, this.#freeBytes)) {
      this.#freeBytes -= bytes;
      return;
    }
    const reservation = Promise.allSettled([this.#lastReservation, this.turn]).then(() => this.#grow(bytes));
    this.#lastReservation = reservation;
    await reservation;
  }

  shrink(): void {
    this.holdOnly((this.#readBytes * COPIES_OF_READ) / 2);
  }

  /** Only this many bytes are left of what was read. */
  holdOnly(bytes: number): void {
    this.#hold(Math.min(bytes, this.held));
    if (!this.#supplies.replies.isPassed) this.#endOverdraft();
  }

  release(): void {
    // A request that goes on after this has parsed its body, and waits for a run.
    this.#body?.share.resize(this.#body.bytes);
    this.#freeBytes = FREE_BYTES;
    if (!this.#read) return;
    const read = this.#read;
    [this.#read, this.#readBytes, this.held] = [undefined, 0, 0];
    this.#connection.countUnsent();
    read.release();
    this.#endOverdraft();
  }

  fork(): RequestShare {
    const fork = new RequestShare(this.#supplies, this.#connection);
    fork.#owners = this.#owners;
    fork.turn = this.turn;
    return fork;
  }

  end(): void {
    this.#isEnded = true;
    this.#closed?.abort();
    if (!this.#read && !this.#body) this.close();
  }

  close(): void {
    this.#isEnded = true;
    this.#closed?.abort();
    this.#connection.shares.delete(this);
    this.releaseBody();
    this.release();
  }

  async #grow(bytes: number): Promise<void> {
    const signal = this.#signal();
    const added = await this.#waitForRoom(bytes, signal);
    if (signal.aborted) {
      added?.release();
      this.#endOverdraft();
      throw new ClientGone();
    }
    this.#read ??= added ?? this.#supplies.replies.force(this.#owners, 0);
    this.#readBytes += bytes;
    this.#hold(this.held + bytes * COPIES_OF_READ);
    if (added !== this.#read) added?.release();
  }

  /**
   * Requests that hold a share and want more could wait for each other for ever. So such a request also waits for the
   * overdraft, with which it goes on whatever the limit. It then gets no new share.
   */
  async #waitForRoom(bytes: number, closed: AbortSignal): Promise<Share | undefined> {
    const { replies, overdraft } = this.#supplies;
    if (this.#overdraft) return undefined;
    if (!this.#read) return replies.waitFor(this.#owners, bytes, COPIES_OF_READ, closed);
    const decided = new AbortController();
    const signal = AbortSignal.any([closed, decided.signal]);
    const offers = [replies.waitFor(this.#owners, bytes, COPIES_OF_READ, signal), overdraft.take([], { signal })];
    await Promise.race(offers);
    decided.abort();
    const [share, right] = await Promise.all(offers);
    if (share) right?.release();
    else this.#overdraft = right;
    return share;
  }

  #hold(bytes: number): void {
    this.held = bytes;
    this.#read?.resize(bytes);
  }

  #endOverdraft(): void {
    this.#overdraft?.release();
    this.#overdraft = undefined;
  }

  /** It is made only when needed, since most requests never wait. */
  #signal(): AbortSignal {
    this.#closed ??= new AbortController();
    if (this.#isEnded || this.#connection.isClosed) this.#closed.abort();
    return this.#closed.signal;
  }
}
