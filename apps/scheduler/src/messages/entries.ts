/**
 * Who is told of an event by mail or in Slack, and what is stored until then. An entry only names its work item, so the
 * message shows the item as it is when sent, and a link is made only then.
 */

import {
  admits,
  type EmailNotice,
  type ItemOrigin,
  isPerson,
  isSamePerson,
  mayAnswer,
  type NoticeEvent,
  type Person,
  principalOf,
  type SlackNotice,
  showText,
  versionOf,
  type WorkItem,
} from '@belay/runtime';
import type { MessageEntry, NewEntry } from '@belay/store';
import { asText, isJsonObject, type JsonObject } from '@belay/workflow-model';

interface Audience {
  readonly name: string;
  readonly notice: EmailNotice | SlackNotice;
  readonly namespace: string;
  readonly people: ReadonlyMap<string, Person>;
}

export interface ItemEntry {
  readonly itemId: string;
  readonly version: string;
  readonly isReminder?: boolean;
}

/** An entry's item, which is still open and has not been edited since. */
export interface OpenItem extends ItemEntry, ItemOrigin {
  readonly item: WorkItem;
}

export function itemEntries(
  { name, notice, namespace, people }: Audience,
  item: WorkItem,
  event: NoticeEvent,
): NewEntry[] {
  if (item.status !== 'open') return [];
  const topic = item.kind === 'unknown_outcome' || item.kind === 'escalation' ? 'outcomes' : 'questions';
  const entry: ItemEntry = { itemId: item.id, version: versionOf(item), isReminder: event === 'work_item.reminder' };
  const recipients =
    notice.type === 'slack'
      ? ['']
      : [...people.values()].filter((person) => mayAnswerByMail(person, namespace, item)).map((person) => person.name);
  // With one key for an item and its reminders, they do not pile up while the mail server or Slack is away.
  const stored = { key: `${entry.itemId} ${entry.version}`, body: JSON.stringify(entry) };
  return recipients.map((recipient) => ({ queue: { notice: name, namespace, topic, recipient }, ...stored }));
}

export function mayAnswerByMail(person: Person, namespace: string, item: WorkItem): boolean {
  const principal = principalOf(person, 'mail', namespace);
  // Only the user can give a `per_user` consent. No person is a trigger, so all are told of what one lacks.
  const { user, user_id: id }: JsonObject = item.kind === 'authorization' && isJsonObject(item.data) ? item.data : {};
  if (typeof id === 'string' && isPerson(id) && !isSamePerson(asText(user ?? ''), person.name)) return false;
  return person.email !== undefined && principal !== null && mayAnswer(principal, item);
}

/** `body` is that of the webhook. It is stored whole, since retention may remove the run before it is sent. */
export function failureEntries(audience: Audience, runId: string, body: string): NewEntry[] {
  const { name, notice, namespace } = audience;
  const recipients = notice.type === 'slack' ? [''] : addressesOf(notice.to, audience);
  return recipients.map((recipient) => ({
    queue: { notice: name, namespace, topic: 'failures', recipient },
    key: runId,
    body,
  }));
}

function addressesOf(to: readonly string[], { people, namespace }: Audience): string[] {
  const addresses = to.flatMap((entry) => {
    const named = [...people.values()].filter(({ name, roles }) => name === entry || roles.includes(entry));
    if (named.length === 0) return [entry];
    return named.flatMap((person) => (admits(person, namespace) && person.email) || []);
  });
  return [...new Map(addresses.map((address) => [address.toLowerCase(), address])).values()];
}

interface Failure {
  readonly workflow_id: string;
  readonly url: string;
  readonly error: { readonly code: string; readonly message: string } | null;
}

const MOST_CAUSES = 10;

/** Failed runs, grouped by workflow and error code with the commonest first. Each group has one run as its example. */
export function summarizeFailures(entries: readonly MessageEntry[]) {
  const groups = new Map<string, { count: number; first: Failure }>();
  for (const { body } of entries) {
    const { data }: { data: Failure } = JSON.parse(body);
    const cause = oneLine(`${data.workflow_id} (${data.error?.code ?? 'failed'})`, 200);
    const group = groups.get(cause);
    groups.set(cause, { count: (group?.count ?? 0) + 1, first: group?.first ?? data });
  }
  const sorted = [...groups].toSorted(([, a], [, b]) => b.count - a.count);
  const causes = sorted.slice(0, MOST_CAUSES).map(([cause, { count, first }]) => ({
    heading: `${count} ${count === 1 ? 'run' : 'runs'} of ${cause}`,
    message: oneLine(first.error?.message ?? '', entries.length === 1 ? 2000 : 300),
    url: first.url,
  }));
  const others = sorted.slice(MOST_CAUSES).reduce((sum, [, { count }]) => sum + count, 0);
  return {
    title: entries.length === 1 ? `Run failed: ${sorted[0]?.[0]}` : `${entries.length} runs failed`,
    causes,
    rest: others > 0 ? `And ${others} more, of other workflows or with other errors.` : undefined,
  };
}

/** For headings and lists. An ellipsis shows where it was cut. */
export function oneLine(text: string, longest: number): string {
  const line = showText(text.slice(0, longest + 1).replace(/[\r\n]/g, ' '));
  return line.length > longest ? `${line.slice(0, longest).toWellFormed()}…` : line;
}
