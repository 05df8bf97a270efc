/**
 * The wording of mail. It is plain text with no HTML part. What users wrote is quoted with "> ", so that it cannot pass
 * for Belay's own words or link.
 */
import { approvedBy, describeProgress, headingOf, showJson, showText } from '@belay/runtime';
import type { MessageEntry } from '@belay/store';
import { type OpenItem, oneLine, summarizeFailures } from './entries.ts';

const LONGEST_QUOTE = 20_000;

export type LinkedItem = OpenItem & { readonly link: string };

export function itemsMail(items: readonly LinkedItem[], person: string, expiresAt: Date) {
  const until = `${expiresAt.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const footer = `Whoever has a link can answer as ${person}, so do not forward this mail.\nOpening a link changes nothing. It works until ${until}.`;
  const [only] = items;
  if (only?.item.kind === 'authorization' && items.length === 1)
    return mail(titleOf(only), [
      `${titleOf(only)}\nAsked by ${oneLine(only.askedBy, 200)}, at the step ${oneLine(only.item.step, 200)}.`,
      `Connect an account:\n\n${only.link}`,
      quote(oneLine(only.item.prompt, 2000)),
      'Every run that waits for the same consent then goes on. Do not forward this mail.',
    ]);
  if (only && items.length === 1) {
    const { item, link } = only;
    const approvers = approvedBy(item);
    return mail(titleOf(only), [
      `${titleOf(only)}\nAsked by ${oneLine(only.askedBy, 200)}, at the step ${oneLine(item.step, 200)}.`,
      approvers.length > 0 && `Approved so far by ${oneLine(approvers.join(', '), 1000)}.`,
      oneLine(describeProgress(item), 500),
      `Review and answer:\n\n${link}`,
      quoteWhole('The question is', showText(item.prompt)),
      item.data !== null && quoteWhole('The details are', showJson(item.data)),
      footer,
    ]);
  }
  const title = `${items.length} work items need your answer`;
  const list = items.map(
    (one) =>
      `${titleOf(one)}, asked by ${oneLine(one.askedBy, 100)}\n${one.link}\n${quote(oneLine(one.item.prompt, 200))}`,
  );
  return mail(title, [`${title}. Each link shows one of them in full.`, ...list, footer]);
}

export function failuresMail(entries: readonly MessageEntry[], namespace: string) {
  const { title, causes, rest } = summarizeFailures(entries);
  const list = causes.map(({ heading, message, url }) => `${heading}\n${url}\n${quote(message)}`);
  return mail(title, [`${title}, in the namespace ${namespace}.`, ...list, rest]);
}

function titleOf({ item, workflowId, isReminder }: OpenItem): string {
  return `${isReminder ? 'Reminder: ' : ''}${headingOf(item)}: ${oneLine(workflowId, 100)}`;
}

function mail(subject: string, paragraphs: readonly (string | false | undefined)[]) {
  // A mail reader would decode "=?...?=" in a subject, and show text that has not been through `showText`.
  return {
    subject: `[Belay] ${subject.replaceAll('=?', '= ?')}`,
    text: `${paragraphs.filter(Boolean).join('\n\n')}\n`,
  };
}

function quoteWhole(subject: string, text: string): string {
  return text.length > LONGEST_QUOTE ? `${subject} too long for a mail. The link shows everything.` : quote(text);
}

function quote(text: string): string {
  return `> ${text.replaceAll('\n', '\n> ')}`;
}
