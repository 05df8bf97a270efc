import type { CallTarget, JsonObject } from '@belay/workflow-model';
import type { CallPolicy } from '../events.ts';

/** What one layer of the settings says about a tool or a method. */
export interface ToolRules {
  readonly repeatable?: boolean | undefined;
  readonly requiresApproval?: boolean | undefined;
  readonly idempotencyArgument?: string | undefined;
}

/**
 * Adds one layer of the settings to a policy. Any layer can require an approval or forbid repeats, and no other layer
 * can undo that.
 */
export function policyWith(policy: CallPolicy, rules: ToolRules = {}): CallPolicy {
  const { idempotencyArgument, requiresApproval } = rules;
  const stated = rules.repeatable ?? (idempotencyArgument === undefined ? undefined : true);
  return {
    ...policy,
    ...(stated !== undefined && { repeatable: stated && policy.repeatable !== false }),
    ...(requiresApproval && { requiresApproval }),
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
 * Whether some service requires an approval for the MCP tool behind this target. That holds even if the tool is called
 * directly, or through another service.
 */
export function isGatedByService(
  services: ReadonlyMap<string, { readonly server?: string; readonly methods: ReadonlyMap<string, ToolRules> }>,
  target: CallTarget,
): boolean {
  if (target.kind !== 'tool' && target.kind !== 'service') return false;
  const tool = target.kind === 'tool' ? target.tool : target.method;
  const server =
    target.kind === 'tool' ? target.server : (services.get(target.service) ?? { server: target.service }).server;
  if (server === undefined) return false;
  return [...services.values()].some(
    (service) => service.server === server && service.methods.get(tool)?.requiresApproval,
  );
}
