import { createHash } from 'node:crypto';
import { consentAs } from '@belay/testkit';

const REDIRECT = 'http://127.0.0.1/oauth/callback';
const VERIFIER = 'v'.repeat(43);

export const CLIENT = {
  client_id: 'connectors',
  redirect_uris: [REDIRECT],
  grant_types: ['authorization_code', 'refresh_token'],
  token_endpoint_auth_method: 'none',
};

/** `AccessTokens` with no database, holding real tokens of the provider for one server. It refreshes only after a 401. */
export function tokensInMemory(provider, resource) {
  const grants = new Map();
  const common = { client_id: CLIENT.client_id, resource, redirect_uri: REDIRECT };
  const exchange = async (params) =>
    (await fetch(provider.tokenUrl, { method: 'POST', body: new URLSearchParams({ ...common, ...params }) })).json();
  const lacking = (user, reason) => {
    const generation = grants.get(user)?.generation ?? 0;
    return { kind: 'needs_consent', generation, reason, message: `No consent: ${reason}` };
  };
  const tokens = {
    refreshes: 0,
    beforeRefresh: undefined,
    async consent(account, user = null, scope = 'read write') {
      const code_challenge = createHash('sha256').update(VERIFIER).digest('base64url');
      const query = { ...common, response_type: 'code', scope, code_challenge, code_challenge_method: 'S256' };
      const address = `${provider.authorizationUrl}?${new URLSearchParams(query).toString()}`;
      const code = new URL((await consentAs(account, address, { stopAt: '/oauth/callback' })).url).searchParams.get(
        'code',
      );
      const issued = await exchange({ grant_type: 'authorization_code', code, code_verifier: VERIFIER });
      grants.set(user, { ...issued, generation: (grants.get(user)?.generation ?? 0) + 1 });
    },
    logout: (user = null) => grants.set(user, { generation: grants.get(user).generation }),
    async get({ user }) {
      const { access_token: value, generation } = grants.get(user) ?? {};
      return value ? { kind: 'token', value, generation } : lacking(user, 'missing');
    },
    async rejected({ user }, token, { status }) {
      if (status === 403) return lacking(user, 'more_scope');
      const { access_token, refresh_token, generation } = grants.get(user);
      if (access_token !== token.value) return tokens.get({ user });
      tokens.refreshes++;
      const failure = await tokens.beforeRefresh?.();
      if (failure) return failure;
      const issued = await exchange({ grant_type: 'refresh_token', refresh_token });
      grants.set(user, { ...issued, generation });
      return issued.error ? lacking(user, 'lost') : tokens.get({ user });
    },
  };
  return tokens;
}
