import type { LookupFunction } from 'node:net';
import { serveOnLoopback } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { createPoster } from './poster.ts';

const seen = [];
const { port, close } = await serveOnLoopback(({ url, headers }, response) => {
  seen.push([url, headers.authorization]);
  if (url === '/moved') response.writeHead(307, { location: `http://other.test:${port}/there` });
  response.end();
});
afterAll(close);

const toLoopback: LookupFunction = (_name, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);

test.each([
  ['is not made to a listed name that resolves to an unlisted private address', ['hook.test'], 'refused', []],
  ['follows no redirect to an unlisted host', ['hook.test', '127.0.0.1'], 'refused', [['/moved', 'secret']]],
  [
    'leaves its credentials behind when it is redirected to another origin',
    ['hook.test', 'other.test', '127.0.0.1'],
    'accepted',
    [
      ['/moved', 'secret'],
      ['/there', undefined],
    ],
  ],
])('a delivery %s', async (_, hosts, kind, requests) => {
  const poster = createPoster(hosts, toLoopback);
  const delivery = { url: `http://hook.test:${port}/moved`, headers: { authorization: 'secret' }, body: '{}' };
  const outcome = await poster.post(delivery, AbortSignal.timeout(20_000));
  poster.close();
  expect([outcome.kind, seen.splice(0)]).toEqual([kind, requests]);
});
