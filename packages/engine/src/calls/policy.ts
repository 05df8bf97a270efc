import type { CallPolicy } from '../events.ts';

/** What one layer of the settings says about a tool or a method. */
export interface ToolRules {
  readonly repeatable?: boolean | undefined;
  readonly requiresApproval?: boolean | undefined;
  readonly idempotencyArgument?: string | undefined;
}

/** Where two layers disagree, the more careful one wins. */
export function policyWith(policy: CallPolicy, rules: ToolRules = {}): CallPolicy {
  const { idempotencyArgument, requiresApproval } = rules;
  const stated = rules.repeatable ?? (idempotencyArgument === undefined ? undefined : true);
  return {
    ...policy,
    ...(stated !== undefined && { repeatable: stated && policy.repeatable !== false }),
    ...(requiresApproval && { requiresApproval }),
  };
}
