import { type Site, START } from '../diagnostics/report.ts';
import type { CallBlock } from '../plan/blocks.ts';
import type { Plan, ToolOffer } from '../plan/plan.ts';
import { listBlocks } from '../plan/walk.ts';

/** Every service in the settings, by name. One with a `server` is that MCP server; any other cannot be checked. */
export type ServiceBindings = ReadonlyMap<string, { readonly server?: string | undefined }>;

/** A use of an MCP server: a call, or a tool that is offered to an agent. */
export interface ToolUse extends ToolOffer {
  readonly call?: CallBlock;
  readonly server: string;
  readonly tool: string | null;
}

export const NO_SERVICES: ServiceBindings = new Map();

export function serversUsed(plan: Plan, services = NO_SERVICES): string[] {
  return [...new Set(listToolUses(plan, services).map(({ server }) => server))];
}

export function listToolUses(plan: Plan, services: ServiceBindings): ToolUse[] {
  const calls = listBlocks(plan.root).flatMap((call) => {
    if (call.kind !== 'call' || (call.target.kind !== 'tool' && call.target.kind !== 'service')) return [];
    return [{ call, target: call.target, sites: { server: siteOf(call, 'server'), tool: siteOf(call, 'tool') } }];
  });
  return [...calls, ...(plan.offers ?? [])].flatMap((use) => {
    const { target } = use;
    if (target.kind === 'tool') return [{ ...use, server: target.server, tool: target.tool }];
    const { server } = services.get(target.service) ?? { server: target.service };
    return server === undefined ? [] : [{ ...use, server, tool: target.method }];
  });
}

export function siteOf(call: CallBlock, part: 'server' | 'tool' | 'arguments'): Site {
  return call.sites?.[part] ?? { ...START, ...call.position };
}
