import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findModel } from '@belay/runtime';
import { afterAll, expect, test } from 'vitest';
import type { Environment } from './environment.ts';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-models-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(models: string, env: Environment = {}) {
  writeFileSync(join(folder, 'belay.yaml'), `models: ${models}`);
  return loadSettings(env, folder);
}

test.each([
  ['gpt-4o', 'ollama', 'llama3.2:3b'],
  ['fast', 'ollama', 'llama3.2:3b'],
  ['openai/gpt-4o', 'openai', 'gpt-4o'],
  ['o3-mini', 'openai', 'o3-mini'],
  ['claude-sonnet-4-5', 'anthropic', 'claude-sonnet-4-5'],
  ['gemini-2.5-pro', 'google', 'gemini-2.5-pro'],
  ['zai', 'zai', 'glm-4.6'],
  ['ollama/org/model', 'ollama', 'org/model'],
])('%s is at %s as %s', (name, provider, id) => {
  const { models } = load('{aliases: {gpt-4o: "ollama/llama3.2:3b", fast: gpt-4o}}', { ZAI_MODEL_ID: 'glm-4.6' });
  expect(findModel(models, name)).toMatchObject({ provider: { name: provider }, id });
});

test('keys are secrets, and one that is not set is only remembered by name', () => {
  const { models, secrets } = load(
    `
  providers:
    zai: { base_url: "http://127.0.0.1:1/v4/" }
    set: { base_url: "http://127.0.0.1:1", api_key: "\${MINE}" }
    unset: { base_url: "http://127.0.0.1:1", api_key: "\${ABSENT}" }
    proxy: { type: openai, base_url: "http://127.0.0.1:1" }`,
    { ZAI_API_KEY: 'the-zai-key\n', OPENAI_API_KEY: 'the-openai-key', GEMINI_API_KEY: '', MINE: 'my-own-key' },
  );
  const baseUrl = 'http://127.0.0.1:1';
  expect(['zai', 'set', 'unset', 'proxy'].map((name) => models.providers.get(name))).toEqual([
    { type: 'zai', baseUrl: `${baseUrl}/v4`, keyVariable: 'ZAI_API_KEY', apiKey: 'the-zai-key' },
    { type: 'openai-compatible', baseUrl, keyVariable: 'MINE', apiKey: 'my-own-key' },
    { type: 'openai-compatible', baseUrl, keyVariable: 'ABSENT' },
    { type: 'openai', baseUrl, usesResponses: false },
  ]);
  expect(models.providers.get('openai')).toMatchObject({ usesResponses: true, apiKey: 'the-openai-key' });
  expect(models.providers.get('google')).not.toHaveProperty('apiKey');
  expect(secrets.map(({ value }) => value)).toEqual(['the-openai-key', 'the-zai-key', 'my-own-key']);
});

test("a provider has its own headers and query, and a key among them replaces the built-in one's", () => {
  const { models, secrets } = load(
    `
  providers:
    openai:
      base_url: "http://127.0.0.1:1/openai/deployments/a/?api-version=2024-10-21&tier=low"
      headers: { api-key: "\${AZURE}" }
      query: { tier: 2, since: 2024-10-21, code: "\${CODE}" }`,
    { OPENAI_API_KEY: 'the-openai-key', AZURE: 'the-azure-key', CODE: 'a/long+function+code==' },
  );
  expect(models.providers.get('openai')).toEqual({
    type: 'openai',
    baseUrl: 'http://127.0.0.1:1/openai/deployments/a',
    usesResponses: false,
    headers: { 'api-key': 'the-azure-key' },
    query: { 'api-version': '2024-10-21', tier: '2', since: '2024-10-21', code: 'a/long+function+code==' },
  });
  expect(secrets.map(({ value }) => value)).toEqual(['a/long+function+code==', 'the-openai-key', 'the-azure-key']);
});

test.each([
  ['base_url: "${ABSENT}/v1"', 'ABSENT'],
  ['base_url: "http://127.0.0.1:1", headers: {api-key: "${env:ABSENT}"}', 'ABSENT'],
  ['base_url: "http://127.0.0.1:1", query: {v: "1.${ABSENT}"}', 'ABSENT'],
  ['base_url: "http://127.0.0.1:1", query: {v: "${ABSENT:-1} $${ABSENT} ${userHome}"}', undefined],
])('with %s, a variable that is not set is only remembered by name', (provider, name) => {
  expect(load(`{providers: {a: {${provider}}}}`).models.providers.get('a')?.unsetVariable).toBe(name);
});

test.each([
  ['{default: opnai/gpt-4o}', /1:19[^]*Did you mean "openai"/],
  ['{default: llama3}', /ollama\/llama3/],
  ['{default: "${WHICH}"}', /a problem[^]*WHICH is not set/],
  ['{aliases: {a: b, b: a}}', /cannot tell which provider/],
  ['{moderation: nobody}', /no model provider "nobody"/],
  ['{providers: {a: {}}}', /no "base_url"/],
  ['{providers: {a: {base_url: "localhost:1"}}}', /not an HTTP address/],
  ['{providers: {a: {base_url: "http://127.0.0.1/v1/chat/completions/"}}}', /ends in \/chat\/completions/],
  ['{providers: {zai: {api_key: $MY_KEY}}}', /Write "\$\{MY_KEY\}"/],
  ['{providers: {zai: {api: chat}}}', /only to the type openai/],
  ['{providers: {zai: {baseUrl: "http://127.0.0.1"}}}', /Did you mean "base_url"/],
])('models: %s is refused', (models, words) => {
  expect(() => load(models)).toThrow(words);
});

test('models.info holds by whichever name a model is called, and cached input costs as input unless it has a price', () => {
  const { models } = load(`{ aliases: { fast: gpt-4o }, info: {
    fast: { price: { input: 2, output: 8 } }, openai/gpt-4o: { context_window: 1000, images: false } } }`);
  const price = { input: 2, cachedInput: 2, cacheWrite: 2, output: 8 };
  expect([...models.info]).toEqual([['openai/gpt-4o', { contextWindow: 1000, images: false, price }]]);
});

test.each([
  ['{ nowhere/m: { images: false } }', /no model provider "nowhere"/],
  ['{ gpt-4o: { price: { input: 1 } } }', /output/],
  ['{ gpt-4o: { price: { input: -1, output: 1 } } }', /input/],
  ['{ gpt-4o: { context_window: 1 }, openai/gpt-4o: { context_window: 2 } }', /earlier entry/],
])('the models.info %s is refused', (info, words) => {
  expect(() => load(`{ info: ${info} }`)).toThrow(words);
});
