import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { oauthServersOf } from '@belay/runtime';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-oauth-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(text: string, env = {}) {
  writeFileSync(join(folder, 'belay.yaml'), text);
  return loadSettings({ BELAY_CONFIG: join(folder, 'belay.yaml'), ...env }, folder);
}

const ADDRESS = 'url: "https://crm.example"';
const server = (oauth: string) => `mcp_servers: { crm: { ${ADDRESS}, oauth: ${oauth} } }`;
const ENDPOINTS = 'token_url: "https://id.example/t", authorization_url: "https://id.example/a"';

test.each([
  ['mcp_servers: { crm: { command: crm, oauth: true } }', /"oauth" applies only to a server that has a "url"/],
  ['services: { crm: { module: crm.js, oauth: true } }', /"oauth" applies only to a service that has a "url"/],
  [`a2a_agents: { crm: { ${ADDRESS}, headers: { authorization: x }, oauth: true } }`, /also under "headers"/],
  ['services: { crm: { url: "https://a:b@crm.example", oauth: true } }', /user and password/],
  [server('{ grant: client_credentials, client_id: a, client_secret: b, per_user: true }'), /same for every caller/],
  [server('{ grant: client_credentials, client_id: a }'), /need a "client_id" and a "client_secret"/],
  [server('{ client_secret: b }'), /has no "client_id"/],
  [server('{ client_id: a, client_secret: "${UNSET}" }'), /UNSET is not set/],
  [server('{ client_id: a, token_url: "https://id.example/t" }'), /needs an "authorization_url"/],
  [server(`{ ${ENDPOINTS} }`), /needs a "client_id"/],
  [server(`{ client_id: a, ${ENDPOINTS.replace('https', 'http')} }`), /unencrypted/],
  [server("{ scopes: ['a\"b'] }"), /not an OAuth scope/],
  [server('{ peruser: true }'), /"peruser".*per_user/s],
  [server('{ grant: password }'), /client_credentials/],
])('%s is refused', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('servers, imported servers, services and agents take oauth, and a client secret is masked', () => {
  writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ mcpServers: { mail: { url: 'https://mail.example' } } }));
  const settings = load(
    `import: [mcp.json]
mcp_servers: { mail: { oauth: { per_user: true, scopes: "read write" } }, open: { ${ADDRESS}, oauth: false } }
services: { erp: { ${ADDRESS}, oauth: { grant: client_credentials, client_id: 12345, client_secret: "\${ERP}" } } }
a2a_agents: { billing: { ${ADDRESS}, oauth: true } }`,
    { ERP: 'short' },
  );
  expect(Object.fromEntries([...oauthServersOf(settings)].map(([name, { oauth }]) => [name, oauth]))).toEqual({
    mail: { grant: 'authorization_code', perUser: true, scopes: ['read', 'write'] },
    erp: { grant: 'client_credentials', perUser: false, clientId: '12345', clientSecret: 'short' },
    'a2a:billing': { grant: 'authorization_code', perUser: false },
  });
  expect(settings.secrets).toEqual([{ name: 'ERP', value: 'short' }]);
});
