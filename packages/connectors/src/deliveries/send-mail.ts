import { once } from 'node:events';
import { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import type { EmailNotice, PostOutcome } from '@belay/runtime';
import { errorCode, messageOf } from '@belay/workflow-model';

interface Mail {
  readonly to: string;
  readonly subject: string;
  readonly text: string;
}

/** Sends one plain-text mail to one address. It is `refused` if the server said that it will never take it. */
export async function sendMail(
  { smtp, from }: Pick<EmailNotice, 'smtp' | 'from'>,
  { to, subject, text }: Mail,
  signal: AbortSignal,
): Promise<PostOutcome> {
  const { createTransport } = await import('nodemailer');
  const url = new URL(smtp);
  // The library cannot abort a send, so it is given a socket that can be closed under it.
  const socket = new Socket();
  const transport = createTransport({ ...connectionOf(url), socket, connectionTimeout: 15_000 });
  try {
    signal.throwIfAborted();
    await Promise.race([
      transport.sendMail({
        from,
        to: { name: '', address: to },
        subject,
        text,
        textEncoding: 'quoted-printable',
        // These ask for no out-of-office reply, which could quote the link.
        headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
      }),
      once(signal, 'abort').then(() => signal.throwIfAborted()),
    ]);
    return { kind: 'accepted' };
  } catch (error) {
    socket.destroy();
    // A spam filter may quote the link that it objects to, and this message is logged.
    const reason = messageOf(error).replace(/[\da-f]{20,}/gi, '…');
    return { kind: isFinal(error) ? 'refused' : 'failed', message: `${url.host} did not take the mail: ${reason}` };
  }
}

/** A 5xx to the login or to STARTTLS is about the settings and not the mail, which is kept until they are mended. */
function isFinal(error: unknown): boolean {
  const status = error instanceof Error && 'responseCode' in error ? Number(error.responseCode) : 0;
  return status >= 500 && status !== 530 && ['EENVELOPE', 'EMESSAGE'].includes(errorCode(error) ?? '');
}

/**
 * smtps: is TLS from the start. smtp: uses STARTTLS if the server offers it, and insists on it before sending a
 * password. A relay on this machine is spoken to in clear, since its certificate is seldom valid for `localhost`.
 */
export function connectionOf({ protocol, hostname, port, username, password, searchParams }: URL) {
  const flag = (name: string) => (searchParams.has(name) ? searchParams.get(name) === 'true' : undefined);
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
  const secure = flag('secure') ?? (protocol === 'smtps:' || port === '465');
  const requireTLS = flag('requireTLS') ?? (password !== '' && !isLocal && !flag('ignoreTLS'));
  const [name, servername] = [searchParams.get('name'), searchParams.get('tls.servername')];
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (secure ? 465 : 587)),
    secure,
    requireTLS,
    ignoreTLS: !requireTLS && (flag('ignoreTLS') ?? (isLocal && flag('tls.rejectUnauthorized') === undefined)),
    tls: { rejectUnauthorized: flag('tls.rejectUnauthorized') ?? true, ...(servername && { servername }) },
    ...(name && { name }),
    ...(username && { auth: { user: unescape(username), pass: unescape(password) } }),
  };
}
