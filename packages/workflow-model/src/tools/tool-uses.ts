import { type Site, START } from '../diagnostics/report.ts';
import type { CallBlock, CallTarget, ReconcileRule } from '../plan/blocks.ts';
import type { Plan, ToolOffer } from '../plan/plan.ts';
import { listBlocks } from '../plan/walk.ts';
import { toolsMeant } from './resolve-tool-name.ts';

/**
 * Every service in the settings, by name. One with a `server` is that server; any other cannot be checked. With
 * `isOpenServer` it takes any method, also where it is named as a server.
 */
export type ServiceBindings = ReadonlyMap<
  string,
  { readonly server?: string | undefined; readonly isOpenServer?: boolean }
> & {
  /** The rule with which the settings reconcile a call. */
  readonly ruleOf?: (target: CallTarget) => ReconcileRule | undefined;
  /** The probes of all the settings' rules, on whichever server. */
  readonly probeNames?: () => readonly string[];
};

/** A use of an MCP server: a call, or a tool that is offered to an agent. */
export interface ToolUse extends ToolOffer {
  readonly call?: CallBlock;
  /** It is the probe of a call's `reconcile`. */
  readonly isProbe?: true;
  readonly rule?: ReconcileRule | undefined;
  readonly server: string;
  readonly tool: string | null;
}

export const NO_SERVICES: ServiceBindings = new Map();

export function serversUsed(plan: Plan, services = NO_SERVICES): string[] {
  return [...new Set(listToolUses(plan, services).map(({ server }) => server))];
}

/** The tools of a server that the plans may use. Undefined if an agent is offered all of them. */
export function toolsWanted(plans: readonly Plan[], server: string, services: ServiceBindings): string[] | undefined {
  const tools = plans.flatMap((plan) => [
    ...listToolUses(plan, services).flatMap((use) => (use.server === server ? [use.tool] : [])),
    ...toolsMeant(plan.toolNames?.map(({ name }) => name) ?? [], server),
  ]);
  if (!tools.every((tool) => tool !== null)) return undefined;
  return [...new Set([...tools, ...(services.probeNames?.() ?? [])])].toSorted();
}

export function listToolUses(plan: Plan, services: ServiceBindings): ToolUse[] {
  const calls = listBlocks(plan.root).flatMap((call) => {
    if (call.kind !== 'call' || (call.target.kind !== 'tool' && call.target.kind !== 'service')) return [];
    return [{ call, target: call.target, sites: { server: siteOf(call, 'server'), tool: siteOf(call, 'tool') } }];
  });
  return [...calls, ...probesOf(plan), ...(plan.offers ?? [])].flatMap((use) => {
    const { target } = use;
    if (target.kind === 'tool') {
      const isOpen =
        services.get(target.server)?.isOpenServer && !plan.servers?.some(({ name }) => name === target.server);
      return isOpen && target.tool !== null ? [] : [{ ...use, server: target.server, tool: target.tool }];
    }
    const { server } = services.get(target.service) ?? { server: target.service };
    return server === undefined ? [] : [{ ...use, server, tool: target.method }];
  });
}

function probesOf(plan: Plan): (ToolOffer & Pick<ToolUse, 'isProbe' | 'rule'>)[] {
  return listBlocks(plan.root).flatMap((call) => {
    const rule = call.kind === 'call' ? call.options.reconcile : undefined;
    const target = call.kind === 'call' && rule ? probeTarget(call.target, rule) : undefined;
    const site = rule?.site ?? START;
    return target ? [{ target, isProbe: true, rule, sites: { server: site, tool: site } } as const] : [];
  });
}

/** Undefined for an agent whose rule names no server. */
export function probeTarget(
  target: CallBlock['target'],
  { server, tool }: ReconcileRule,
): Extract<CallTarget, { kind: 'tool' | 'service' }> | undefined {
  if (server !== undefined) return { kind: 'service', service: server, method: tool };
  if (target.kind === 'tool') return { kind: 'tool', server: target.server, tool };
  return target.kind === 'service' ? { ...target, method: tool } : undefined;
}

export function siteOf(call: CallBlock, part: 'server' | 'tool' | 'arguments'): Site {
  return call.sites?.[part] ?? { ...START, ...call.position };
}
