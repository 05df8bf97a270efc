import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { CallRequest } from '@belay/runtime';
import { expect, it } from 'vitest';
import { httpService, open, openLedger, serve, until } from '../../test/harness.ts';

function bind(url: string) {
  const connectors = httpService('Stock', { url, headers: { 'X-Who': 'belay' } });
  const peer = open(undefined, { resultBytes: 1000, connectors });
  const call = (method = 'take', rest: Partial<CallRequest> = {}) =>
    peer.send({ kind: 'service', service: 'Stock', method }, { sku: 'é' }, rest);
  return { ...peer, call };
}

async function service(answer: (response: ServerResponse) => unknown) {
  const seen: (Pick<IncomingMessage, 'url' | 'method' | 'headers'> & { body: string })[] = [];
  const port = await serve(async (request, response) => {
    seen.push({ url: request.url, method: request.method, headers: request.headers, body: await text(request) });
    answer(response);
  });
  return { ...bind(`http://127.0.0.1:${port}/v1/?tenant=a`), seen };
}

it('posts JSON to the method as one segment, under a key that a header can hold', async () => {
  const { call, seen, policyOf } = await service((response) => response.end('\ufeff{"id":12345678901234567890}'));
  const outcome = await call('../a b?', { idempotencyKey: 'run/支払#1%\n' });
  expect(outcome).toEqual({ kind: 'result', value: { id: '12345678901234567890' } });
  for (const method of ['', '.', '..']) expect(await call(method)).toMatchObject({ code: 'unknown_method' });
  const headers = { 'idempotency-key': 'run/%E6%94%AF%E6%89%95#1%25%0A', 'x-who': 'belay' };
  expect(seen).toMatchObject([{ method: 'POST', url: '/v1/..%2Fa%20b%3F?tenant=a', body: '{"sku":"é"}', headers }]);
  expect(await policyOf({ kind: 'service', service: 'Stock', method: 'take' })).toEqual({ server: 'Stock' });
});

it.each([
  [204, 'text/plain', '', { kind: 'result', value: null }],
  [200, 'text/plain', 'OK', { kind: 'result', value: 'OK' }],
  [200, 'application/json', '{"cut":', { kind: 'interrupted' }],
  [200, 'text/plain', 'x'.repeat(1500), { kind: 'refused', code: 'limit_exceeded' }],
  [200, 'text/plain', 'x'.repeat(100_000), { kind: 'refused', code: 'limit_exceeded' }],
  [303, 'text/plain', '', { kind: 'interrupted' }],
  [307, 'text/plain', '', { kind: 'interrupted', message: expect.stringContaining('Give the final url') }],
  [409, 'application/json', '{"error":{"message":"Sold out"}}', { kind: 'error', message: 'Sold out' }],
  [422, 'application/problem+json', '{"title":"Bad","detail":"No sku"}', { kind: 'error', message: 'No sku' }],
  [500, 'text/plain', 'Disk full\n', { kind: 'interrupted', message: expect.stringMatching(/HTTP 500: Disk full$/) }],
  [404, 'text/html', '<p>/v1</p>', { kind: 'error', message: expect.stringContaining('HTTP 404') }],
  [429, 'text/plain', '', { kind: 'not_sent' }],
  [503, 'text/plain', '', { kind: 'interrupted' }],
  [502, 'text/plain', '', { kind: 'interrupted' }],
  [504, 'text/plain', '', { kind: 'interrupted' }],
])('reads HTTP %i with %s honestly, and sends nothing twice (%#)', async (status, type, body, outcome) => {
  const headers = { 'content-type': type, location: '/elsewhere' };
  const { call, seen } = await service((response) => response.writeHead(status, headers).end(body));
  expect(await call()).toMatchObject(outcome);
  expect(seen).toHaveLength(1);
});

it('tells a refused connection from one that broke', async () => {
  const stopped = await openLedger().serve();
  await stopped.stop();
  expect(await bind(stopped.url).call()).toMatchObject({ kind: 'not_sent' });
  const before = await service((response) => response.destroy());
  const during = await service((response) => response.write('12', () => response.destroy()));
  expect([await before.call(), await during.call()]).toMatchObject([{ kind: 'interrupted' }, { kind: 'interrupted' }]);
});

it('gives up on a silent service at the timeout, on abort and on close', async () => {
  const { call, seen, connectors } = await service(() => {});
  const abort = new AbortController();
  const [aborted, closed] = [call('a', { signal: abort.signal }), call('b')];
  await until(() => seen.length === 2);
  expect(await call('c', { timeoutMs: 20 })).toMatchObject({ kind: 'timed_out' });
  abort.abort();
  expect(await aborted).toMatchObject({ kind: 'interrupted' });
  await connectors.close();
  expect(await closed).toMatchObject({ kind: 'interrupted' });
});
