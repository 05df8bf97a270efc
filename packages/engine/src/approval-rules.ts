/** Counts approvals against rules. The engine and whoever takes an answer both use this, so they always agree. */
import { type ApprovalRule, jsonEquals } from '@belay/workflow-model';

/** One person's yes. A list of these has each person once. */
export interface Approval {
  readonly by: string;
  /** All that they held, since a rule that applies later may ask for any of them. */
  readonly roles: readonly string[];
  readonly at: number;
  readonly isRequester?: true;
}

type Rules = readonly ApprovalRule[];

export function mergeRules(...lists: (Rules | undefined)[]): Rules {
  const all = lists.flatMap((list) => list ?? []);
  return all.filter((rule, index) => all.findIndex((other) => jsonEquals(other, rule)) === index);
}

/** Whether the rule says who must approve, or how many. */
export function isDemanding({ approvers, count = 1, excludeRequester }: ApprovalRule): boolean {
  return approvers !== undefined || count > 1 || excludeRequester === true;
}

/** One rule's exclusion holds for the whole item, or the requester could still edit or refuse it. */
export function excludesRequester(rules: Rules): boolean {
  return rules.some((rule) => rule.excludeRequester);
}

function isNamed(approvers: readonly string[] | null | undefined, { by, roles }: Approval): boolean {
  return !approvers || [by, ...roles].some((held) => approvers.includes(held));
}

/** Those of the approvals that count for something under the rules. */
export function approvalsThatHold(rules: Rules, given: readonly Approval[]): Approval[] {
  const approvers = approversUnder(rules);
  return given.filter(
    (approval) => isNamed(approvers, approval) && !(approval.isRequester && excludesRequester(rules)),
  );
}

/** How many more approvals the rule needs. Someone who fits several rules counts for each. */
export function approvalsMissing(rule: ApprovalRule, all: Rules, given: readonly Approval[]): number {
  const fitting = approvalsThatHold(all, given).filter((approval) => isNamed(rule.approvers, approval));
  return Math.max((rule.count ?? 1) - fitting.length, 0);
}

/** The fewest further approvals that could meet every rule. */
export function approvalsNeeded(rules: Rules, given: readonly Approval[]): number {
  return Math.max(0, ...rules.filter(isDemanding).map((rule) => approvalsMissing(rule, rules, given)));
}

/** Who may answer. Null means anyone, which is so only if the named approvers alone might not be enough. */
function approversUnder(rules: Rules): string[] | null {
  const most = (some: Rules) => Math.max(0, ...some.map(({ count = 1 }) => count));
  const named = rules.filter(({ approvers }) => approvers);
  if (named.length === 0 || most(rules) > most(named)) return null;
  return [...new Set(named.flatMap(({ approvers = [] }) => approvers))];
}

export function shortest(rules: Rules, field: 'remindMs' | 'timeoutMs'): number | undefined {
  const times = rules.flatMap((rule) => rule[field] ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}

interface Terms {
  readonly approvers: readonly string[] | null;
  readonly rules?: Rules;
  readonly remindMs?: number;
}

/** What an approval's work item says of its rules. */
export function termsOf(rules: Rules = []): Terms {
  const remindMs = shortest(rules, 'remindMs');
  return {
    approvers: approversUnder(rules),
    ...(rules.some(isDemanding) && { rules }),
    ...(remindMs !== undefined && { remindMs }),
  };
}

/** An answer about a call's outcome can repeat the call, so it takes one of those who could approve it. */
export function termsOfOutcome(rules: Rules = []): Terms {
  return termsOf(rules.map(({ count: _count, timeoutMs: _timeout, ...who }) => who));
}
