import {
  type EmailNotice,
  isStrongSecret,
  NOTICE_EVENTS,
  type NoticeSettings,
  type Person,
  SECRET_RULE,
  type SlackNotice,
} from '@belay/runtime';
import { didYouMean } from '@belay/workflow-model';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import { isMailAddress } from './read-people.ts';
import { readNamespaces } from './read-tools.ts';
import type { noticeSchema } from './schema.ts';
import { readUrl } from './transport.ts';

type Written = z.output<typeof noticeSchema>;
type Place = readonly (string | number)[];

const KEYS: Record<Written['type'], Record<'needed' | 'optional', readonly (keyof Written)[]>> = {
  webhook: { needed: ['url', 'secret'], optional: [] },
  email: { needed: ['smtp', 'from'], optional: ['to', 'link_expiry'] },
  slack: { needed: ['token', 'signing_secret', 'channel'], optional: ['api_url'] },
};

const LINK_LIFE_MS = 7 * 86_400_000;
const LONGEST_LINK_LIFE_MS = 365 * 86_400_000;
/** The mail library has many more, some of which would write messages, and so their links, to the log. */
const SMTP_OPTION =
  /^(?:(?:secure|requireTLS|ignoreTLS|tls\.rejectUnauthorized)=(?:true|false)|(?:name|tls\.servername)=.+)$/;

/** With `takesAnswers`, Slack's signing secrets must be set, even if the notices' other variables need not be. */
export function readNotices(
  file: FileReading,
  written: Record<string, Written>,
  people: ReadonlyMap<string, Person>,
  takesAnswers: boolean,
): Map<string, NoticeSettings> {
  const notices = new Map<string, NoticeSettings>();
  for (const [name, notice] of Object.entries(written)) {
    const at = ['notices', name];
    if (!hasKeysOfType(file, notice, at)) continue;
    const { type, url = '', secret = '', events = NOTICE_EVENTS } = notice;
    const common = { events, ...readNamespaces(notice.namespaces) };
    if (type === 'email') notices.set(name, { ...common, ...readEmail(file, notice, at, people) });
    else if (type === 'slack') notices.set(name, { ...common, ...readSlack(file, notice, at, takesAnswers) });
    else
      notices.set(name, {
        ...common,
        type,
        url: readUrl(file, url, at),
        secret: readSecret(file, secret, [...at, 'secret']),
      });
  }
  return notices;
}

function hasKeysOfType(file: FileReading, notice: Written, at: Place): boolean {
  const { type } = notice;
  for (const [owner, { needed, optional }] of Object.entries(KEYS)) {
    const stray = owner === type ? undefined : [...needed, ...optional].find((key) => notice[key] !== undefined);
    if (stray === undefined) continue;
    const hint =
      type === 'slack' && stray === 'url'
        ? 'For the address of Slack\'s API, write "api_url".'
        : `Remove it, or write "type: ${owner}".`;
    refuse(file, [...at, stray], `"${stray}" does not apply to a notice of the type ${type}.`, hint, 'key');
    return false;
  }
  const missing = KEYS[type].needed.filter((key) => notice[key] === undefined).map((key) => `"${key}"`);
  if (missing.length > 0)
    refuse(file, at, `A notice of the type ${type} needs ${missing.join(' and ')}.`, 'Add what is missing.', 'key');
  return missing.length === 0;
}

