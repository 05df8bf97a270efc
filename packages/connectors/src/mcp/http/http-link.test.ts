import { request as forward } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { http, open, openLedger, request, serve, until } from '../../../test/harness.ts';

it.each(['http', 'sse'] as const)('over %s, tells from the status whether a call may have run', async (transport) => {
  const { url } = await openLedger().serve({ transport });
  // Configured as Streamable HTTP either way, so the second is reached by falling back.
  const { call } = open(http(url));
  const kinds = { not_sent: [429], error: [400, 401, 403, 413], interrupted: [303, 307, 408, 500, 502, 503, 504] };
  for (const [kind, statuses] of Object.entries(kinds)) {
    for (const status of statuses) {
      expect(await call('effect', { http_status: status }), `HTTP ${status}`).toMatchObject({ kind });
    }
  }
  expect(await call('effect')).toMatchObject({ value: { count: 1 } });
});

it('follows the redirect that the handshake met, and sends a call straight to where that led', async () => {
  const ledger = openLedger();
  const target = await ledger.serve({ revision: '2025-11-25' });
  const redirected: string[] = [];
  const port = await serve(async (incoming, response) => {
    const { method, headers, url } = incoming;
    if (url !== '/old')
      return incoming.pipe(
        forward(target.url, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ).on('error', () => {}),
      );
    redirected.push(await text(incoming));
    return response.writeHead(307, { location: '/mcp' }).end();
  });
  expect(await open(http(`http://127.0.0.1:${port}/old`)).call('effect')).toMatchObject({ value: { count: 1 } });
  expect(redirected).toHaveLength(1);
});

it('passes on how long a busy server asks to be left alone', async () => {
  const port = await serve((_, response) => response.writeHead(429, { 'retry-after': '90' }).end());
  const outcome = await open(http(`http://127.0.0.1:${port}`)).call('effect');
  expect(outcome).toMatchObject({ kind: 'not_sent', retryAfterMs: 90_000 });
});

it.each(['http', 'sse'] as const)('over %s, replaces an expired session and lets its calls end', async (transport) => {
  const ledger = openLedger();
  const server = await ledger.serve({ transport, revision: '2025-11-25' });
  const { call } = open(http(server.url));
  const held = call('effect', { label: 'held', hold: 'gate' });
  await until(() => ledger.calls('held').length);
  await server.expireSessions();
  expect(await call('effect', { label: 'next' })).toMatchObject({ kind: 'not_sent' });
  expect(await call('effect', { label: 'next' })).toMatchObject({ value: { count: 1 } });
  ledger.release('gate');
  expect(await held).toMatchObject({ value: { count: 1 } });
});

it.each(['2026-07-28', '2025-11-25'] as const)('at %s, a broken stream ends only its own call', async (revision) => {
  const ledger = openLedger();
  const { call } = open(http((await ledger.serve({ revision })).url));
  const healthy = call('effect', { label: 'healthy', hold: 'gate' });
  const broken = call('progress', { label: 'broken', hold: 'gate', cut: 'now' });
  await until(() => ledger.calls().length === 2);
  ledger.release('now');
  expect(await broken).toMatchObject({ kind: 'interrupted' });
  ledger.release('gate');
  expect(await healthy).toMatchObject({ kind: 'result' });
  expect(ledger.calls()).toHaveLength(2);
});

it('resumes a broken stream where the server can, without sending the call again', async () => {
  const ledger = openLedger();
  const { call } = open(http((await ledger.serve({ revision: '2025-11-25', resumable: true })).url));
  const onProgress = () => ledger.release('now');
  expect(await call('progress', { cut: 'now', delay_ms: 100 }, { onProgress })).toMatchObject({ kind: 'result' });
  expect(ledger.calls()).toHaveLength(1);
});

it('does not send to a server that is down, and finds it again in another revision', async () => {
  const ledger = openLedger();
  const server = await ledger.serve({ revision: '2025-11-25' });
  const { call, prepare, connectors } = open(http(server.url));
  const prepared = await prepare('effect');
  await server.stop();
  expect(await connectors.listTools('it', 'default')).toMatchObject({ status: 'down' });
  const outcome = 'send' in prepared && (await prepared.send(request({})));
  expect(outcome).toMatchObject({ kind: 'not_sent' });
  expect(await call('effect')).toMatchObject({ kind: 'not_sent', message: expect.stringContaining('ECONNREFUSED') });
  await ledger.serve({ port: server.port });
  expect(await call('effect')).toMatchObject({ value: { count: 1 } });
});

it.each(['http', 'sse'] as const)('over %s, sends its headers and shows no credentials', async (kind) => {
  const server = await openLedger().serve({ transport: kind, token: 'right' });
  const url = `${server.url.replace('//', '//user:hush@')}?key=hush`;
  const callWith = (authorization: string) => open({ kind, url, headers: { authorization } }).call('effect');
  expect(await callWith('Bearer right')).toMatchObject({ kind: 'result' });
  const failures = [await callWith('Bearer hush'), await callWith('Bearer hush\nhush')];
  await server.stop();
  failures.push(await callWith('Bearer hush'));
  expect(failures).toMatchObject([
    { kind: 'refused', code: 'server_unauthorized' },
    { kind: 'refused', code: 'invalid_server' },
    { kind: 'not_sent', message: expect.stringContaining('ECONNREFUSED') },
  ]);
  expect(JSON.stringify(failures)).not.toContain('hush');
});

it.each([
  '/messages?session=12345678901234567890',
  '/messages?session=0a1b-123456789e999',
  '/12345678901234567890/post',
])(
  'over HTTP+SSE, posts to the address %s as the server gave it, though a part reads like a long number',
  async (endpoint) => {
    const posted: string[] = [];
    const port = await serve((incoming, response) => {
      if (incoming.method === 'GET')
        return response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(`event: endpoint\ndata: ${endpoint}\n\n`);
      posted.push(incoming.url);
      return response.writeHead(404).end();
    });
    await open({ kind: 'sse', url: `http://127.0.0.1:${port}/sse`, headers: {} }).call('effect');
    expect(new Set(posted)).toEqual(new Set([endpoint]));
  },
);
