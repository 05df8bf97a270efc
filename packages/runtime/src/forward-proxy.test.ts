import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fetchByProxyRules, proxyFor } from './forward-proxy.ts';

const BOTH = { HTTP_PROXY: 'http://plain.corp:3128', HTTPS_PROXY: 'secure.corp:8080' };

test.each([
  ['http://crm.example/mcp', BOTH, 'plain.corp:3128'],
  ['https://crm.example/mcp', BOTH, 'secure.corp:8080'],
  ['https://crm.example', { HTTP_PROXY: 'http://plain.corp' }, undefined],
  ['http://crm.example', { ...BOTH, http_proxy: 'http://lower.corp' }, 'lower.corp'],
  ['http://crm.example', { ...BOTH, http_proxy: '' }, undefined],
  ['http://localhost:11434', BOTH, undefined],
  ['http://127.0.0.2', BOTH, undefined],
  ['http://[::1]:80', BOTH, undefined],
  ['http://127.0.0.1.example', BOTH, 'plain.corp:3128'],
  ['http://127.0.0.1:9', { HTTP_PROXY: 'http://localhost:3128' }, 'localhost:3128'],
])('%s with %j goes through %s', (url, env, host) => {
  expect(proxyFor(new URL(url), env)?.host).toBe(host);
});

test.each([
  ['*', 'https://any.example', true],
  ['a.example, *', 'https://any.example', true],
  ['CRM.example', 'https://crm.example', true],
  ['crm.example', 'https://eu.crm.example.', true],
  ['.crm.example', 'https://crm.example', true],
  ['*.crm.example', 'https://eu.crm.example', true],
  ['crm.example', 'https://notcrm.example', false],
  ['other  crm.example:443', 'https://crm.example', true],
  ['crm.example:8443', 'https://crm.example', false],
  ['10.0.0.0/8', 'http://10.2.3.4:81', true],
  ['10.0.0.0/8', 'http://11.2.3.4', false],
  ['10.2.3.4:81', 'http://10.2.3.4:81', true],
  ['3.4', 'http://10.2.3.4', false],
  ['10.0.0.0/99,10.0.0.0/,,.', 'http://10.2.3.4', false],
  ['fd00::/8', 'http://[fd12::1]', true],
  ['[fd12:0::1]:80', 'http://[fd12::1]', true],
  ['fd12::1', 'http://[fd12::2]', false],
])('NO_PROXY=%s exempts %s: %s', (list, url, isExempt) => {
  expect(proxyFor(new URL(url), { ...BOTH, NO_PROXY: list }) === undefined).toBe(isExempt);
});

test.each([
  ['me:a%2Fb', 'me:a/b'],
  ['me:100%sure', 'me:100%sure'],
  ['token', 'token:'],
])('fetch gives the proxy the credentials %s', async (written, sent) => {
  const proxy = createServer(({ headers }, response) => response.end(headers['proxy-authorization']));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('http_proxy', `http://${written}@127.0.0.1:${proxy.address().port}`).stubEnv('no_proxy', '');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    proxy.close().closeAllConnections();
  });
  expect(await (await fetchByProxyRules('http://issuer.test', {})).text()).toBe(`Basic ${btoa(sent)}`);
});
