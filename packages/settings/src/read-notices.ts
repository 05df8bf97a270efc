import { isStrongSecret, type NoticeSettings, SECRET_RULE } from '@belay/runtime';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import { readNamespaces } from './read-tools.ts';
import type { noticeSchema } from './schema.ts';
import { readUrl } from './transport.ts';

export function readNotices(
  file: FileReading,
  written: Record<string, z.output<typeof noticeSchema>>,
): Map<string, NoticeSettings> {
  return new Map(
    Object.entries(written).map(([name, { url, secret, events, namespaces }]) => {
      const at = ['notices', name];
      const receiver = { url: readUrl(file, url, at), secret: readSecret(file, secret, [...at, 'secret']) };
      return [name, { ...receiver, events, ...readNamespaces(namespaces) }];
    }),
  );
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
