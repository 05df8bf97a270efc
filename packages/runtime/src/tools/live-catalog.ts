import type { CatalogServer, ToolCatalog } from '@belay/workflow-model';
import type { ServerSettings } from '../ports/server-settings.ts';
import type { ServerTools, ToolDirectory } from '../ports/tools.ts';

/** A list older than this is still used, and asked for again in the background. */
const FRESH_MS = 5000;

interface Known {
  listing: Promise<ServerTools>;
  askedAt: number;
}

/** The servers that a namespace may use, and their tools as last seen. */
export class LiveCatalog {
  readonly #directory: ToolDirectory;
  readonly #servers: ReadonlyMap<string, ServerSettings>;
  readonly #builtIn: readonly string[];
  readonly #known = new Map<string, Known>();

  constructor(directory: ToolDirectory, servers: ReadonlyMap<string, ServerSettings>, builtIn: readonly string[]) {
    this.#directory = directory;
    this.#servers = servers;
    this.#builtIn = builtIn;
  }

  serverNames(namespace: string): string[] {
    const names = new Set([...this.#servers.keys(), ...this.#builtIn]);
    return [...names].filter((name) => this.#servers.get(name)?.namespaces?.includes(namespace) ?? true);
  }

  /** Only the servers in `used` are asked, so checking a workflow starts no server that it does not call. */
  async catalog(namespace: string, used: readonly string[], fresh: boolean): Promise<ToolCatalog> {
    const entries = this.serverNames(namespace).map(async (name): Promise<[string, CatalogServer]> => {
      if (!used.includes(name)) return [name, { status: 'unchecked' }];
      return [name, this.#withSupplied(name, await this.tools(namespace, name, fresh))];
    });
    return new Map(await Promise.all(entries));
  }

  tools(namespace: string, server: string, fresh: boolean): Promise<ServerTools> {
    const key = `${namespace}/${server}`;
    const known = this.#known.get(key);
    const askedAt = performance.now();
    if (known && !fresh && askedAt - known.askedAt < FRESH_MS) return known.listing;
    const listing = this.#directory.listTools(server, namespace);
    if (!known || fresh) {
      this.#known.set(key, { listing, askedAt });
      return listing;
    }
    known.askedAt = askedAt;
    void listing.then(() => Object.assign(known, { listing }));
    return known.listing;
  }

  #withSupplied(server: string, listing: ServerTools): CatalogServer {
    const settings = this.#servers.get(server)?.tools;
    if (listing.status === 'down' || !settings?.size) return listing;
    const tools = listing.tools.map((tool) => {
      const supplied = settings.get(tool.name)?.idempotencyArgument;
      return supplied === undefined ? tool : { ...tool, suppliedArguments: [supplied] };
    });
    return { status: 'up', tools };
  }
}
