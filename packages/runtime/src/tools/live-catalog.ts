import type { CatalogServer, ToolCatalog } from '@belay/workflow-model';
import type { ServerSettings, ServiceSettings } from '../ports/server-settings.ts';
import type { ServerTools, ToolDirectory } from '../ports/tools.ts';

/** A list older than this is still used, and asked for again in the background. */
const FRESH_MS = 5000;

interface Configured {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

interface Known {
  listing: Promise<ServerTools>;
  askedAt: number;
}

/** The servers that a namespace may use, and their tools as last seen. */
export class LiveCatalog {
  readonly #directory: ToolDirectory;
  readonly #servers: ReadonlyMap<string, ServerSettings>;
  readonly #services: ReadonlyMap<string, ServiceSettings>;
  readonly #builtIn: readonly string[];
  readonly #known = new Map<string, Known>();

  constructor(directory: ToolDirectory, configured: Configured, builtIn: readonly string[]) {
    this.#directory = directory;
    this.#servers = configured.servers;
    this.#services = configured.services;
    this.#builtIn = builtIn;
  }

  isConfigured(server: string): boolean {
    return this.#servers.has(server);
  }

  /** Each with the MCP server that it stands for, if it does. */
  services(namespace: string): Map<string, { server?: string }> {
    const usable = [...this.#services].filter(([, { namespaces }]) => namespaces?.includes(namespace) ?? true);
    return new Map(usable.map(([name, service]) => [name, service.kind === 'mcp' ? { server: service.server } : {}]));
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
    if (listing.status === 'down') return listing;
    const viaServices = [...this.#services.values()].filter(
      (service) => service.kind === 'mcp' && service.server === server,
    );
    const settings = [this.#servers.get(server)?.tools, ...viaServices.map(({ methods }) => methods)];
    if (!settings.some((byTool) => byTool?.size)) return listing;
    const tools = listing.tools.map((tool) => ({
      ...tool,
      suppliedArguments: settings.flatMap((byTool) => byTool?.get(tool.name)?.idempotencyArgument ?? []),
    }));
    return { status: 'up', tools };
  }
}
