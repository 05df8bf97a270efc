import { z } from 'zod';
import type { ApprovalRule } from '../plan/approval-rule.ts';
import { parseDuration } from '../values/duration.ts';

const duration = z
  .union([z.string(), z.number()])
  .refine((written) => (parseDuration(written) ?? 0) > 0, 'must be seconds, or text such as "5 minutes"');

/** A policy's `approval`, and what may stand in place of `true` in any `requires_approval`. */
export const approvalSchema = z.strictObject({
  approvers: z.array(z.string().min(1)).min(1).optional().describe('The names or roles of those who may approve.'),
  count: z.int().min(1).max(100).optional().describe('How many different names must approve. The default is 1.'),
  exclude_requester: z.boolean().optional().describe('Whoever started the topmost run may not approve.'),
  remind: duration.optional().describe('How often to remind those who have not answered.'),
  timeout: duration.optional().describe('How long to wait for the approval.'),
});

export function toApprovalRule(written: z.infer<typeof approvalSchema>): ApprovalRule {
  const { approvers, count } = written;
  const remindMs = parseDuration(written.remind ?? null);
  const timeoutMs = parseDuration(written.timeout ?? null);
  return {
    ...(approvers && { approvers }),
    ...(count !== undefined && { count }),
    ...(written.exclude_requester && { excludeRequester: true }),
    ...(remindMs !== undefined && { remindMs }),
    ...(timeoutMs !== undefined && { timeoutMs }),
  };
}

/** Any `requires_approval`. */
export const gateSchema = z.union([z.boolean(), approvalSchema]);

export type WrittenGate = z.infer<typeof gateSchema>;

/** What these gates ask for beyond one answer from anyone. It is empty if none of them is a mapping. */
export function rulesOfGates(...gates: (WrittenGate | undefined)[]): { approvals?: readonly ApprovalRule[] } {
  const approvals = gates.flatMap((gate) => (typeof gate === 'object' ? [toApprovalRule(gate)] : []));
  return approvals.length > 0 ? { approvals } : {};
}

export function readGate(gate: WrittenGate | undefined) {
  return { ...(gate !== undefined && { requiresApproval: gate !== false }), ...rulesOfGates(gate) };
}
