import type { Command } from '@belay/engine';

export interface ItemExpiry {
  readonly type: 'expire_item';
  readonly path: string;
  readonly at: number;
  readonly item: number;
}

type Effect =
  | Extract<
      Command,
      { type: 'send_call' | 'abort_call' | 'answer_call' | 'answer_item' | 'post_call' | 'cancel_remote' | 'continue' }
    >
  | ItemExpiry;

/** What a run may do only once its cause is committed. */
export class Outbox {
  /** Effects that wait for the next commit, for the one in flight, and for the lease to be renewed. */
  #uncommitted: Effect[] = [];
  #committing: Effect[] = [];
  #cleared: Effect[] = [];

  get isEmpty(): boolean {
    return this.#uncommitted.length + this.#committing.length + this.#cleared.length === 0;
  }

  add(effect: Effect): void {
    if (effect.type === 'continue' && this.#uncommitted.some(({ type }) => type === 'continue')) return;
    this.#uncommitted.push(effect);
  }

  /** Ties what has been added to the commit that is being taken. False if there is nothing. */
  seal(): boolean {
    [this.#committing, this.#uncommitted] = [this.#uncommitted, []];
    return this.#committing.length > 0;
  }

  confirm(): void {
    [this.#cleared, this.#committing] = [this.#cleared.concat(this.#committing), []];
  }

  /** The committed effects in order, asking `isAllowed` just before each. The rest stay. */
  *takeWhile(isAllowed: () => boolean): Generator<Effect> {
    for (const effect of this.#cleared.splice(0)) {
      if (this.#cleared.length === 0 && isAllowed()) yield effect;
      else this.#cleared.push(effect);
    }
  }
}
