import { policyWith } from '@belay/engine';
import { isPooled, type PreparedCall, poolOf, type ServerSettings, type ToolDirectory } from '@belay/runtime';
import type { Offer, ToolServer } from './tool-server.ts';

/**
 * A server with a pool or a limit. Only a pool's worker makes such calls; for a run's own worker, preparing one just
 * says where it goes. With `elsewhere`, this process may not reach the server, and asks those that may for its tools.
 */
export function pooledServer(
  name: string,
  settings: ServerSettings,
  direct: ToolServer,
  elsewhere: ToolDirectory | undefined,
): ToolServer {
  const routed = (tool: string): PreparedCall => ({
    kind: 'prepared',
    policy: policyWith({ via: { pool: poolOf(settings), server: name, tool } }, settings.tools.get(tool)),
    send: () =>
      Promise.resolve({ kind: 'refused', code: 'internal_error', message: `Only a pool's worker may call "${name}".` }),
  });
  // The list travels over Redis, and losing that must not fail an agent that could go on with the last one.
  const lastOffers = new Map<string, Offer>();
  return {
    admits: (namespace) => direct.admits(namespace),
    prepare: (tool, caller, signal) =>
      isPooled(settings, tool) && !caller.isPoolWorker
        ? Promise.resolve(routed(tool))
        : direct.prepare(tool, caller, signal),
    listTools: (namespace) => (elsewhere ? elsewhere.listTools(name, namespace) : direct.listTools(namespace)),
    async offer(caller) {
      if (!elsewhere) return direct.offer(caller);
      const listing = await elsewhere.listTools(name, caller.namespace);
      if (listing.status === 'up') {
        const offer = { kind: 'offer', tools: listing.tools } as const;
        lastOffers.set(caller.namespace, offer);
        return offer;
      }
      const last = lastOffers.get(caller.namespace);
      if (last) return last;
      return {
        kind: 'not_sent',
        message: `The pool "${poolOf(settings)}" did not list the tools of "${name}": ${listing.message}`,
      };
    },
    close: () => direct.close(),
  };
}
