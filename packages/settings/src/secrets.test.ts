import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileWorkflow } from '@belay/workflow-model';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';
import { secretsOfPlan } from './plan-secrets.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-secrets-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ENV = {
  LONG: 'sixteen-long-one',
  ORG: 'fifteen-letters',
  HOME: '/home/somebody/with/a/long/path',
  MY_TOKEN: 'token-value',
  DB_PASSWORD: 'hunter2',
  PROJECT_KEY: 'PAYMENTS',
  DB_URL: 'postgres://u:db-password@h/d',
  PIN: '731',
};

function load(yaml: string, env = {}) {
  writeFileSync(join(folder, 'belay.yaml'), yaml);
  return loadSettings({ ...ENV, ...env }, folder);
}

const byName = (secrets) => secrets.map(({ name, value }) => `${name}=${value}`).toSorted();
const of = (...names: string[]) => names.map((name) => `${name}=${ENV[name]}`);

function ofPlan(document: string, lists: string) {
  const { plan, errors } = compileWorkflow(`name: W\n${document}`);
  expect(errors).toEqual([]);
  return byName(secretsOfPlan(plan!, ENV, load(lists).secretLists));
}

test.each([
  ['command: x, env: {A: "${LONG}", B: "${ORG}"}', '', of('LONG')],
  ['command: x, env: {A: "${LONG}", B: "${ORG}"}', 'secrets: [ORG]\nnot_secrets: [LONG]', of('ORG')],
  ['command: x, env: {A: "${HOME}/x", DATA_DIR: "${LONG}"}', '', []],
  ['command: x, env: {AUTHOR: Somebody Else, MAX_TOKENS: "100000000", KEY_FILE: /etc/some.key}', '', []],
  ['command: x, env: {USE_TOKEN: "false", TOKEN_LIMIT: "4096", SORT_KEY: name}', '', []],
  ['command: x, env: {A: "${DB_PASSWORD}", B: "${PIN}"}', 'secrets: [PIN]', of('DB_PASSWORD', 'PIN')],
  ['command: x, env: {PROJECT_KEY: "${PROJECT_KEY}"}', '', of('PROJECT_KEY')],
  ['command: x, env: {PROJECT_KEY: "${PROJECT_KEY}"}', 'not_secrets: [PROJECT_KEY]', []],
  ['command: x, env: {A: "${DB_URL}"}', 'not_secrets: [DB_URL]', ['DB_URL=db-password']],
  ['command: x, env: {apiKey: literal-key, DB: "postgres://u:pw12@h/d"}', '', ['apiKey=literal-key', 'password=pw12']],
  ['command: x, args: ["${LONG}", "${MY_TOKEN}", --token, "${ORG}"]', '', of('MY_TOKEN', 'ORG')],
  ['command: x, args: [--api-key=first-one, A_SECRET=second-one]', '', ['--api-key=first-one', 'A_SECRET=second-one']],
  [
    'command: x, args: [--header, "Authorization: Bearer in-a-word", --name, long-enough]',
    '',
    ['Authorization=in-a-word'],
  ],
  ['url: "http://h", headers: {Authorization: "Bearer ${ORG}", Accept: text/plain}', '', of('ORG')],
  [
    'url: "http://u:pass%40word@h/?api_key=in-the-query&page=long-enough"',
    '',
    ['api_key=in-the-query', 'password=pass%40word', 'password=pass@word'],
  ],
])('the secrets of {%s} with %j are %j, in belay.yaml and in a workflow', (server, lists, secrets) => {
  const servers = `mcp_servers: {a: {${server}}}`;
  expect(byName(load(`${servers}\n${lists}`).secrets)).toEqual(secrets);
  expect(ofPlan(`${servers}\nsteps: [{id: done, type: end}]`, lists)).toEqual(secrets);
});

test.each([
  ['a: "${env:LONG}", b: "${env:ORG}", c: "${env:HOME}", d: "${env:MY_TOKEN}"', '', of('LONG', 'MY_TOKEN')],
  ['a: "${env:LONG}", b: "${env:ORG}"', 'secrets: [ORG]\nnot_secrets: [LONG]', of('ORG')],
  ['login: {password: "${env:ORG}"}', '', of('ORG')],
])("the secrets of a graph's {%s} with %j are %j", (params, lists, secrets) => {
  expect(ofPlan(`nodes: [{id: a, mcp_server: s, tool: t, params: {${params}}}]`, lists)).toEqual(secrets);
});

test("a variable under secrets needs no server, and not_secrets cannot lift Belay's own keys", () => {
  const own = { BELAY_ADMIN_KEY: 'sixteen-or-more-long', BELAY_API_KEY: 'another-key' };
  expect(byName(load('secrets: [ORG, UNSET]\nnot_secrets: [BELAY_ADMIN_KEY]', own).secrets)).toEqual([
    'BELAY_ADMIN_KEY=sixteen-or-more-long',
    'BELAY_API_KEY=another-key',
    ...of('ORG'),
  ]);
});
