import type { WorkItem } from '@belay/client';

export function progressOf({ quorum }: WorkItem): string {
  return quorum ? `${quorum.given} of ${quorum.needed}` : '';
}

/** Lines that say what an approval has, and what it still needs. */
export function describeQuorum(item: WorkItem): string[] {
  const { quorum, answers, excluded, status } = item;
  if (!quorum) return [];
  const missing = status === 'open' ? quorum.rules.filter((rule) => rule.missing > 0) : [];
  return [
    `Approvals: ${progressOf(item)}`,
    ...answers.map(({ by, approved, edited, comment, void: isVoid }) => {
      const did = edited ? 'edited the arguments and approved' : approved ? 'approved' : 'rejected';
      return `  ${by} ${did}${isVoid ? ' (void after an edit)' : ''}${comment ? `: ${comment}` : ''}`;
    }),
    ...missing.map(
      (rule) =>
        `  Needs ${rule.missing} more from ${rule.approvers?.join(' or ') ?? 'anyone who may approve'}${rule.policy ? ` (${rule.policy})` : ''}`,
    ),
    ...(excluded.length > 0 ? [`  Not from ${excluded.join(' or ')}, who asked for the run`] : []),
  ];
}
