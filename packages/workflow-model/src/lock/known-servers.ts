import type { Site } from '../diagnostics/report.ts';
import type { CallTarget, ReconcileRule } from '../plan/blocks.ts';
import type { InlineServer, Plan } from '../plan/plan.ts';
import type { CatalogServer, CatalogTool, ToolCatalog } from '../tools/catalog.ts';
import { addressOf } from '../tools/find-tool.ts';
import { listPossibleCalls, type PossibleCall } from '../tools/possible-calls.ts';
import { listToolUses, probeTarget, type ServiceBindings } from '../tools/tool-uses.ts';
import type { Lock } from './lock-file.ts';

/** What the settings say of the names that workflows use. */
export interface KnownServers {
  /** The configured and the built-in servers. */
  readonly servers: readonly string[];
  readonly services: ServiceBindings;
  /** A configured server wins over a workflow's own of the same name. A built-in one does not. */
  isConfigured(server: string): boolean;
  suppliedArguments(server: string, tool: string): readonly string[];
  /** Undefined if that cannot be told. */
  isRepeatable?(server: string, tool: CatalogTool): boolean | undefined;
}

/** Each server's tools, by the server's name in the lock. */
export type Listings = ReadonlyMap<string, CatalogServer>;

export interface Use {
  readonly server: string;
  /** Null stands for all of the server's tools. */
  readonly tool: string | null;
  /** Null where the tool is only offered to a model. */
  readonly step: string | null;
  readonly site: Site;
  /** For the probe of the call at `site`: the rule that names it. */
  readonly probeOf?: ReconcileRule | undefined;
  readonly isFromSettings?: true;
}

export function ownServers(plan: Plan, known: KnownServers): InlineServer[] {
  return plan.servers?.filter(({ name }) => !known.isConfigured(name)) ?? [];
}

/** Two workflows may each define a server of one name, so the lock keeps them apart. */
export function lockedName(plan: Plan, server: string, known: KnownServers): string {
  return ownServers(plan, known).some(({ name }) => name === server) ? `${plan.id}/${server}` : server;
}

export function listingsOf(lock: Lock): Listings {
  return new Map(
    Object.entries(lock.servers).map(([name, { tools }]) => [
      name,
      { status: 'up', tools: Object.entries(tools).map(([tool, rest]) => ({ ...rest, name: tool })) },
    ]),
  );
}

/** The servers as one workflow sees them. The value of `absent` is used for a server that has no listing. */
export function catalogOf(
  plan: Plan,
  listings: Listings,
  known: KnownServers,
  absent: CatalogServer = { status: 'up', tools: [] },
): ToolCatalog {
  const names = [...known.servers, ...ownServers(plan, known).map(({ name }) => name)];
  return new Map(
    names.map((name): [string, CatalogServer] => {
      const listing = listings.get(lockedName(plan, name, known)) ?? absent;
      if (listing.status !== 'up') return [name, listing];
      const supplied = (tool: string) => known.suppliedArguments(name, tool);
      const tools = listing.tools.map((tool) => ({
        ...tool,
        suppliedArguments: supplied(tool.name),
        isRepeatable: known.isRepeatable?.(name, tool),
      }));
      return [name, { ...listing, tools }];
    }),
  );
}

/** Every mention of a tool in the plan. A guide's mentions are included only if the catalog has the tool. */
export function listUses(plan: Plan, catalog: ToolCatalog, { services }: KnownServers): Use[] {
  const direct = listToolUses(plan, services).map(({ server, tool, call, sites, rule }) => {
    return {
      server,
      tool,
      step: call?.step ?? null,
      site: sites.tool,
      ...(rule && { probeOf: rule }),
    };
  });
  const named = (plan.toolNames ?? []).flatMap(({ name, site, call }) => {
    const address = addressOf({ kind: 'named', name }, catalog, services);
    return address ? [{ ...address, step: call?.step ?? null, site }] : [];
  });
  return [...direct, ...named, ...probesInSettings(plan, catalog, services)];
}

/** The probes with which the settings reconcile the plan's calls, each at the place of its call. */
function probesInSettings(plan: Plan, catalog: ToolCatalog, services: ServiceBindings): Use[] {
  if (!services.probeNames?.().length) return [];
  const uses = listPossibleCalls(plan).flatMap(({ target, site }) =>
    targetsOf(target, catalog, services).flatMap((called): Use[] => {
      const rule = services.ruleOf?.(called);
      const probe = rule && probeTarget(called, rule);
      const address = probe && addressOf(probe, catalog, services);
      if (!address || services.get(address.server)?.isOpenServer) return [];
      return [
        {
          server: address.server,
          tool: address.tool,
          step: null,
          site,
          probeOf: rule,
          isFromSettings: true,
        },
      ];
    }),
  );
  return [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()];
}

function targetsOf(target: PossibleCall['target'], catalog: ToolCatalog, services: ServiceBindings): CallTarget[] {
  if (target.kind === 'any_agent') return [];
  if (target.kind === 'named') {
    const address = addressOf(target, catalog, services);
    return address ? [{ kind: 'tool', ...address }] : [];
  }
  if (target.kind !== 'tool') return [target];
  const listing = catalog.get(target.server);
  const all = listing?.status === 'up' ? listing.tools.map(({ name }) => name) : [];
  return (target.tool === null ? all : [target.tool]).map((tool) => ({ kind: 'tool', server: target.server, tool }));
}
