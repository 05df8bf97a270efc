type Effect = () => void;

/** Holds each of a run's effects back until the commit that records its cause has been written. */
export class Outbox {
  /** An effect waits for the next commit, then for that commit to be written, and then for a valid lease. */
  readonly #uncommitted = new Set<Effect>();
  #committing: Effect[] = [];
  #cleared: Effect[] = [];

  get isEmpty(): boolean {
    return this.#uncommitted.size + this.#committing.length + this.#cleared.length === 0;
  }

  add(effect: Effect): void {
    this.#uncommitted.add(effect);
  }

  /** Ties what has been added to the commit that is being taken. False if there is nothing. */
  seal(): boolean {
    this.#committing = [...this.#uncommitted];
    this.#uncommitted.clear();
    return this.#committing.length > 0;
  }

  confirm(): void {
    [this.#cleared, this.#committing] = [this.#cleared.concat(this.#committing), []];
  }

  /** The committed effects in order, for as long as `isAllowed` says so just before each. The rest stay. */
  *takeWhile(isAllowed: () => boolean): Generator<Effect> {
    for (const effect of this.#cleared.splice(0)) {
      if (this.#cleared.length === 0 && isAllowed()) yield effect;
      else this.#cleared.push(effect);
    }
  }
}
