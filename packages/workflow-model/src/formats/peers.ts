import type { Site } from '../diagnostics/report.ts';
import { suggest } from '../diagnostics/suggest.ts';
import type { Plan } from '../plan/plan.ts';

/** Finding a near name is costly, and a real workflow names only a few agents. */
const MOST_SUGGESTED = 100;

/** The A2A agents that a document names, each with the first place that does. Only the settings can say if they exist. */
export class Peers {
  readonly #named = new Map<string, NonNullable<Plan['peers']>[number]>();

  /** `own` lists the agents that the document defines, so that one can be suggested if this name is a typo. */
  add(agent: string, site: Site, own: Iterable<string> = []): void {
    if (this.#named.has(agent)) return;
    const near = this.#named.size < MOST_SUGGESTED ? suggest(agent, own) : undefined;
    this.#named.set(agent, { agent, site, ...(near !== undefined && { near }) });
  }

  get needs(): Pick<Plan, 'peers'> {
    return this.#named.size > 0 ? { peers: [...this.#named.values()] } : {};
  }
}
