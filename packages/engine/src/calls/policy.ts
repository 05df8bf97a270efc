import type { ApprovalRule, CallTarget, JsonObject, ReconcileRule } from '@belay/workflow-model';
import { mergeRules } from '../approval-rules.ts';
import type { CallPolicy } from '../events.ts';

/** What one layer of the settings says about a tool or a method. */
export interface ToolRules {
  readonly repeatable?: boolean | undefined;
  readonly requiresApproval?: boolean | undefined;
  readonly approvals?: readonly ApprovalRule[] | undefined;
  readonly idempotencyArgument?: string | undefined;
  readonly reconcile?: ReconcileRule | undefined;
  readonly sameAs?: CallPolicy['sameAs'];
}

/**
 * Adds one layer of the settings to a policy. Any layer can require an approval or forbid repeats, and no other layer
 * can undo that.
 */
export function policyWith(policy: CallPolicy, rules: ToolRules = {}): CallPolicy {
  const { idempotencyArgument, requiresApproval, approvals, sameAs } = rules;
  const stated = rules.repeatable ?? (idempotencyArgument === undefined ? undefined : true);
  return {
    ...policy,
    ...(stated !== undefined && { repeatable: stated && policy.repeatable !== false }),
    ...(requiresApproval && { requiresApproval }),
    ...(approvals && { approvals: mergeRules(policy.approvals, approvals) }),
    ...(sameAs && { sameAs }),
  };
}

/** Which of a server's annotations make a tool repeatable: both, only `readOnlyHint`, or neither. */
export type AnnotationTrust = boolean | 'read_only';

export function isAnnotatedSafe(annotations: JsonObject | undefined, trust: AnnotationTrust): boolean {
  return (
    (trust !== false && annotations?.readOnlyHint === true) || (trust === true && annotations?.idempotentHint === true)
  );
}

/**
 * The approval that services require for the MCP tool behind this target, if any. That holds even if the tool is called
 * directly, or through another service.
 */
export function gateOfServices(
  services: ReadonlyMap<string, { readonly server?: string; readonly methods: ReadonlyMap<string, ToolRules> }>,
  target: CallTarget,
): { requiresApproval: true; approvals?: readonly ApprovalRule[] } | undefined {
  if (target.kind !== 'tool' && target.kind !== 'service') return undefined;
  const tool = target.kind === 'tool' ? target.tool : target.method;
  const server =
    target.kind === 'tool' ? target.server : (services.get(target.service) ?? { server: target.service }).server;
  if (server === undefined) return undefined;
  const gating = [...services.values()].filter(
    (service) => service.server === server && service.methods.get(tool)?.requiresApproval,
  );
  if (gating.length === 0) return undefined;
  const approvals = mergeRules(...gating.map(({ methods }) => methods.get(tool)?.approvals));
  return { requiresApproval: true, ...(approvals.length > 0 && { approvals }) };
}

/** The parts of the settings that can hold a rule for reconciling. */
interface RuleSettings {
  readonly servers: ReadonlyMap<string, { readonly tools: ReadonlyMap<string, ToolRules> }>;
  readonly services: ReadonlyMap<
    string,
    { readonly server?: string; readonly methods: ReadonlyMap<string, ToolRules> }
  >;
  readonly agents: ReadonlyMap<string, ToolRules>;
}

/**
 * The settings' rule for a call. A rule holds for a tool under each of its names. The name that the call uses comes
 * first, then the server, then any other service that is bound to it.
 */
export function findReconcileRule(settings: RuleSettings, target: CallTarget): ReconcileRule | undefined {
  if (target.kind === 'a2a' || target.kind === 'handoff') return ruleOf(settings.agents.get(target.agent));
  if (target.kind !== 'tool' && target.kind !== 'service') return undefined;
  const tool = target.kind === 'tool' ? target.tool : target.method;
  const service = target.kind === 'service' ? settings.services.get(target.service) : undefined;
  const server = target.kind === 'tool' ? target.server : service ? service.server : target.service;
  const own = ruleOf(service?.methods.get(tool));
  if (own || server === undefined) return own;
  const servers = ruleOf(settings.servers.get(server)?.tools.get(tool));
  if (servers) return servers;
  const keyArgument =
    service?.methods.get(tool)?.idempotencyArgument ??
    settings.servers.get(server)?.tools.get(tool)?.idempotencyArgument;
  for (const [name, other] of settings.services) {
    const method = other.server === server ? other.methods.get(tool) : undefined;
    // That service's settings may be what makes its probe repeatable.
    const rule = method && borrowRule(method, keyArgument);
    if (rule) return { server: name, ...rule };
  }
  return undefined;
}

/**
 * A method's rule, for the same call under another name. If that name does not put the key in the same argument, the
 * probe could miss the call's effect, so the call is never made again on its word.
 */
function borrowRule(from: ToolRules, keyArgument: string | undefined): ReconcileRule | undefined {
  const rule = ruleOf(from);
  if (!rule || from.idempotencyArgument === undefined || from.idempotencyArgument === keyArgument) return rule;
  const { retryAfterMs: _, ...withoutRepeat } = rule;
  return withoutRepeat;
}

function ruleOf(rules: ToolRules | undefined): ReconcileRule | undefined {
  return rules?.repeatable === true ? undefined : rules?.reconcile;
}

/**
 * A call that the settings reconcile is never repeated without a probe, whatever its step or its annotations say. Its
 * `idempotency_argument` then only gives the tool the key, to store.
 */
export function withReconciling(policy: CallPolicy, settings: RuleSettings, target: CallTarget): CallPolicy {
  return findReconcileRule(settings, target) ? { ...policy, repeatable: false, reconciles: true } : policy;
}
