/** The answers that an approval has had, and what one more does to them. */
import { type Approval, approvalsNeeded, digestOf, type ItemRequest } from '@belay/engine';
import { BelayError, isJsonObject, type Json, type JsonObject, jsonEquals } from '@belay/workflow-model';
import { isSamePerson, type Principal } from '../access/principal.ts';
import type { StoredItem } from '../ports/run-store.ts';

/** Each edit lets everyone answer again, so the list needs a limit of its own. */
const MOST_ANSWERS = 1000;

interface Answer extends Approval {
  readonly approved: boolean;
  /** The version that it is about. For an edit, that is the one that it made. */
  readonly version: number;
  readonly comment?: string;
  readonly edited?: true;
  /** Of the output as it was sent, to recognise a repeated request. */
  readonly digest?: string;
}

export interface Tally {
  readonly answers: readonly Answer[];
  /** The arguments in place of the request's, after an edit that left the item open. */
  readonly arguments?: JsonObject;
}

export function tallyOf({ answers }: StoredItem, { carried = [] }: Pick<ItemRequest, 'carried'>): Tally {
  const stored: Tally | null = JSON.parse(answers ?? 'null');
  return stored ?? { answers: carried.map((approval) => ({ ...approval, approved: true, version: 1 })) };
}

/** The approvals that no edit has voided. */
export function standing(answers: readonly Answer[], version: number): Approval[] {
  return answers
    .filter((answer) => answer.approved && answer.version === version)
    .map(({ by, roles, at, isRequester }) => ({ by, roles, at, ...(isRequester && { isRequester }) }));
}

export function hasGiven(stored: StoredItem, { name }: Principal, output: Json): boolean {
  return tallyOf(stored, {}).answers.some(({ by, digest }) => by === name && digest === digestOf(output));
}

/** An answer's `version` says what its sender saw. It is no part of what the run is given. */
export function withoutVersion(output: Json): Json {
  if (!isJsonObject(output) || !Number.isInteger(output.version)) return output;
  const { version: _, ...answer } = output;
  return answer;
}

/** Adds an answer that fits the item's schema. It throws if the answer is stale, or a second one. */
export function addAnswer(stored: StoredItem, { name, roles }: Principal, output: JsonObject, at: number) {
  const request: Pick<ItemRequest, 'data' | 'rules' | 'carried'> = JSON.parse(stored.request);
  const before = tallyOf(stored, request);
  const approved = output.approved === true;
  const shown = before.arguments ?? (isJsonObject(request.data) ? request.data.arguments : undefined);
  const given = approved && isJsonObject(output.arguments) ? output.arguments : undefined;
  const edit = given && !jsonEquals(given, shown) ? given : undefined;
  if (approved) {
    const hasSeenIt =
      output.version === undefined ? stored.version === 1 || (given && !edit) : output.version === stored.version;
    if (!hasSeenIt) {
      const message = `The work item is at version ${stored.version}, and this answer does not show that it is about that version. Read the item again, then approve with its "version" or its "arguments".`;
      throw new BelayError('item_changed', message);
    }
    if (!edit && standing(before.answers, stored.version).some(({ by }) => isSamePerson(by, name)))
      throw new BelayError('already_approved', `${name} has approved this already. It needs someone else's approval.`);
    if (before.answers.length >= MOST_ANSWERS)
      throw new BelayError('invalid_output', `The work item has had ${MOST_ANSWERS} answers. It can only be refused.`);
  }
  const version = stored.version + Number(edit !== undefined);
  const answer: Answer = {
    by: name,
    roles,
    at,
    approved,
    version,
    digest: digestOf(output),
    ...(stored.requesters.some((requester) => isSamePerson(requester, name)) && { isRequester: true }),
    ...(typeof output.comment === 'string' && { comment: output.comment }),
    ...(edit && { edited: true }),
  };
  const answers = [...before.answers, answer];
  const approvals = standing(answers, version);
  const staysOpen = approved && approvalsNeeded(request.rules ?? [], approvals) > 0;
  const edited = staysOpen || before.arguments ? (edit ?? before.arguments) : undefined;
  const tally: Tally = { answers, ...(edited && { arguments: edited }) };
  return {
    approvals,
    staysOpen,
    /** The run has these arguments already, from the edit that this answer agrees to. */
    repeatsEdit: before.arguments !== undefined && !edit,
    tally: { seenChanges: stored.changes, answers: JSON.stringify(tally), version },
  };
}
