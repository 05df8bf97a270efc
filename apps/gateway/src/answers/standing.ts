import { describeEnd, isApprovedBy, mayAnswer, type Principal, versionOf, type WorkItem } from '@belay/runtime';

export interface Refusal {
  readonly reason: 'closed' | 'edited' | 'approved' | 'forbidden';
  readonly text: string;
}

/**
 * Why a person cannot answer the version of the item that their link or button names. Undefined if they can.
 * `button` is what they pressed, if anything: someone who has approved may still reject.
 */
export function refusalOf(
  principal: Principal,
  item: WorkItem,
  version: string,
  button?: string | null,
): Refusal | undefined {
  const { name, roles } = principal;
  if (item.status !== 'open') {
    const lead = item.completed_by === name ? 'You have answered this already.' : 'This is closed.';
    return { reason: 'closed', text: `${lead} ${describeEnd(item)}` };
  }
  if (versionOf(item) !== version)
    return { reason: 'edited', text: 'The arguments were edited after this message was sent. Use the newer message.' };
  if (mayAnswer(principal, item)) return undefined;
  if (isApprovedBy(item, name))
    return button === 'reject'
      ? undefined
      : { reason: 'approved', text: 'You have approved this already. It now needs someone else.' };
  const isNamed = item.approvers?.some((approver) => approver === name || roles.includes(approver)) ?? true;
  const why = isNamed
    ? 'its rules ask for someone else, such as a person other than the requester'
    : 'you are not among its approvers';
  return { reason: 'forbidden', text: `You may not answer this as ${name}: ${why}.` };
}
