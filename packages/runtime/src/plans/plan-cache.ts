import { createHash } from 'node:crypto';
import { SEMANTICS_VERSION } from '@belay/engine';
import { AS_SAVED, BelayError, eventInterests, type Plan } from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import { DocumentWork } from '../documents/document-work.ts';
import type { PlanStore } from '../ports/run-store.ts';

/**
 * A plan in use is saved again this often, to renew its `saved_at`. Retention may delete a plan that no run or revision
 * uses and that nobody has saved for a day.
 */
const SAVE_AGAIN_MS = 3_600_000;

const FIRST_WITH_EXPRESSIONS = 3;

/** `semantics` is the semantics version that compiled the plan. Plans of version 1 do not have it. */
type StoredPlan = Plan & { readonly semantics?: number };

interface Cached {
  readonly plan: Plan;
  readonly bytes: number;
  /** When this process last saved it, or 0. */
  readonly savedAt: number;
}

/** Plans are stored under a hash of their content and never change, so a cached one is never stale. */
export class PlanCache {
  readonly #store: PlanStore;
  readonly #documents: DocumentWork;
  readonly #recompiled = new WeakMap<Plan, Promise<{ plan: Plan; source: string }>>();
  readonly #hashes = new WeakMap<Plan, string>();
  readonly #cache = new LRUCache<string, Cached>({ maxSize: 32 * 1024 * 1024, sizeCalculation: ({ bytes }) => bytes });

  constructor(store: PlanStore, documents = new DocumentWork()) {
    this.#store = store;
    this.#documents = documents;
  }

  /** Returns the hash under which runs can pin the plan. */
  async save(namespace: string, plan: Plan, source: string): Promise<string> {
    // A large plan takes long to write out, so that is done only once.
    let json: string | undefined;
    const write = () => (json ??= JSON.stringify(plan));
    const hash = this.#hashes.get(plan) ?? hashOfJson(write(), source);
    this.#hashes.set(plan, hash);
    const now = Date.now();
    if (now - (this.#cache.get(`${hash}/${namespace}`)?.savedAt ?? 0) > SAVE_AGAIN_MS) {
      const text = `{"semantics":${SEMANTICS_VERSION},${write().slice(1)}`;
      await this.#store.save(namespace, hash, text, JSON.stringify(source), {
        workflowId: plan.id,
        interests: eventInterests(plan),
      });
      // Cache the plan as parsed from its stored text, so that this process sees exactly what the others will.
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

  /**
   * The plan for a new run of a registered revision. One that an earlier version compiled is compiled again, so that the
   * run gets today's rules. Runs that have pinned the old plan keep it.
   */
  async forNewRun(namespace: string, hash: string): Promise<{ plan: Plan; planHash: string }> {
    const stored: StoredPlan = await this.read(namespace, hash);
    if (stored.semantics === SEMANTICS_VERSION) return { plan: stored, planHash: hash };
    // Runs that start together share one compilation. One that fails is not kept, since the cause may pass.
    const compiling = this.#recompiled.get(stored) ?? this.#recompile(namespace, hash, stored);
    this.#recompiled.set(stored, compiling);
    const { plan, source } = await compiling.catch((error: unknown) => {
      this.#recompiled.delete(stored);
      throw error;
    });
    return { plan, planHash: await this.save(namespace, plan, source) };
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

  async #recompile(
    namespace: string,
    hash: string,
    { trusted, semantics = 1 }: StoredPlan,
  ): Promise<{ plan: Plan; source: string }> {
    const source = await this.source(namespace, hash);
    const { plan, errors } = await this.#documents.run(namespace, 'compile', {
      source,
      limits: AS_SAVED,
      isSaved: true,
      predatesExpressions: semantics < FIRST_WITH_EXPRESSIONS,
    });
    if (plan) return { plan: { ...plan, ...(trusted && { trusted }) }, source };
    const message = `The workflow was saved by another version of Belay, and is not valid in this one. Mend it and save it again. ${errors[0]?.message}`;
    throw new BelayError('invalid_workflow', message, { diagnostics: errors });
  }
}

export function hashOfPlan(plan: Plan, source: string): string {
  return hashOfJson(JSON.stringify(plan), source);
}

/** The hash of the JSON list of the plan and its source. */
function hashOfJson(plan: string, source: string): string {
  return createHash('sha256')
    .update('[')
    .update(plan)
    .update(`,${JSON.stringify(source)}]`)
    .digest('hex');
}
