import { createHash } from 'node:crypto';
import type { Plan } from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import type { PlanStore } from '../ports/run-store.ts';

/** Retention takes a plan that nothing pins once nobody has saved it for a day. */
const SAVE_AGAIN_MS = 3_600_000;

interface Cached {
  readonly plan: Plan;
  readonly bytes: number;
  /** When this process last saved it, or 0. */
  readonly savedAt: number;
}

/** Plans are stored under a hash of their content and never change, so a cached one is never stale. */
export class PlanCache {
  readonly #store: PlanStore;
  readonly #hashes = new WeakMap<Plan, string>();
  readonly #cache = new LRUCache<string, Cached>({ maxSize: 32 * 1024 * 1024, sizeCalculation: ({ bytes }) => bytes });

  constructor(store: PlanStore) {
    this.#store = store;
  }

  /** Returns the hash under which runs can pin the plan. */
  async save(namespace: string, plan: Plan, source: string): Promise<string> {
    const hash = this.#hashes.get(plan) ?? hashOfPlan(plan, source);
    this.#hashes.set(plan, hash);
    const now = Date.now();
    if (now - (this.#cache.get(`${hash}/${namespace}`)?.savedAt ?? 0) > SAVE_AGAIN_MS) {
      const text = JSON.stringify(plan);
      await this.#store.save(namespace, hash, text, JSON.stringify(source));
      // Runs use the plan as it is read back, so one behaves the same in whichever process it is driven.
      this.#remember(namespace, hash, text, now);
    }
    return hash;
  }

  async read(namespace: string, hash: string): Promise<Plan> {
    const cached = this.#cache.get(`${hash}/${namespace}`);
    if (cached) return cached.plan;
    const text = await this.#store.read(namespace, hash);
    if (text === null) throw new Error(`The plan ${hash} is not in the database.`);
    return this.#remember(namespace, hash, text);
  }

  async source(namespace: string, hash: string): Promise<string> {
    const source: string = JSON.parse((await this.#store.source(namespace, hash)) ?? '""');
    return source;
  }

  #remember(namespace: string, hash: string, text: string, savedAt = 0): Plan {
    const plan: Plan = JSON.parse(text);
    this.#cache.set(`${hash}/${namespace}`, { plan, bytes: text.length, savedAt });
    return plan;
  }
}

export function hashOfPlan(plan: Plan, source: string): string {
  return createHash('sha256')
    .update(JSON.stringify([plan, source]))
    .digest('hex');
}
