// The OAuth client against oidc-provider, which ends a grant when a refresh token is used twice.
import { randomBytes } from 'node:crypto';
import { Encryption } from '@belay/auth';
import { startOAuthProvider, startProtectedMcp } from '@belay/testkit';
import { BelayError } from '@belay/workflow-model';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { storeForFile } from '../../../../packages/store/test/support/test-store.ts';
import { ADA, answerTo, clusterFor, lacking } from './cluster.ts';

const db = await storeForFile();
const documents = new Map();
const CONFIGURED = { clientId: 'configured', clientSecret: 'a+secret/with%odd:characters' };
const provider = await startOAuthProvider({
  needsOfflineAccess: true,
  fetchClientDocument: async (url) => Response.json(documents.get(url)),
  clients: [
    {
      client_id: CONFIGURED.clientId,
      client_secret: CONFIGURED.clientSecret,
      grant_types: ['authorization_code', 'refresh_token'],
      redirect_uris: ['http://127.0.0.1:7340/oauth/callback'],
    },
  ],
});
const server = await startProtectedMcp(provider);
afterAll(() => [provider, server].forEach(({ close }) => close()));
beforeEach(() => {
  provider.requests.length = 0;
  provider.beforeAnswer = undefined;
});

const MACHINE = { grant: 'client_credentials', clientId: 'machine', clientSecret: provider.machine.client_secret };
const PATIENTLY = { timeout: 30_000 };

async function connected(oauth = {}) {
  const cluster = clusterFor(db, server.url, oauth);
  const first = cluster.start();
  expect(await first.login()).toMatchObject({ kind: 'granted', generation: 1 });
  return { ...cluster, first, token: await first.get() };
}

/** Holds the provider's answer to a refresh that it has carried out. */
function holdRefresh() {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  provider.beforeAnswer = ({ kind }) => kind === 'refresh_token' && (arrived.resolve(), released.promise);
  return { arrived: arrived.promise, release: released.resolve };
}

