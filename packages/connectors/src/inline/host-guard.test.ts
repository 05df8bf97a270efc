import { isIP, type LookupFunction } from 'node:net';
import { isHostAllowed } from '@belay/runtime';
import { expect, it } from 'vitest';
import { caller, open, openLedger, serve } from '../../test/harness.ts';
import { hostGuard } from './host-guard.ts';

function resolvingTo(...addresses: string[]): LookupFunction {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_name, _options, done) => done(null, found);
}

function callAt(url: string, hosts: string[]) {
  const { send } = open(undefined, { connectors: { allow: { hosts, env: [] }, lookup: resolvingTo('127.0.0.1') } });
  const servers = [{ name: 'own', position: { line: 1, column: 1 }, kind: 'http', url: [url], headers: [] }] as const;
  return send({ kind: 'tool', server: 'own', tool: 'effect' }, {}, {}, caller('default', { servers }));
}

it.each([
  ['https://API.test./a', 'api.TEST', true],
  ['https://api.test', 'api.test:443', true],
  ['https://api.test', 'api.test:80', false],
  ['http://api.test:81', 'api.test', true],
  ['http://sub.api.test', 'api.test', false],
  ['http://api.test@other.test', 'api.test', false],
  ['ftp://api.test', 'api.test', false],
  ['http://[::1]:81', '::1', true],
  ['http://[::1]:81', '[::1]:82', false],
  ['http://xn--bcher-kva.test', 'bücher.test', true],
])('for %s and the entry %s, the name rule says %s', (url, entry, isAllowed) => {
  expect(isHostAllowed(new URL(url), [entry])).toBe(isAllowed);
});

// These only judge addresses. No socket is opened.
it.each([
  [['10.0.0.1', '169.254.0.1', '100.64.0.1', '0.0.0.0', '127.0.0.1', '224.0.0.1'], [], []],
  [['::1', '::', 'fd00::1', 'fe80::1%lo', '::ffff:10.0.0.1', '64:ff9b::a00:1', '::a00:1'], [], []],
  [['10.0.0.1', '11.0.0.1', '2a00::1'], [], ['11.0.0.1', '2a00::1']],
  [
    ['10.0.0.1', '10.0.0.2', 'fd00::1'],
    ['10.0.0.1:443', '10.0.0.2:80', 'fd00::1'],
    ['10.0.0.1', 'fd00::1'],
  ],
  [['10.0.0.1', '::1'], ['localhost'], ['::1']],
])('of %j, with %j listed too, a name may resolve to %j', async (addresses, listed, usable) => {
  const lookup = hostGuard('own', ['api.test', ...listed], resolvingTo(...addresses))(new URL('https://api.test'));
  const found = await new Promise((resolve) => lookup('api.test', { all: true }, (_error, result) => resolve(result)));
  expect(found).toMatchObject(usable.map((address) => ({ address })));
});

it.each(['http', 'sse'] as const)('over %s, reaches a loopback address only if it is listed too', async (transport) => {
  const ledger = openLedger();
  const { port } = await ledger.serve({ transport, revision: '2025-11-25' });
  const url = `http://api.test:${port}/mcp`;
  expect(await callAt(url, ['api.test'])).toMatchObject({ kind: 'refused', code: 'not_allowed' });
  expect(await callAt(url, ['api.test', `localhost:${port + 1}`])).toMatchObject({ code: 'not_allowed' });
  expect(ledger.calls()).toEqual([]);
  expect(await callAt(url, ['api.test', `127.0.0.1:${port}`])).toMatchObject({ kind: 'result' });
});

it('follows neither a redirect nor an SSE endpoint to a port that is not allowed', async () => {
  let reached = 0;
  const other = await serve((_request, response) => response.end(String(++reached)));
  const location = `http://127.0.0.1:${other}/mcp`;
  const redirecting = await serve((_request, response) => response.writeHead(307, { location }).end());
  const pointing = await serve(({ method }, response) => {
    if (method === 'POST') response.writeHead(405).end();
    else
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`event: endpoint\ndata: ${location}\n\n`);
  });
  for (const port of [redirecting, pointing]) {
    expect(await callAt(`http://127.0.0.1:${port}/mcp`, [`127.0.0.1:${port}`])).not.toMatchObject({ kind: 'result' });
  }
  expect(reached).toBe(0);
});
