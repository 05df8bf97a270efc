import { DEFAULT_POOL, type Signals } from '@belay/runtime';
import type { PoolStore } from '@belay/store';

/** Tells runs about their pooled calls that nobody is working on. Any number may watch at once. */
export class PoolWatch {
  readonly #store: PoolStore;
  readonly #signals: Signals;
  readonly #pools: readonly string[];

  constructor(store: PoolStore, signals: Signals, pools: readonly string[]) {
    this.#store = store;
    this.#signals = signals;
    this.#pools = pools;
  }

  /**
   * Ends the calls whose claims have expired. The run is signalled before the call's slot is freed, so a crash in
   * between only causes a second signal.
   */
  async endAbandoned(rootId: string | undefined, mayEnd: () => boolean): Promise<void> {
    for (const call of await this.#store.abandoned(rootId)) {
      if (!mayEnd()) return;
      const { path, ticket, annotatedSafe } = call;
      const outcome = call.wasClaimed
        ? ({ kind: 'interrupted', message: "The pool's worker stopped during the call." } as const)
        : ({
            kind: 'not_sent',
            message: 'The call was taken out of its queue, after a restore or an upgrade.',
          } as const);
      await this.#signals.send(call, {
        type: 'call_ended',
        path,
        ticket,
        outcome,
        annotatedSafe: annotatedSafe ?? undefined,
        at: Date.now(),
      });
      await this.#store.finish(call);
    }
  }

  async warnUnserved(rootId: string | undefined): Promise<void> {
    if (this.#pools.length === 0) return;
    for (const call of await this.#store.unserved(this.#pools, rootId)) {
      const { path, pool } = call;
      const message = `No worker serves the pool "${pool}", so the call waits. Start one with: belay worker${pool === DEFAULT_POOL ? '' : ` --pool ${pool}`}`;
      await this.#signals.send(call, { type: 'call_held_up', path, message, at: Date.now() });
    }
  }
}
