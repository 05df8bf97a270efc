import { DocumentWork, PlanCache, type Principal, Registry, requireScope, viewWorkflow } from '@belay/runtime';
import { AS_SAVED, BelayError, type Guide } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

export interface PublishedGuide {
  readonly id: string;
  readonly revision: number;
  readonly guide: Guide;
}

/** Registered workflows, read as guides. Every MCP request to a guide needs it, so each text is parsed once. */
@Injectable()
export class PublishedGuides {
  readonly #parsed = new LRUCache<string, Guide>({ maxSize: 16 * 1024 * 1024 });

  constructor(
    private readonly registry: Registry,
    private readonly plans: PlanCache,
    private readonly documents: DocumentWork,
  ) {}

  async open(principal: Principal, id: string): Promise<PublishedGuide> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const head = await this.registry.current({ namespace, id });
    const key = `${namespace}/${head.planHash}`;
    let guide = this.#parsed.get(key) ?? null;
    if (!guide) {
      const source = await this.plans.source(namespace, head.planHash);
      guide = await this.documents.run(namespace, 'readGuide', { source, limits: AS_SAVED, isSaved: true });
      if (!guide) {
        const message = `${JSON.stringify(id)} is in the ${viewWorkflow(head).format} format, not a guide. Run it at /mcp or /runs.`;
        throw new BelayError('not_found', message);
      }
      this.#parsed.set(key, guide, { size: source.length });
    }
    return { id, revision: head.revision, guide };
  }
}
