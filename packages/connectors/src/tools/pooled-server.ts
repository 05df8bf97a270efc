import { policyWith } from '@belay/engine';
import {
  type CallingRun,
  isPooled,
  type PreparedCall,
  poolOf,
  type ServerSettings,
  type ToolDirectory,
} from '@belay/runtime';
import { behalfOf } from '../oauth/bearer.ts';
import type { OfferedTools, ToolServer } from './tool-server.ts';

/** Each user of a `per_user` server has a list of their own. */
const MOST_OFFERS = 1000;

/**
 * A server that has a pool or a concurrency limit. Only a pool's worker makes its calls. In a run's own worker,
 * preparing a call only says which pool gets it. `elsewhere` is given if this process may not reach the server: the
 * tool list then comes from a worker that may.
 */
export function pooledServer(
  name: string,
  settings: ServerSettings,
  direct: ToolServer,
  elsewhere: ToolDirectory | undefined,
): ToolServer {
  const listTools: ToolServer['listTools'] = (namespace, wanted, user) =>
    elsewhere ? elsewhere.listTools(name, namespace, wanted, user) : direct.listTools(namespace, wanted, user);
  const userOf = (caller: CallingRun) => (settings.oauth?.perUser ? behalfOf(caller).user : undefined);
  const routed = (tool: string, caller: CallingRun): PreparedCall => ({
    kind: 'prepared',
    policy: policyWith(
      { via: { pool: poolOf(settings), server: name, tool, ...settings.tools.get(tool)?.countedAs } },
      settings.tools.get(tool),
    ),
    async readSchemas() {
      const listing = await listTools(caller.namespace, [tool], userOf(caller));
      // The call goes on to the pool, whose worker then asks for the consent.
      if (listing.status === 'down' && listing.consent) return { inputSchema: {} };
      return listing.status === 'up'
        ? (listing.tools.find((listed) => listed.name === tool) ?? { inputSchema: {} })
        : undefined;
    },
    send: () =>
      Promise.resolve({ kind: 'refused', code: 'internal_error', message: `Only a pool's worker may call "${name}".` }),
  });
  // The last tool list for each namespace and set of tools. Lists come over Redis, and while that is down an agent can go on with the
  // last one.
  const lastOffers = new Map<string, OfferedTools>();
  return {
    admits: (namespace) => direct.admits(namespace),
    prepare: (tool, caller, signal) =>
      isPooled(settings, tool) && !caller.isPoolWorker
        ? Promise.resolve(routed(tool, caller))
        : direct.prepare(tool, caller, signal),
    listTools,
    async offer(caller, wanted) {
      if (!elsewhere) return direct.offer(caller, wanted);
      const key = JSON.stringify([caller.namespace, wanted, userOf(caller)]);
      const listing = await elsewhere.listTools(name, caller.namespace, wanted, userOf(caller));
      if (listing.status === 'up') {
        const offer = { kind: 'offer', tools: listing.tools } as const;
        if (lastOffers.size >= MOST_OFFERS && !lastOffers.has(key)) lastOffers.clear();
        lastOffers.set(key, offer);
        return offer;
      }
      if (listing.consent) return { kind: 'not_sent', message: listing.message, consent: listing.consent };
      const last = lastOffers.get(key);
      if (last) return last;
      return {
        kind: 'not_sent',
        message: `The pool "${poolOf(settings)}" did not list the tools of "${name}": ${listing.message}`,
      };
    },
    content: elsewhere ? undefined : direct.content,
    close: () => direct.close(),
  };
}
