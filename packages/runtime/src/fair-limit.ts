import { InFlight } from './in-flight.ts';

/** For each nine units that an owner holds, it must leave one free. So no owner gets more than 90% of what the others leave. */
const HELD_PER_FREE = 9;

/** Who takes a share, from the widest to the narrowest, such as a namespace and then a run. */
export type Owners = readonly string[];

export interface Share {
  /** Changes the amount at once, even if that passes the limit. */
  resize(amount: number): void;
  /** Gives the share back. Calling it again does nothing. */
  release(): void;
}

export interface TakeOptions {
  /** A function is asked again whenever the share might be granted. The default is 1. */
  readonly amount?: number | (() => number);
  readonly signal?: AbortSignal | undefined;
}

interface Waiter {
  readonly amount: () => number;
  readonly grant: (share: Share) => void;
}

interface Owner {
  readonly name: string;
  readonly parent: Owner | undefined;
  readonly children: InFlight<string, Owner>;
  /** Its own waiters, and its children that have any, in the order in which they are served. */
  readonly queue: Set<Waiter | Owner>;
  held: number;
  shares: number;
}

/**
 * Shares out a limited supply, such as slots or bytes, so that no owner takes the last of it. An owner that holds
 * nothing is served as long as anything is free, even if it asks for more than that. Waiting owners take turns.
 */
export class FairLimit {
  readonly #limit: number;
  readonly #all = newOwner('', undefined);
  #waiting = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** A limit of which one owner may have `most`, with some more that is left for the others. */
  static allowingOne(most: number): FairLimit {
    return new FairLimit(most + Math.ceil(most / HELD_PER_FREE));
  }

  get held(): number {
    return this.#all.held;
  }

  get waiting(): number {
    return this.#waiting;
  }

  get isPassed(): boolean {
    return this.#all.held > this.#limit;
  }

  /** The widest owners that have to wait. */
  get waitingOwners(): string[] {
    return [...this.#all.queue].flatMap((next) => ('name' in next ? [next.name] : []));
  }

  /** Whether `tryTake` would give a share. */
  hasRoom(owners: Owners, amount = 1): boolean {
    const owner = this.#find(owners);
    const hasRoom = owner.queue.size === 0 && this.#mayTake(owner, amount);
    this.#forgetIfUnused(owner);
    return hasRoom;
  }

  /** Gives a share only if that needs no waiting. */
  tryTake(owners: Owners, amount = 1): Share | undefined {
    const owner = this.#find(owners);
    if (owner.queue.size === 0 && this.#mayTake(owner, amount)) return this.#grant(owner, amount);
    this.#forgetIfUnused(owner);
    return undefined;
  }

  /** Gives a share whatever the limit, for what is in use already. */
  force(owners: Owners, amount: number): Share {
    return this.#grant(this.#find(owners), amount);
  }

  /** Waits for a share. Gives undefined if the signal fires first. */
  take(owners: Owners, { amount: asked = 1, signal }: TakeOptions = {}): Promise<Share | undefined> {
    const amount = typeof asked === 'number' ? () => asked : asked;
    if (signal?.aborted) return Promise.resolve(undefined);
    const atOnce = this.tryTake(owners, amount());
    if (atOnce) return Promise.resolve(atOnce);
    const owner = this.#find(owners);
    return new Promise((resolve) => {
      const leave = () => {
        this.#dequeue(owner, waiter);
        this.#forgetIfUnused(owner);
        resolve(undefined);
        this.#serve();
      };
      const waiter: Waiter = {
        amount,
        grant(share) {
          signal?.removeEventListener('abort', leave);
          resolve(share);
        },
      };
      signal?.addEventListener('abort', leave, { once: true });
      this.#waiting++;
      owner.queue.add(waiter);
      for (let child = owner; child.parent; child = child.parent) child.parent.queue.add(child);
    });
  }

  #mayTake(owner: Owner, amount: number): boolean {
    const free = this.#limit - this.#all.held;
    for (let next = owner; next.parent; next = next.parent)
      if (next.held > 0 && (free - amount) * HELD_PER_FREE < next.held + amount) return false;
    return free > 0;
  }

  #grant(owner: Owner, amount: number): Share {
    let held = 0;
    let isReleased = false;
    const resize = (wanted: number) => {
      if (isReleased) return;
      const change = wanted - held;
      held = wanted;
      for (let next: Owner | undefined = owner; next; next = next.parent) next.held += change;
      if (change < 0) this.#serve();
    };
    owner.shares++;
    resize(amount);
    return {
      resize,
      release: () => {
        if (isReleased) return;
        resize(0);
        isReleased = true;
        owner.shares--;
        this.#forgetIfUnused(owner);
      },
    };
  }

  #serve(): void {
    while (this.#all.held < this.#limit && this.#serveOne(this.#all));
  }

  #serveOne(owner: Owner): boolean {
    for (const next of owner.queue) {
      if ('name' in next) {
        if (!this.#mayTake(next, 1) || !this.#serveOne(next)) continue;
        // It has had its turn, so it goes to the back.
        if (owner.queue.delete(next)) owner.queue.add(next);
        return true;
      }
      const amount = next.amount();
      if (!this.#mayTake(owner, amount)) return false;
      this.#dequeue(owner, next);
      next.grant(this.#grant(owner, amount));
      return true;
    }
    return false;
  }

  #dequeue(owner: Owner, waiter: Waiter): void {
    this.#waiting--;
    owner.queue.delete(waiter);
    for (let child = owner; child.parent && child.queue.size === 0; child = child.parent)
      child.parent.queue.delete(child);
  }

  #find(owners: Owners): Owner {
    let owner = this.#all;
    for (const name of owners) {
      const known = owner.children.get(name);
      const child = known ?? newOwner(name, owner);
      if (!known) owner.children.set(name, child);
      owner = child;
    }
    return owner;
  }

  #forgetIfUnused(owner: Owner): void {
    for (let next = owner; next.parent && next.shares + next.queue.size + next.children.size === 0; next = next.parent)
      next.parent.children.delete(next.name);
  }
}

function newOwner(name: string, parent: Owner | undefined): Owner {
  return { name, parent, children: new InFlight(), queue: new Set(), held: 0, shares: 0 };
}
