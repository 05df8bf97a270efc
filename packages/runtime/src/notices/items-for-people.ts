/** What mail, its answer page and Slack have in common: who a person is to a work item, and how the item is shown. */
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { admits, isSamePerson, type Principal } from '../access/principal.ts';
import type { Person } from '../ports/operator-settings.ts';
import type { RunStore } from '../ports/run-store.ts';
import type { WorkItem } from '../work-items/item-view.ts';

/** What a link or a button is bound to. It changes when the item's arguments are edited. */
export function versionOf(item: WorkItem): string {
  return String(item.version);
}

/** Ties a decision to the version that the person saw, so that an edit which races with it is not approved unseen. */
export function forVersion(item: WorkItem, decision: JsonObject): JsonObject {
  // Without a version, an approval is refused once there has been an edit. So the first version need not be named.
  return item.version > 1 ? { ...decision, version: item.version } : decision;
}

/** Those whose approvals no edit has voided. */
export function approvedBy({ answers }: WorkItem): string[] {
  return answers.flatMap((answer) => (answer.approved && !answer.void ? [answer.by] : []));
}

export function isApprovedBy(item: WorkItem, name: string): boolean {
  return approvedBy(item).some((by) => isSamePerson(by, name));
}

/** An item that was closed by an edit keeps the arguments that it asked about. People are shown those that were approved. */
export function detailsOf({ kind, data, output }: WorkItem): Json {
  const edited = kind === 'approval' && isJsonObject(output) && output.approved === true && output.arguments;
  return isJsonObject(data) && edited && isJsonObject(edited) ? { ...data, arguments: edited } : data;
}

/** Who changed the arguments, and whether one more approval settles it. Empty for a plain approval by one person. */
export function describeProgress({ answers, quorum, status }: WorkItem): string {
  const editor = answers.findLast(({ edited }) => edited)?.by;
  const missing = quorum && quorum.needed > 1 && status === 'open' ? quorum.needed - quorum.given : 0;
  return [
    editor !== undefined && `The arguments were edited by ${editor}.`,
    missing > 0 && `It needs ${missing} more ${missing === 1 ? 'approval' : 'approvals'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * The person as the same approver as a key of that name, or null outside their namespaces. It is only ever used to
 * answer the one item that a link or a button names.
 */
export function principalOf(person: Person, way: 'mail' | 'slack', namespace: string): Principal | null {
  if (!admits(person, namespace)) return null;
  const { name, roles } = person;
  return { id: `${way}:${name}`, name, namespace, scopes: ['read', 'run', 'approve'], roles, isOperator: false };
}

export interface ItemOrigin {
  readonly workflowId: string;
  /** Whoever started the topmost run. */
  readonly askedBy: string;
}

export async function originOf(runs: RunStore, namespace: string, item: WorkItem): Promise<ItemOrigin> {
  const run = await runs.get({ runId: item.run_id, namespace });
  const topId = run?.ancestors[0];
  const top = topId === undefined ? run : await runs.get({ runId: topId, namespace });
  return { workflowId: run?.workflowId ?? 'a removed run', askedBy: top?.startedBy ?? 'unknown' };
}

const HEADINGS: Readonly<Record<WorkItem['kind'], string>> = {
  approval: 'Approval needed',
  input: 'Input needed',
  unknown_outcome: 'Unknown outcome',
  escalation: 'Decision needed',
  authorization: 'Consent needed',
};

export function headingOf({ kind }: WorkItem): string {
  return HEADINGS[kind];
}

/** A sentence that says how a closed item ended. */
export function describeEnd({ kind, status, output, answers, completed_by: by }: WorkItem): string {
  if (status === 'cancelled') return 'Cancelled before it was decided.';
  if (status === 'expired') return 'Expired: its time ran out.';
  if (by === null) return "Settled by the call's own late outcome.";
  const { approved, resolution }: JsonObject = kind !== 'input' && isJsonObject(output) ? output : {};
  if (kind === 'authorization') return approved === false ? `Declined by ${by}.` : 'Consent was given.';
  if (approved === true && answers.at(-1)?.edited) return `Approved by ${by}, who edited the arguments.`;
  if (typeof approved === 'boolean') return `${approved ? 'Approved' : 'Rejected'} by ${by}.`;
  return `Answered by ${by}${typeof resolution === 'string' ? `: ${resolution}` : ''}.`;
}

/** Controls, direction marks, lone surrogates, whatever draws nothing, and every blank but the space and the newline. */
const UNSEEN = /(?![ \n])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc]/gu;

/** Writes each character that a reader could not see, or that would reorder its neighbours, as `\uXXXX`. */
export function showText(text: string): string {
  return text.replace(UNSEEN, (found) =>
    found.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

/** JSON in which every character can be seen. It parses to the same value. */
export function showJson(value: Json, indent = 2): string {
  return showText(JSON.stringify(value, null, indent));
}