function readEmail(file: FileReading, notice: Written, at: Place, people: ReadonlyMap<string, Person>): EmailNotice {
  const smtp = readValue(file, notice.smtp, [...at, 'smtp']);
  if (smtp !== null) checkSmtp(file, smtp, [...at, 'smtp']);
  const from = readValue(file, notice.from, [...at, 'from']);
  if (from !== null && !isMailAddress(/^[^<>\p{Cc}]*<(.*)>$/u.exec(from)?.[1] ?? from))
    refuse(
      file,
      [...at, 'from'],
      'This is not a mail address.',
      'Write belay@example.com, or Belay <belay@example.com>.',
    );
  // Where variables need not be set, a person's address may be missing for that reason alone.
  const known = [...people.values()].flatMap(({ name, email, roles }) =>
    email || !file.needsVariables ? [name, ...roles] : [],
  );
  const to = (notice.to ?? []).flatMap((given, index) => {
    const entry = readValue(file, given, [...at, 'to', index]);
    if (entry !== null && !known.includes(entry) && !isMailAddress(entry)) {
      const message = 'This is neither a mail address, nor the name or a role of a person who has an "email".';
      refuse(file, [...at, 'to', index], message, didYouMean(entry, known) ?? 'Add the person under "people".');
    }
    return entry ?? [];
  });
  if (notice.events?.includes('run.failed') && !notice.to?.length)
    refuse(
      file,
      [...at, 'events'],
      'Nobody would be mailed about run.failed.',
      'Add "to", with names, roles or addresses.',
    );
  const { link_expiry: linkLifeMs = LINK_LIFE_MS } = notice;
  if (linkLifeMs > LONGEST_LINK_LIFE_MS)
    refuse(
      file,
      [...at, 'link_expiry'],
      'A link can work for at most 365 days.',
      'Shorten it. Each reminder has a new link.',
    );
  return { type: 'email', smtp: smtp ?? '', from: from ?? '', to, linkLifeMs };
}

function checkSmtp(file: FileReading, smtp: string, at: Place): void {
  file.secrets.addUrl(smtp);
  const url = URL.parse(smtp);
  if (!url?.hostname || !/^smtps?:$/.test(url.protocol) || url.pathname.length > 1 || url.hash !== '') {
    const hint = 'Write smtp://USER:PASSWORD@HOST:587 or smtps://..., and percent-encode any / ? # in the password.';
    refuse(file, at, 'This is not an SMTP address.', hint);
  } else if ([...url.searchParams].some((option) => !SMTP_OPTION.test(option.join('=')))) {
    const hint =
      'It takes secure, requireTLS, ignoreTLS and tls.rejectUnauthorized (true or false), tls.servername and name.';
    refuse(file, at, 'This SMTP address has an option that Belay does not take.', hint);
  }
}

function readSlack(file: FileReading, notice: Written, at: Place, takesAnswers: boolean): SlackNotice {
  const read = (key: 'token' | 'signing_secret' | 'channel', reading = file) => {
    const value = readValue(reading, notice[key], [...at, key]);
    if (value !== null && !/^[!-~]+$/.test(value))
      refuse(
        file,
        [...at, key],
        `"${key}" is empty, or holds a space or a character that is not ASCII.`,
        'Check its value.',
      );
    if (value !== null && key !== 'channel') file.secrets.addKey(`slack_${key}`, value);
    return value;
  };
  return {
    type: 'slack',
    token: read('token') ?? '',
    signingSecret: read('signing_secret', { ...file, needsVariables: file.needsVariables || takesAnswers }),
    channel: read('channel') ?? '',
    apiUrl: readUrl(file, notice.api_url ?? 'https://slack.com/api', at, 'api_url').replace(/\/+$/, ''),
  };
}

/** Null if it names a variable that is not set, which has been reported where that matters. */
function readValue(file: FileReading, written: string | undefined, at: Place): string | null {
  const value = expandVariables(file, written ?? '', at);
  const isUnset = written?.match(/(?<!\$)\$\{[^{}]*\}/g)?.some((variable) => value.includes(variable));
  return isUnset ? null : value.trim();
}

function refuse(file: FileReading, at: Place, message: string, hint: string, part?: 'key'): void {
  reportProblem(file, at, { code: 'bad_notice', message, hint }, part);
}

function readSecret(file: FileReading, written: string, at: readonly string[]): string {
  const secret = expandVariables(file, written, at);
  // A variable that is not set stays as it was written, and has been reported where that matters.
  if (secret === written && written.includes('${')) return secret;
  file.secrets.addKey('notice_secret', secret);
  if (!isStrongSecret(secret)) {
    reportProblem(file, at, {
      code: 'bad_secret',
      message: `A notice's secret must be ${SECRET_RULE}.`,
      hint: 'Make one with: echo "whsec_$(openssl rand -base64 32)"',
    });
  }
  return secret;
}
