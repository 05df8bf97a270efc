import { Problems } from '@belay/platform';
import {
  admits,
  BRIEF_WAIT_MS,
  type ListChange,
  LiveCatalog,
  outsideRequest,
  type Principal,
  type ServerTools,
  type ToolDescription,
  ToolRelay,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import type { Server } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { ContentHandlers } from './content-handlers.ts';

/** While someone listens, servers are asked this often whether they are up. The catalog's cache answers in between. */
const WATCH_MS = 1000;

export interface ContentScope {
  readonly namespace: string;
  /** Where two have the same entry, the earlier one wins. */
  readonly servers: readonly string[];
}

/** What passes through a toolset beside tool calls: resources, prompts, completions, and news of changed lists. */
@Injectable()
export class ServerContent {
  readonly capabilities = {
    resources: { listChanged: true, subscribe: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  };
  readonly #watches = new Map<string, { readonly timer: NodeJS.Timeout; listeners: number }>();

  constructor(
    private readonly catalog: LiveCatalog,
    private readonly relay: ToolRelay,
    private readonly settings: Settings,
    private readonly problems: Problems,
  ) {}

  /** For one request. The handlers need the MCP packages, which are not loaded until they are needed. */
  async handlers(principal: Principal, { namespace, servers }: ContentScope): Promise<ContentHandlers> {
    const usable = [...new Set(servers)].filter((name) => {
      const settings = this.settings.servers.get(name);
      return settings && settings.transport.kind !== 'rest' && admits(settings, namespace);
    });
    return new (await import('./content-handlers.ts')).ContentHandlers({
      catalog: this.catalog,
      relay: this.relay,
      problems: this.problems,
      principal,
      servers: principal.namespace === namespace ? usable : [],
    });
  }

  /** The tools on the caller's own connection to a `per_run` server, which its calls may have changed. */
  async ownTools({ namespace, id: caller }: Principal, server: string): Promise<ServerTools> {
    const reply = await this.relay.requestContent({ namespace, server, caller, method: 'tools/list', params: {} });
    if (reply.status !== 'answered') return { status: 'down', message: reply.message };
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a worker's own list, as `listTools` gives it
    return { status: 'up', tools: reply.result.tools as unknown as ToolDescription[] };
  }

  /** Sets the handlers for the content of the scope's servers. */
  serve(server: Server, principal: Principal, scope: ContentScope): void {
    const handlers = () => this.handlers(principal, scope);
    server.setRequestHandler('resources/list', async ({ params }) =>
      (await handlers()).page('resources/list', params?.cursor),
    );
    server.setRequestHandler('resources/templates/list', async ({ params }) =>
      (await handlers()).page('resources/templates/list', params?.cursor),
    );
    server.setRequestHandler('prompts/list', async ({ params }) =>
      (await handlers()).page('prompts/list', params?.cursor),
    );
    server.setRequestHandler('resources/read', async ({ params }) => (await handlers()).read(params.uri));
    server.setRequestHandler('prompts/get', async ({ params }) => (await handlers()).prompt(params));
    server.setRequestHandler('completion/complete', async ({ params }) => (await handlers()).complete(params));
  }

  /**
   * Calls `listener` when a list of one of the namespace's servers may have changed, or it sends a notice, until the
   * returned function is called. With `principal`, news from other callers' own connections is left out.
   */
  onListChanged(
    namespace: string,
    listener: (change: Pick<ListChange, 'server' | 'list' | 'notice'>) => void,
    principal?: Principal,
  ): () => void {
    const unsubscribe = this.catalog.onListChanged(({ server, list, notice, caller, ...change }) => {
      const isOfAnother = principal !== undefined && caller !== undefined && caller !== principal.id;
      if (change.namespace === namespace && !isOfAnother) listener({ server, list, notice });
    });
    const watch = this.#watches.get(namespace) ?? {
      timer: outsideRequest(() => setInterval(() => this.#look(namespace), WATCH_MS).unref()),
      listeners: 0,
    };
    this.#watches.set(namespace, watch);
    watch.listeners++;
    let isListening = true;
    return () => {
      if (!isListening) return;
      isListening = false;
      unsubscribe();
      if (--watch.listeners > 0) return;
      clearInterval(watch.timer);
      this.#watches.delete(namespace);
    };
  }

  /** No server announces that it has gone down or come back. The catalog does, once it has asked again. */
  #look(namespace: string): void {
    for (const [name, { perRun, transport }] of this.settings.servers) {
      const status = transport.kind === 'rest' ? undefined : this.catalog.lastStatus(namespace, name);
      // Each look at a server that keeps state would start a process.
      if (status === 'down' || (status === 'up' && !perRun))
        void this.catalog.tools(namespace, name, { fresh: false, waitMs: BRIEF_WAIT_MS });
    }
  }
}
