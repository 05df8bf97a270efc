import { BelayError, type DocumentLimits, type Guide, readGuide } from '@belay/workflow-model';
import { LRUCache } from 'lru-cache';
import { type Principal, requireScope } from '../access/principal.ts';
import type { Registry } from '../workflows/registry.ts';

export interface PublishedGuide {
  readonly id: string;
  readonly revision: number;
  readonly guide: Guide;
}

/** The current revisions of guides. Every MCP request needs one, so each text is parsed only once. */
export class PublishedGuides {
  readonly #registry: Registry;
  readonly #limits: DocumentLimits;
  readonly #parsed = new LRUCache<string, Guide>({ maxSize: 16 * 1024 * 1024 });

  constructor(registry: Registry, limits: DocumentLimits) {
    this.#registry = registry;
    this.#limits = limits;
  }

  async open(principal: Principal, id: string): Promise<PublishedGuide> {
    requireScope(principal, 'read');
    const { namespace } = principal;
    const { revision, planHash } = await this.#registry.current({ namespace, id });
    const key = `${namespace}/${planHash}`;
    return { id, revision, guide: this.#parsed.get(key) ?? (await this.#parse(principal, id, revision, key)) };
  }

  async #parse(principal: Principal, id: string, revision: number, key: string): Promise<Guide> {
    const { source, format } = await this.#registry.get(principal, id, revision);
    const { guide } = readGuide(source, { limits: this.#limits });
    if (!guide)
      throw new BelayError(
        'not_found',
        `${JSON.stringify(id)} is in the ${format} format, not a guide. Run it at /mcp.`,
      );
    this.#parsed.set(key, guide, { size: source.length });
    return guide;
  }
}
