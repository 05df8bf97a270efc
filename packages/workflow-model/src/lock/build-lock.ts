import type { InlineServer, Plan } from '../plan/plan.ts';
import type { CatalogServer, CatalogTool } from '../tools/catalog.ts';
import { completeCatalog } from '../tools/resolve-tool-name.ts';
import { serversUsed } from '../tools/tool-uses.ts';
import { catalogOf, type KnownServers, type Listings, listUses, lockedName, ownServers } from './known-servers.ts';
import { LOCK_VERSION, type Lock, type LockedServer, type LockedTool } from './lock-file.ts';

/** Lists a server's tools. `definition` is given for one that a workflow defines. It never rejects. */
export type AskServer = (name: string, definition?: InlineServer) => Promise<CatalogServer>;

/** Asks each server that the workflows use, once, and no other. */
export async function listServers(plans: readonly Plan[], known: KnownServers, ask: AskServer): Promise<Listings> {
  const asked = new Map<string, Promise<CatalogServer>>();
  await Promise.all(
    plans.map(async (plan) => {
      const askOnce = (server: string): Promise<CatalogServer> => {
        const name = lockedName(plan, server, known);
        const definition = ownServers(plan, known).find((own) => own.name === server);
        const answer = asked.get(name) ?? ask(name, definition);
        asked.set(name, answer);
        return answer;
      };
      const catalog = catalogOf(plan, new Map(), known, { status: 'unchecked' });
      const used = serversUsed(plan, known.services).filter((server) => catalog.has(server));
      const names = plan.toolNames?.map(({ name }) => name) ?? [];
      const [named, ...listed] = await Promise.all([
        completeCatalog(names, catalog, askOnce),
        ...used.map(async (server) => [server, await askOnce(server)] as const),
      ]);
      // The settings may reconcile a call with a probe on a server that the workflow does not name.
      const probed = listUses(plan, new Map([...named, ...listed]), known).filter(({ server }) => catalog.has(server));
      await Promise.all(probed.map(({ server }) => askOnce(server)));
    }),
  );
  return new Map(await Promise.all([...asked].map(async ([name, answer]) => [name, await answer] as const)));
}

/** The lock of the tools that the workflows use. A server that is down keeps its part of `previous`. */
export function buildLock(
  plans: readonly Plan[],
  listings: Listings,
  known: KnownServers,
  previous: Lock | null = null,
): Lock {
  const wanted = new Map<string, Set<string | null>>();
  for (const plan of plans) {
    for (const { server, tool } of listUses(plan, catalogOf(plan, listings, known), known)) {
      const name = lockedName(plan, server, known);
      wanted.set(name, (wanted.get(name) ?? new Set()).add(tool));
    }
  }
  const before = new Map(Object.entries(previous?.servers ?? {}));
  const servers = [...listings].flatMap(([name, listing]) => {
    const names = wanted.get(name);
    const server = listing.status === 'up' ? names && lockServer(listing.tools, names) : before.get(name);
    return server ? [[name, server] as const] : [];
  });
  return { lock_version: LOCK_VERSION, servers: Object.fromEntries(servers) };
}

function lockServer(tools: readonly CatalogTool[], wanted: ReadonlySet<string | null>): LockedServer {
  const kept = tools.filter(({ name }) => wanted.has(null) || wanted.has(name));
  return {
    ...(wanted.has(null) && { all_tools: true }),
    tools: Object.fromEntries(kept.map((tool) => [tool.name, lockTool(tool)])),
  };
}

function lockTool({ title, description, inputSchema, outputSchema, annotations }: CatalogTool): LockedTool {
  return { title, description, inputSchema, outputSchema, annotations };
}