describe('consent', () => {
  test('discovery, registration and PKCE give a token for that server, and nothing is stored in clear', async () => {
    const { start, key, audited } = clusterFor(db, server.url);
    const [gateway, worker] = [start(), start()];
    expect(await worker.get()).toMatchObject({ kind: 'needs_consent', reason: 'missing', generation: 0 });
    const address = await gateway.begin(key);
    const dump = async () =>
      JSON.stringify(
        await Promise.all(['grants', 'clients', 'attempts'].map((table) => db.sql(`TABLE oauth_${table}`))),
      );
    const pending = await dump();
    const answer = await answerTo(address);
    expect(await start().consents.finish(answer)).toMatchObject({ kind: 'granted', key, actor: ADA });

    const token = await worker.get();
    expect(await provider.holderOf(token.value)).toMatchObject({ account: 'ada', resource: server.url });
    expect(await gateway.consents.status([key])).toMatchObject([
      { isConnected: true, generation: 1, grantedBy: 'ada' },
    ]);
    expect(await audited()).toEqual(['oauth.granted']);
    const stored = pending + (await dump());
    const secrets = [...provider.secrets(), answer.get('state'), provider.requests.at(-1).params.code_verifier];
    expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
  });

  test('gateways that begin at once register one client, and another when the public address changes', async () => {
    const { start } = clusterFor(db, server.url);
    const addresses = await Promise.all([start(), start(), start()].map(({ begin }) => begin()));
    expect(new Set(addresses.map((address) => new URL(address).searchParams.get('client_id'))).size).toBe(1);
    expect(provider.count('registration')).toBe(1);
    expect(await start({ publicUrl: 'http://localhost:7341' }).login()).toMatchObject({ kind: 'granted' });
    expect(provider.count('registration')).toBe(2);
  });

  test('with an HTTPS public address, the metadata document stands in for registration', async () => {
    const gateway = clusterFor(db, server.url).start({ publicUrl: 'https://belay.example' });
    documents.set('https://belay.example/oauth/client.json', await gateway.consents.clientMetadata());
    await gateway.login();
    const { value } = await gateway.rejected(await gateway.get());
    expect(await provider.holderOf(value)).toMatchObject({ clientId: 'https://belay.example/oauth/client.json' });
    expect(provider.count('registration')).toBe(0);
  });

  test('a state works once, and not after it has expired', async () => {
    const { start } = clusterFor(db, server.url);
    const answer = await answerTo(await start().begin());
    const results = await Promise.allSettled([start(), start()].map(({ consents }) => consents.finish(answer)));
    expect(
      results.map(({ value, reason }) => value?.kind ?? reason.code).toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(['bad_request', 'granted']);
    const late = await answerTo(await start().begin());
    await db.sql('UPDATE oauth_attempts SET expires_at = now()');
    for (const query of [late, new URLSearchParams('code=x')])
      await expect(start().consents.finish(query)).rejects.toMatchObject({ code: 'bad_request' });
    expect(provider.count('authorization_code')).toBe(1);
  });

  test.each([
    ['names another issuer', (query) => query.set('iss', server.url), /issuer/],
    ['lacks the promised issuer', (query) => query.delete('iss'), /issuer/],
  ])('the code of an answer that %s is not used', async (_, change, message) => {
    const { start, key } = clusterFor(db, server.url);
    const answer = await answerTo(await start().begin(key));
    change(answer);
    expect(await start().consents.finish(answer)).toMatchObject({
      kind: 'failed',
      message: expect.stringMatching(message),
    });
    expect(provider.count('authorization_code')).toBe(0);
  });

  test('of two callbacks that overlap, the first to store its token wins', async () => {
    const { start, audited } = clusterFor(db, server.url);
    const [slow, quick] = [await answerTo(await start().begin(), 'eve'), await answerTo(await start().begin(), 'ada')];
    const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
    provider.beforeAnswer = ({ params }) => params.code === slow.get('code') && (arrived.resolve(), released.promise);
    const late = start().consents.finish(slow);
    await arrived.promise;
    expect(await start().consents.finish(quick)).toMatchObject({ kind: 'granted', generation: 1 });
    released.resolve();
    expect(await late).toMatchObject({ kind: 'failed', message: expect.stringMatching(/another consent was given/) });
    expect(await provider.holderOf((await start().get()).value)).toMatchObject({ account: 'ada' });
    expect(await audited()).toEqual(['oauth.granted']);
  });

  test('discarding a key puts the consents that it held in the audit log', async () => {
    const { start, audited } = clusterFor(db, server.url);
    const cipher = new Encryption([randomBytes(32)]);
    await start({ cipher }).login();
    await db.store.credentials.discard(cipher.keyIds[0]);
    expect(await audited()).toEqual(['oauth.granted', 'oauth.lost']);
  });

  test('a refusal leaves the earlier consent as it was', async () => {
    const { first, token, start } = await connected();
    const answer = await answerTo(await first.begin(), 'ada', { deny: true });
    expect(await first.consents.finish(answer)).toMatchObject({ kind: 'denied' });
    expect(await start().get()).toEqual(token);
  });

  test("no user or namespace gets another's token", async () => {
    const { first, key, token } = await connected({ perUser: true });
    const bob = { ...key, user: 'bob' };
    for (const other of [bob, { ...key, namespace: 'other' }])
      expect(await first.get(other)).toMatchObject({ kind: 'needs_consent' });
    expect(await first.get({ ...key, user: null })).toMatchObject({ kind: 'refused' });
    await first.login('bob', bob);
    expect(await provider.holderOf((await first.get(bob)).value)).toMatchObject({ account: 'bob' });
    expect(await first.get()).toEqual(token);
    await db.sql(
      "UPDATE oauth_grants g SET secret = (SELECT secret FROM oauth_grants WHERE server = $1 AND user_name = 'ada'), version = 'moved' WHERE server = $1 AND user_name = 'bob'",
      key.server,
    );
    await vi.waitFor(async () => expect(await first.get(bob)).toMatchObject({ kind: 'not_sent' }), PATIENTLY);
  });

  test('a token is not used under other settings, nor lost to a process with the wrong key', async () => {
    const { start, token } = await connected();
    for (const changes of [
      { url: `${server.url}/other` },
      { oauth: { clientId: 'x' } },
      { oauth: { scopes: ['read'] } },
    ])
      expect(await start(changes).get()).toMatchObject({
        kind: 'needs_consent',
        message: expect.stringMatching(/settings have changed/),
      });
    const stranger = start({ cipher: new Encryption([randomBytes(32)]) });
    expect(await stranger.get()).toMatchObject({
      kind: 'not_sent',
      message: expect.stringMatching(/BELAY_ENCRYPTION_KEY/),
    });
    expect(await start().get()).toEqual(token);
  });

  test('a 403 asks once for the union of the scopes, and other calls go on meanwhile', async () => {
    const { first, token, start } = await connected();
    expect(await first.rejected(token, lacking('admin'))).toMatchObject({
      kind: 'needs_consent',
      reason: 'more_scope',
      generation: 1,
    });
    expect(await first.get()).toEqual(token);
    await start().login();
    const wider = await first.rejected(token, lacking('admin'));
    expect((await provider.holderOf(wider.value)).scopes.toSorted()).toEqual(['admin', 'read', 'write']);
    expect(await first.rejected(wider, lacking('admin'))).toMatchObject({
      kind: 'refused',
      code: 'insufficient_scope',
    });
  });

  test('a logout holds on every worker once it returns, and revokes the tokens', async () => {
    const { first, token, start, key, audited } = await connected();
    expect(await start().consents.forget(key, ADA)).toBe(true);
    expect(await first.get()).toMatchObject({ kind: 'needs_consent', reason: 'missing', generation: 1 });
    expect(await provider.holderOf(token.value)).toBeNull();
    expect(await start().consents.forget(key, ADA)).toBe(false);
    expect(await audited()).toEqual(['oauth.granted', 'oauth.logged_out']);
  });
});

describe('refresh', () => {
  test('a fresh token costs a call no statement', async () => {
    const { start } = await connected();
    const readGrants = vi.fn((ids) => db.store.oauth.readGrants(ids));
    const worker = start({ store: { readGrants } });
    const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
    try {
      for (let call = 0; call < 100; call++) expect(await worker.get()).toMatchObject({ kind: 'token' });
    } finally {
      clock.mockRestore();
    }
    expect(readGrants).toHaveBeenCalledOnce();
  });

  test('workers that all find a token about to expire refresh it once', async () => {
    const { start, token, setDetails } = await connected();
    await setDetails({ renewAt: 1 });
    // None claims the refresh until all three have read the same version.
    const together = Promise.withResolvers();
    let claims = 0;
    const writeGrant = async (write) => {
      if (++claims === 3) together.resolve();
      await together.promise;
      return db.store.oauth.writeGrant(write);
    };
    const workers = [1, 2, 3].map(() => start({ store: { writeGrant } }));
    const values = new Set((await Promise.all(workers.flatMap(({ get }) => [get(), get()]))).map(({ value }) => value));
    expect(values).toEqual(new Set([provider.accessTokens.at(-1)]));
    expect(values).not.toContain(token.value);
    expect(provider.count('refresh_token')).toBe(1);
  });

  test('a 401 on several workers is one refresh, however late it is reported', async () => {
    const { start, token, first } = await connected(CONFIGURED);
    const [next, same] = await Promise.all([first.rejected(token), start().rejected(token)]);
    expect([same, await start().rejected(token)]).toEqual([next, next]);
    expect(provider.count('refresh_token')).toBe(1);
    expect(await provider.holderOf((await first.rejected(next)).value)).toMatchObject({ account: 'ada' });
  });

  test('a worker that dies during a refresh costs a consent, and the refresh token is not used again', async () => {
    const { start, token, audited, key, first } = await connected();
    const held = holdRefresh();
    const stalled = start({ store: { extendClaim: async () => undefined } }).rejected(token);
    await held.arrived;
    await db.sql('UPDATE oauth_grants SET claimed_until = now() WHERE server = $1', key.server);
    const results = await Promise.all([start().get(), first.rejected(token)]);
    held.release();
    expect([...results, await stalled]).toMatchObject([1, 2, 3].map(() => ({ kind: 'needs_consent', reason: 'lost' })));
    expect(provider.count('refresh_token')).toBe(1);
    expect(await audited()).toEqual(['oauth.granted', 'oauth.lost']);
    expect(await first.login()).toMatchObject({ kind: 'granted', generation: 2 });
  });

  test('a slow refresh keeps its claim, also when more scope is asked for meanwhile', async () => {
    const { start, token, key } = await connected();
    const held = holdRefresh();
    const slow = start().rejected(token);
    await held.arrived;
    await db.sql('UPDATE oauth_grants SET claimed_until = now() WHERE server = $1', key.server);
    const isClaimed = 'SELECT FROM oauth_grants WHERE server = $1 AND claimed_until > now()';
    await vi.waitFor(async () => expect(await db.sql(isClaimed, key.server)).toHaveLength(1), PATIENTLY);
    await start().rejected(token, lacking('admin'));
    held.release();
    expect(await slow).toMatchObject({ kind: 'token', value: provider.accessTokens.at(-1) });
  });

  test('writes whose answers the database loses cost no consent', async () => {
    const { start, token } = await connected();
    let writes = 0;
    const writeGrant = async (write) => {
      const isWritten = await db.store.oauth.writeGrant(write);
      if (++writes % 2 === 1) throw new BelayError('database_unavailable', 'The connection broke.');
      return isWritten;
    };
    const next = await start({ store: { writeGrant } }).rejected(token);
    expect(await start().rejected(next)).toMatchObject({ kind: 'token' });
    expect([writes, provider.count('refresh_token')]).toEqual([4, 2]);
  });

  test('a process that stops finishes its refresh first', async () => {
    const { start, token, first } = await connected();
    const held = holdRefresh();
    void first.rejected(token);
    await held.arrived;
    const closing = first.close();
    held.release();
    await closing;
    expect(await start().get()).toMatchObject({ value: provider.accessTokens.at(-1) });
  });

  test('a logout during a refresh wins', async () => {
    const { start, token, key, first } = await connected();
    const held = holdRefresh();
    const refreshing = first.rejected(token);
    await held.arrived;
    await start().consents.forget(key, ADA);
    held.release();
    expect(await refreshing).toMatchObject({ kind: 'needs_consent' });
    expect(await provider.holderOf(provider.accessTokens.at(-1))).toBeNull();
  });

  test.each([429, 500, 503])("a provider's outage (%i) costs no consent", async (status) => {
    const { start, token, setDetails } = await connected();
    await setDetails({ renewAt: 1 });
    provider.refusals.push(status);
    expect(await start().get()).toEqual(token);
    await setDetails({ pause: null });
    provider.refusals.push(status);
    expect(await start().rejected(token)).toMatchObject({ kind: 'not_sent', retryAfterMs: 1000 });
    await setDetails({ pause: null });
    expect(await start().get()).toMatchObject({ value: provider.accessTokens.at(-1) });
    expect(provider.count('refresh_token')).toBe(1);
  });

  test('a grant that was revoked at the provider needs a new consent', async () => {
    const { first, token, key, audited } = await connected();
    await provider.revoke();
    expect(await first.rejected(token)).toMatchObject({ kind: 'needs_consent', reason: 'lost', generation: 1 });
    expect(await first.consents.status([key])).toMatchObject([{ isConnected: false, generation: 1 }]);
    expect(await audited()).toEqual(['oauth.granted', 'oauth.lost']);
  });

  test('a wrong client secret fails the call, and the consent works again once it is corrected', async () => {
    const { start, token } = await connected(CONFIGURED);
    const failure = await start({ oauth: { clientSecret: 'mistyped' } }).rejected(token);
    expect(failure).toMatchObject({
      kind: 'refused',
      message: expect.stringMatching(/Check client_id and client_secret/),
    });
    expect(await start().get()).toMatchObject({ value: provider.accessTokens.at(-1) });
  });
});

describe('client credentials', () => {
  test('workers share one token, renew it once, and widen it after a 403', async () => {
    const { start, setDetails } = clusterFor(db, server.url, MACHINE);
    const all = async () => new Set((await Promise.all([start().get(), start().get()])).map(({ value }) => value));
    expect(await all()).toEqual(new Set([provider.accessTokens.at(-1)]));
    await setDetails({ renewAt: 1 });
    expect(await all()).toEqual(new Set([provider.accessTokens.at(-1)]));
    expect(provider.count('client_credentials')).toBe(2);
    const worker = start();
    const wider = await worker.rejected(await worker.get(), lacking('admin'));
    expect(await provider.holderOf(wider.value)).toMatchObject({
      resource: server.url,
      scopes: ['read', 'write', 'admin'],
    });
    expect(await worker.rejected(wider, lacking('admin'))).toMatchObject({ code: 'insufficient_scope' });
    await expect(worker.begin()).rejects.toMatchObject({ code: 'invalid_request' });
  });

  test('token_url stands in for discovery', async () => {
    server.requests.length = 0;
    const worker = clusterFor(
      db,
      server.url,
      { ...MACHINE, tokenUrl: provider.tokenUrl, scopes: ['read'] },
      'rest',
    ).start();
    expect(await provider.holderOf((await worker.get()).value)).toMatchObject({
      resource: server.url,
      scopes: ['read'],
    });
    expect(server.requests).toEqual([]);
  });
});
