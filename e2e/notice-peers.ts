import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '@belay/testkit';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server. `refuse` may give a status with which to turn a mail down. */
export async function startMailServer(options = {}) {
  const peer = { mails: [], attempts: [], refuse: (_to, _subject): number | undefined => undefined };
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onData(stream, { envelope, secure, user }, done) {
      void simpleParser(stream).then(({ subject, text, html }) => {
        const to = envelope.rcptTo.map(({ address }) => address).join();
        const mail = { to, subject, text, html, secure, user, links: text.match(/^http\S+\/answer\/\w+$/gm) ?? [] };
        const responseCode = peer.refuse(to, subject);
        peer.attempts.push(mail);
        if (responseCode) return done(Object.assign(new Error(`Blocked: ${mail.links[0]}`), { responseCode }));
        peer.mails.push(mail);
        return done();
      });
    },
    ...options,
  });
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(peer, { port: server.server.address().port, close: () => server.close() });
}

export const SLACK = { token: 'xoxb-stand-in-token', signing_secret: 'stand-in-signing-secret', channel: 'C0123' };

/** A stand-in for Slack's Web API, with its documented limits. `intercept` may answer a call itself, or delay it. */
export async function startSlack() {
  const peer = { calls: [], intercept: (_call, _response): unknown => undefined };
  const server = await serveOnLoopback(async (request, response) => {
    const call = { method: request.url.replace('/api/', ''), at: Date.now(), ...(await json(request)) };
    await peer.intercept(call, response);
    if (response.writableEnded) return;
    const error =
      request.headers.authorization === `Bearer ${SLACK.token}` ? faultOf(call, peer.calls) : 'invalid_auth';
    const ts = call.ts ?? `1700000000.${String(peer.calls.length).padStart(6, '0')}`;
    if (!error) peer.calls.push({ ...call, ts });
    response.setHeader('content-type', 'application/json');
    const result = call.method === 'chat.postEphemeral' ? { message_ts: ts } : { channel: call.channel, ts };
    response.end(JSON.stringify(error ? { ok: false, error } : { ok: true, ...result }));
  });
  return Object.assign(peer, server);
}

function faultOf({ method, channel, ts, user, text: fallback, blocks }, earlier) {
  if (!['chat.postMessage', 'chat.update', 'chat.postEphemeral'].includes(method)) return 'unknown_method';
  if (channel !== SLACK.channel) return 'channel_not_found';
  if (method === 'chat.update' && !earlier.some((call) => call.ts === ts)) return 'message_not_found';
  if (method === 'chat.postEphemeral' && !user) return 'invalid_arguments';
  if (fallback.length > 4000) return 'msg_too_long';
  const isBadButton = ({ type, text, value }) => type === 'button' && (text.text.length > 75 || value.length > 2000);
  const isBad = ({ text, elements }) =>
    text?.text === '' || text?.text.length > 3000 || elements?.length === 0 || elements?.some(isBadButton);
  return blocks.length > 50 || blocks.some(isBad) ? 'invalid_blocks' : undefined;
}

export const buttonsOf = ({ blocks }) => blocks.find(({ type }) => type === 'actions')?.elements ?? [];

/** Posts a click as Slack does. */
export function click(url, message, label, user, { secret = SLACK.signing_secret, ageSeconds = 0 } = {}) {
  const actions = buttonsOf(message).filter(({ text }) => text.text === label);
  const payload = { type: 'block_actions', user: { id: user }, channel: { id: message.channel }, actions };
  const body = new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
  const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  };
  return fetch(`${url}/slack/actions`, { method: 'POST', headers, body });
}
