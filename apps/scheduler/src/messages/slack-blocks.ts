/**
 * The wording of Slack's messages, in Block Kit. What users wrote goes only where Slack reads no markup: in `plain_text`,
 * and in the text of a preformatted block.
 */
import {
  approvedBy,
  consentUrlOf,
  describeEnd,
  describeProgress,
  detailsOf,
  headingOf,
  showJson,
  showText,
  versionOf,
  type WorkItem,
} from '@belay/runtime';
import type { MessageEntry } from '@belay/store';
import type { JsonObject } from '@belay/workflow-model';
import { type OpenItem, oneLine, summarizeFailures } from './entries.ts';

/** Slack's limit on the text of one block. */
const LONGEST_TEXT = 3000;
const MOST_LISTED = 10;

interface Button {
  readonly action: string;
  readonly label: string;
  readonly style: 'primary' | 'danger';
}

const RESOLUTIONS: readonly Button[] = [
  { action: 'retry', label: 'Retry', style: 'primary' },
  { action: 'fail', label: 'Fail', style: 'danger' },
];

const BUTTONS: Readonly<Record<WorkItem['kind'], readonly Button[]>> = {
  approval: [
    { action: 'approve', label: 'Approve', style: 'primary' },
    { action: 'reject', label: 'Reject', style: 'danger' },
  ],
  input: [],
  unknown_outcome: RESOLUTIONS,
  escalation: RESOLUTIONS,
  authorization: [],
};

interface Place {
  readonly notice: string;
  readonly namespace: string;
  readonly publicUrl: string;
}

/** The message for an item, open or closed. */
export function itemMessage({ item, workflowId, askedBy }: Omit<OpenItem, 'itemId' | 'version'>, place: Place) {
  const isOpen = item.status === 'open';
  const title = `${isOpen ? headingOf(item) : oneLine(describeEnd(item), 250).slice(0, -1)}: ${oneLine(workflowId, 100)}`;
  const prompt = showText(item.prompt);
  const promptFits = escaped(prompt).length <= LONGEST_TEXT;
  const consentLink = consentUrlOf(item);
  const details =
    item.data === null || consentLink !== undefined
      ? ''
      : [2, 0].map((indent) => showJson(detailsOf(item), indent)).find(fits);
  const isWhole = promptFits && details !== undefined;
  const isApproved = item.status === 'completed' && item.answers.at(-1)?.approved === true;
  // Beside a rejection or a timeout, the approvals that came before it would read as the decision.
  const approvers = isOpen || isApproved ? approvedBy(item) : [];
  const progress = describeProgress(item);
  // Nobody is offered a way to let through what they cannot see in full.
  const buttons = BUTTONS[item.kind].filter(({ style }) => isOpen && (isWhole || style === 'danger'));
  const value = JSON.stringify({
    notice: place.notice,
    namespace: place.namespace,
    id: item.id,
    version: versionOf(item),
  });
  return message(title, [
    section(`${title}\nAsked by ${oneLine(askedBy, 100)}, at the step ${oneLine(item.step, 100)}.`),
    prompt.trim() !== '' && section(promptFits ? prompt : oneLine(item.prompt, 500)),
    details ? preformatted(details) : false,
    !isWhole &&
      section('This is too long to show in full in Slack. See all of it by your mailed link, or in the console.'),
    isOpen && item.kind === 'input' && section('Answer by your mailed link, or in the console.'),
    isOpen && consentLink !== undefined && link(consentLink, 'Connect an account'),
    approvers.length > 0 && section(`Approved ${isApproved ? '' : 'so far '}by ${oneLine(approvers.join(', '), 500)}.`),
    progress !== '' && section(oneLine(progress, 500)),
    buttons.length > 0 && {
      type: 'actions',
      elements: buttons.map(({ action, label, style }) => ({
        type: 'button',
        action_id: action,
        text: plain(label),
        style,
        value,
      })),
    },
    link(`${place.publicUrl}/console/runs/${item.run_id}`, 'Open the run'),
  ]);
}

export function itemsDigest(items: readonly OpenItem[], { publicUrl }: Place) {
  const title = `${items.length} work items need a decision`;
  const listed = items.slice(0, MOST_LISTED);
  return message(title, [
    section(`${title}. Answer them by your mailed links, or in the console.`),
    ...listed.map(({ item, workflowId }) => section(`${oneLine(workflowId, 50)}: ${oneLine(item.prompt, 150)}`)),
    items.length > listed.length && section(`And ${items.length - listed.length} more.`),
    link(`${publicUrl}/console/inbox`, 'Open the inbox'),
  ]);
}

export function failuresMessage(entries: readonly MessageEntry[], { namespace }: Place) {
  const { title, causes, rest } = summarizeFailures(entries);
  return message(title, [
    section(`${title}, in the namespace ${namespace}.`),
    ...causes.flatMap(({ heading, message: text, url }) => [
      section(`${heading}\n${text}`, entries.length === 1 ? LONGEST_TEXT : 700),
      link(url, 'Open the run'),
    ]),
    rest !== undefined && section(rest),
  ]);
}

export function textMessage(text: string) {
  return message(text, [section(text)]);
}

/** `text` is what a notification shows. Slack reads mentions in it unless they are escaped. */
function message(text: string, blocks: readonly (JsonObject | false)[]): JsonObject {
  return { text: escaped(text), blocks: blocks.filter((block) => block !== false), parse: 'none' };
}

function fits(text: string): boolean {
  return text.length <= LONGEST_TEXT;
}

function section(text: string, longest = LONGEST_TEXT): JsonObject {
  const whole = escaped(text);
  const cut = () =>
    `${whole
      .slice(0, longest - 1)
      .replace(/&\w*$/, '')
      .toWellFormed()}…`;
  return { type: 'section', text: plain(whole.length > longest ? cut() : whole) };
}

function plain(text: string): JsonObject {
  return { type: 'plain_text', text, emoji: false };
}

function preformatted(text: string): JsonObject {
  return { type: 'rich_text', elements: [{ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] }] };
}

function link(url: string, label: string): JsonObject {
  return { type: 'context', elements: [{ type: 'mrkdwn', text: `<${escaped(url)}|${label}>`, verbatim: true }] };
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
