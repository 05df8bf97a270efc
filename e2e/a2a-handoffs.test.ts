import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, expect, test } from 'vitest';
import { agentAt, loopbackServer, request, resultOf } from './a2a-peer.ts';
import { eventually, mcp, query, stackForFile, steps } from './stack.ts';

const AUDIENCE = 'https://receiver.example';
const [edwards, curve, forged] = await Promise.all([
  generateKeyPair('EdDSA'),
  generateKeyPair('ES256'),
  generateKeyPair('EdDSA'),
]);
const keys = [{ ...(await exportJWK(edwards.publicKey)), kid: 'EdDSA' }];
const sender = await loopbackServer(({ url }, response) =>
  url.startsWith('/down') ? response.writeHead(500).end() : response.end(JSON.stringify({ keys })),
);
afterAll(sender.close);

const trusted_issuers = ['', '/second', '/down'].map((path) => ({
  issuer: sender.url + path,
  scopes: ['run', 'read'],
}));
const own = await exportJWK((await generateKeyPair('ES256', { extractable: true })).privateKey);
const { api, ledger, project, database } = await stackForFile({
  settings: { a2a: { trusted_issuers } },
  env: { BELAY_PUBLIC_URL: AUDIENCE },
});
const replica = await project.serve('agent', { BELAY_SIGNING_KEY: JSON.stringify(own) });
await api.ok('POST', '/workflows', steps('pay', mcp('pay', 'effect', { label: '$input.label' })));

const now = () => Math.floor(Date.now() / 1000);
const claims = (changes = {}) => {
  const iat = now();
  const about = { workItemId: 'w1', fromAgent: 'desk', toAgent: 'billing' };
  return {
    iss: sender.url,
    aud: AUDIENCE,
    sub: 'handoff',
    jti: randomUUID(),
    iat,
    exp: iat + 60,
    ...about,
    ...changes,
  };
};
const sign = (changes = {}, { privateKey } = edwards, alg = 'EdDSA') =>
  new SignJWT(claims(changes)).setProtectedHeader({ alg, kid: alg }).sign(privateKey);
const bearing = (token: () => string | Promise<string>, url = api.url) =>
  agentAt(url, async () => ({ 'x-handoff-token': await token() }));
const peer = bearing(sign);

test.each([
  ['expired', () => sign({ iat: now() - 61, exp: now() - 1 })],
  ['long-lived', () => sign({ exp: now() + 3600 })],
  ['post-dated', () => sign({ iat: now() + 3600, exp: now() + 3630 })],
  ['endless', () => sign({ exp: undefined })],
  ['wrongly addressed', () => sign({ aud: 'https://other.example' })],
  ['from an unknown issuer', () => sign({ iss: `${sender.url}/unknown` })],
  ['for another purpose', () => sign({ sub: 'login' })],
  ['without an id', () => sign({ jti: undefined })],
  ['unsigned', () => new UnsecuredJWT(claims()).encode()],
  ['wrongly signed', () => sign({}, forged)],
  ['no JWT', () => 'words'],
])('a token that is %s gets 401 and creates nothing', async (_, token) => {
  const count = () =>
    query(database, 'SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM used_tokens) AS rows');
  const before = await count();
  expect(await bearing(token).refusal(request('run_pay', { label: 'refused' }))).toMatchObject({
    status: 401,
    code: 'unauthorized',
  });
  expect(await count()).toEqual(before);
});

test('a token is good once across replicas', async () => {
  const token = await sign();
  const replies = await Promise.all(
    [api.url, replica.url, api.url, replica.url].map((url) =>
      bearing(() => token, url).refusal(request('run_pay', { label: 'once' })),
    ),
  );
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 401, 401, 401]);
  expect(ledger.calls('once')).toHaveLength(1);
});

test("an issuer's new ES256 key is picked up, and keys that cannot be fetched are no refusal", async () => {
  await peer.ok('ListTasks', {});
  keys.push({ ...(await exportJWK(curve.publicKey)), kid: 'ES256' });
  expect((await bearing(() => sign({}, curve, 'ES256')).call('ListTasks', {})).status).toBe(200);
  expect((await bearing(() => sign({ iss: `${sender.url}/down` })).call('ListTasks', {})).status).toBe(503);
});

test('a handoff with no skill opens a work item here, stays working, and returns the answer to its issuer alone', async () => {
  const input = { prompt: 'How much?', data: { order: 1 }, schema: { type: 'object', required: ['amount'] } };
  const { id } = await peer.send({ data: { input } }, {}, { returnImmediately: true });
  await api.settled(id);
  const [item] = await api.items(id);
  expect(item).toMatchObject({ kind: 'input', ...input });
  expect((await peer.ok('GetTask', { id })).status.state).toBe('TASK_STATE_WORKING');
  expect((await peer.refusal({ data: { amount: 1 } }, { taskId: id })).error.code).toBe(-32_004);
  expect((await bearing(() => sign({ iss: `${sender.url}/second` })).call('GetTask', { id })).error.code).toBe(-32_001);
  await api.answer(item, { amount: 7 });
  await eventually(async () => expect(resultOf(await peer.ok('GetTask', { id }))).toEqual({ amount: 7 }));
  expect((await peer.refusal(request('commit', { source: 'x' }))).status).toBe(403);
});

test('replicas publish the same keys, an old one stays after a rotation, and no private part is shown', async () => {
  const published = async (url) => JSON.parse(await (await fetch(`${url}/.well-known/jwks.json`)).text()).keys;
  const [{ kid: old }] = (await published(api.url)).filter(({ alg }) => alg === 'EdDSA');
  const { kid } = await api.ok('POST', '/signing-key/rotate');
  const all = await published(replica.url);
  expect(kid).not.toBe(old);
  expect(new Set(all.map((key) => (key.x === own.x ? 'configured' : key.kid)))).toEqual(
    new Set(['configured', kid, old]),
  );
  expect(all.filter((key) => 'd' in key)).toEqual([]);
  expect(await query(database, 'SELECT id FROM signing_keys WHERE private_key IS NOT NULL')).toEqual([{ id: kid }]);
});
