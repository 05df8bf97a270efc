import { BelayError, type Guide, readGuide } from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import { type Principal, requireScope } from '../access/principal.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import { AS_SAVED, type Registry } from '../workflows/registry.ts';
import { viewWorkflow } from '../workflows/workflow-view.ts';

export interface PublishedGuide {
  readonly id: string;
  readonly revision: number;
  readonly guide: Guide;
}

/** Registered workflows, read as guides. Every MCP request to a guide needs it, so each text is parsed once. */
export class PublishedGuides {
  readonly #registry: Registry;
  readonly #plans: PlanCache;
  readonly #parsed = new LRUCache<string, Guide>({ maxSize: 16 * 1024 * 1024 });

  constructor(registry: Registry, plans: PlanCache) {
    this.#registry = registry;
    this.#plans = plans;
  }

  async open(principal: Principal, id: string): Promise<PublishedGuide> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const head = await this.#registry.current({ namespace, id });
    const key = `${namespace}/${head.planHash}`;
    let guide = this.#parsed.get(key) ?? null;
    if (!guide) {
      const source = await this.#plans.source(namespace, head.planHash);
      guide = readGuide(source, { limits: AS_SAVED }).guide;
      if (!guide) {
        const message = `${JSON.stringify(id)} is in the ${viewWorkflow(head).format} format, not a guide. Run it at /mcp or /runs.`;
        throw new BelayError('not_found', message);
      }
      this.#parsed.set(key, guide, { size: source.length });
    }
    return { id, revision: head.revision, guide };
  }
}
