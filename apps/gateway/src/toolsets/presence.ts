import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mailboxes, outsideRequest, waitAtMost } from '@belay/runtime';
import { type EarlierCall, ToolCallStore } from '@belay/store';
import { Injectable } from '@nestjs/common';

const BEAT_MS = 500;
/** A gateway that gives no sign of life for this long is taken for dead. */
const SILENCE_MS = 3000;
const LOOK_AGAIN_MS = 100;

/**
 * Lets gateways tell whether another one lives. Its mailbox answers at once, but needs Redis. So it also counts up a number
 * in the rows of the calls that it serves, twice a second.
 */
@Injectable()
export class Presence {
  readonly id: string = randomUUID();
  /** The runs whose rows name this gateway. */
  readonly waiting = new Set<string>();
  #mailbox: Promise<() => void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isBeating = false;

  constructor(
    private readonly store: ToolCallStore,
    private readonly mailboxes: Mailboxes,
  ) {}

  /** Call this before a row names this gateway. */
  announce(): Promise<unknown> | undefined {
    if (this.#mailbox) return undefined;
    this.#timer ??= outsideRequest(() => setInterval(() => void this.#beat(), BEAT_MS).unref());
    this.#mailbox = outsideRequest(() => this.mailboxes.openMailbox(addressOf(this.id), () => undefined));
    const opened = this.#mailbox.catch(() => {
      this.#mailbox = undefined;
    });
    return waitAtMost(BEAT_MS, opened);
  }

  inquire(): Inquiry {
    return new Inquiry(this.id, this.mailboxes);
  }

  async leave(): Promise<void> {
    clearInterval(this.#timer);
    (await this.#mailbox?.catch(() => undefined))?.();
  }

  async #beat(): Promise<void> {
    if (this.#isBeating || this.waiting.size === 0) return;
    this.#isBeating = true;
    await this.store.beat([...this.waiting], this.id).catch(() => undefined);
    this.#isBeating = false;
  }
}

/** What one new call learns of the gateways that serve identical calls, by looking at their rows again and again. */
class Inquiry {
  readonly living: Set<string>;
  readonly #mailboxes: Mailboxes;
  #firstSeen: Map<string, { beats: number; at: number }> | undefined;
  #answer: Promise<unknown> | undefined;

  constructor(own: string, mailboxes: Mailboxes) {
    this.living = new Set([own]);
    this.#mailboxes = mailboxes;
  }

  /** True if the call is held, or its gateway is dead. False if that lives, or it is too soon to say. */
  isAbandoned({ runId, gateway, beats }: EarlierCall): boolean {
    if (gateway === null) return true;
    this.#firstSeen ??= new Map();
    const first = this.#firstSeen.get(runId + gateway);
    if (!first) {
      this.#firstSeen.set(runId + gateway, { beats, at: performance.now() });
      this.#answer = this.#mailboxes.deliver(addressOf(gateway), '').then(
        (isHeard) => isHeard && this.living.add(gateway),
        () => undefined,
      );
      return false;
    }
    if (beats !== first.beats) this.living.add(gateway);
    return !this.living.has(gateway) && performance.now() - first.at > SILENCE_MS;
  }

  /** Waits until another look may tell more. */
  async pause(): Promise<void> {
    const later = sleep(LOOK_AGAIN_MS);
    await Promise.race([later, this.#answer ?? later]);
    this.#answer = undefined;
  }
}

function addressOf(gateway: string): string {
  return `gateway-${gateway}`;
}
