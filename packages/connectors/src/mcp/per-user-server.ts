import { admits, type PreparedCall, type ServerSettings, type Unprepared } from '@belay/runtime';
import { STOPPED } from '../failure.ts';
import { type Bearers, behalfOf, type OnBehalf } from '../oauth/bearer.ts';
import { downBy, type ToolServer } from '../tools/tool-server.ts';
import { HeldConnections } from './callers/held-connections.ts';
import { type HandshakeCache, McpServer } from './mcp-server.ts';
import type { ServerContext } from './server-context.ts';

/**
 * A server with `oauth.per_user`. A user's runs share a connection and a tool list, which nobody else gets. At most
 * `most` are open, and those that are not in use make room for others, or close after `idleMs`.
 */
export function perUserServer(
  settings: ServerSettings,
  context: ServerContext,
  bearers: Bearers,
  { most, idleMs }: { readonly most: number; readonly idleMs?: number | undefined },
): ToolServer {
  const { name } = context;
  const handshakeCache: HandshakeCache = {};
  const connections = new HeldConnections(
    most,
    ({ namespace, caller }) => {
      const own = { ...context, owner: { namespace, caller }, bearer: bearers({ namespace, user: caller }) };
      return new McpServer(settings, own, handshakeCache);
    },
    idleMs,
  );
  const noRoom: Unprepared = {
    kind: 'not_sent',
    message: `The server "${name}" needs a connection for each user, and this worker's ${most} are all in use (worker.max_connected_runs).`,
  };
  let isClosed = false;

  async function use<Result>(behalf: OnBehalf, work: (server: McpServer) => Promise<Result>) {
    const { namespace, user } = behalf;
    const id = JSON.stringify([namespace, user]);
    let held = connections.take(id);
    if (!held) {
      // Someone who has given no consent must not cost another their connection.
      const lacking = await bearers(behalf)?.prepare();
      if (lacking || user === undefined || isClosed) return lacking ?? STOPPED;
      held = connections.take(id) ?? connections.add({ namespace, server: name, caller: user }, true, id);
    }
    if (!held) return noRoom;
    try {
      return await work(held.server);
    } finally {
      connections.release(held);
    }
  }

  return {
    admits: (namespace) => admits(settings, namespace),
    async prepare(tool, caller, signal): Promise<PreparedCall | Unprepared> {
      const behalf = behalfOf(caller);
      const call = await use(behalf, (server) => server.prepare(tool, signal));
      return call.kind === 'prepared' ? { ...call, send: (request) => use(behalf, () => call.send(request)) } : call;
    },
    async listTools(namespace, _wanted, user) {
      const listing = await use({ namespace, user }, (server) => server.listTools());
      return 'kind' in listing ? downBy(listing) : listing;
    },
    offer: (caller) => use(behalfOf(caller), (server) => server.offer()),
    async content(request) {
      const reply = await use({ ...request, user: request.caller }, (server) => server.content(request));
      return 'kind' in reply ? downBy(reply) : reply;
    },
    close() {
      isClosed = true;
      return connections.closeAll();
    },
  };
}
