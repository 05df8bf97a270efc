import { randomBytes, randomUUID } from 'node:crypto';
import { Encryption } from '@belay/auth';
import { createOAuth } from '@belay/connectors';
import { consentAs } from '@belay/testkit';
import { onTestFinished } from 'vitest';

export const ADA = { name: 'ada' };
const UNAUTHORIZED = { status: 401, header: 'Bearer error="invalid_token"' };
export const lacking = (scope) => ({ status: 403, header: `Bearer error="insufficient_scope", scope="${scope}"` });

const cipher = new Encryption([randomBytes(32)]);

/** A server with a name of its own, and a way to start OAuth clients for it as separate processes would. */
export function clusterFor(db, url, oauth = {}, kind = 'http') {
  const name = randomUUID();
  const key = { namespace: 'default', server: name, user: oauth.perUser ? 'ada' : null };
  const logged = [];
  const log = (...line) => logged.push(line);

  function start(changes = {}) {
    const { store = {}, publicUrl = 'http://127.0.0.1:7340' } = changes;
    const settings = { grant: 'authorization_code', perUser: false, ...oauth, ...changes.oauth };
    const definedAt = 'mcp_servers.crm.oauth in belay.yaml';
    const server = { name, kind, url: changes.url ?? url, headers: {}, oauth: settings, definedAt };
    const client = createOAuth({
      servers: new Map([[name, server]]),
      store: { ...db.store.oauth, ...store },
      cipher: changes.cipher ?? cipher,
      publicUrl: () => publicUrl,
      logger: { debug: log, info: log, warn: log, error: log },
    });
    onTestFinished(() => client.close());
    const begin = (whose = key) => client.consents.begin(whose, { actor: ADA });
    return {
      ...client,
      begin,
      get: (whose = key) => client.tokens.get(whose),
      rejected: (token, challenge = UNAUTHORIZED) => client.tokens.rejected(key, token, challenge),
      login: async (account = 'ada', whose = key) =>
        client.consents.finish(await answerTo(await begin(whose), account)),
    };
  }

  return {
    key,
    start,
    logged,
    /** Changes the grant's times, as if time had passed. */
    setDetails: (details) =>
      db.sql('UPDATE oauth_grants SET details = (details::jsonb || $2::jsonb)::text WHERE server = $1', name, details),
    audited: async () =>
      (await db.sql('SELECT action FROM audit_entries WHERE target = $1 ORDER BY at', name)).map(
        ({ action }) => action,
      ),
  };
}

/** The query with which the provider sends a browser back. */
export async function answerTo(address, account = 'ada', options = {}) {
  return new URL((await consentAs(account, address, { ...options, stopAt: '/oauth/callback' })).url).searchParams;
}
