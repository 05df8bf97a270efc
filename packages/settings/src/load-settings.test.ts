import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BelayError } from '@belay/workflow-model';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import type { Environment } from './environment.ts';
import { loadSettings } from './load-settings.ts';
import { settingsJsonSchema } from './schema.ts';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'belay-settings-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

function write(name: string, text: string): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

function load(yaml: string, env: Environment = {}, expand = true) {
  write('belay.yaml', yaml);
  return loadSettings(env, folder, { expand });
}

function refusal(yaml: string, env: Environment = {}): BelayError {
  try {
    load(yaml, env);
  } catch (error) {
    if (error instanceof BelayError && error.code === 'bad_settings') return error;
    throw error;
  }
  throw new Error('The settings were accepted.');
}

test('with no file and empty variables, everything has its default', () => {
  expect(loadSettings({ BELAY_PORT: '', BELAY_CONFIG: '' }, folder)).toMatchObject({
    configFile: null,
    home: join(folder, '.belay'),
    workspace: join(folder, 'workspace'),
    port: 7340,
    portIsSet: false,
    limits: { document: { bytes: 8 * 2 ** 20 }, runBytes: 256 * 2 ** 20, callTimeoutMs: 600_000 },
    worker: { maxRuns: 1000, maxConnectedRuns: 100, leaseMs: 6000, drainMs: 30_000, cancelGraceMs: 10_000 },
  });
});

test('port 0 counts as set, and a file of empty keys is fine', () => {
  expect(load('mcp_servers:\nlimits:\nimport:\n', { BELAY_PORT: '0' })).toMatchObject({ port: 0, portIsSet: true });
  expect(load('# nothing yet\n').servers.size).toBe(0);
});

test('paths are relative to the settings file, and loose spellings are understood', () => {
  write(
    'etc/b.yaml',
    `workflows: flows
limits: {input_size: 2 kB, result_size: 1.5MiB}
mcp_servers:
  a: {command: ./run, args: [--version, 1.10], env: {DEBUG: true, X: "\${NONE:-d} $\${Y}"}, connection: Shared}
  b: {url: "http://\${HOST}/mcp", transport: SSE, trust_annotations: no, namespaces: eu, tools: {t: {repeatable: yes}}}`,
  );
  const settings = loadSettings({ BELAY_CONFIG: 'etc/b.yaml', HOST: 'localhost:1' }, folder);
  const etc = join(folder, 'etc');
  expect(settings).toMatchObject({
    workflows: [join(etc, 'flows')],
    limits: { inputBytes: 2000, resultBytes: 1_572_864 },
  });
  expect(settings.servers.get('a')?.transport).toEqual({
    kind: 'stdio',
    command: join(etc, 'run'),
    args: ['--version', '1.10'],
    env: { DEBUG: 'true', X: 'd ${Y}' },
    cwd: etc,
  });
  expect(settings.servers.get('b')).toEqual({
    transport: { kind: 'sse', url: 'http://localhost:1/mcp', headers: {} },
    trustAnnotations: false,
    namespaces: ['eu'],
    tools: new Map([['t', { repeatable: true }]]),
  });
});

test.each([
  ['mcp_server: {}', 'Did you mean "mcp_servers"?'],
  ['mcpServers: {}', 'Did you mean "mcp_servers"?'],
  ['retention: 30', 'must have a unit'],
  ['retention: 6M', 'give months as days'],
  ['retention: 6 m', 'give months as days'],
  ['allow: { env: [A, HOOK], webhook_secrets: [HOOK] }', 'could then read it'],
  ['allow: { env: [HOOK], webhook_secrets: [{ variable: HOOK }] }', 'could then read it'],
  ['{ secrets: [A], not_secrets: [A] }', 'both secrets and not_secrets'],
  ['auth: { oidc: { issuer: "https://a.test", audience: a, scope_prefix: "my app:" } }', 'with no space'],
  ['auth: { oidc: { issuer: "https://a.test", audience: a, scope_prefix: "${env:A}/" } }', 'cannot hold a variable'],
  ['retention: soon', 'must be a duration'],
  ['notices: { ops: { url: "http://localhost", secret: short } }', 'at least 16 bytes'],
  ['notices: { ops: { url: nowhere, secret: long-enough-to-sign } }', 'not an HTTP address'],
  ['notices: { ops: { url: "http://localhost", secret: long-enough-to-sign, events: run.faild } }', 'run.failed'],
  ['notices: { ops: { url: "http://localhost" } }', 'needs "secret"'],
  ['notices: { m: { smtp: "smtp://h", from: a@b.c } }', 'type: email'],
  ['notices: { m: { type: email, smtp: "http://h", from: a@b.c } }', 'not an SMTP address'],
  ['notices: { m: { type: email, smtp: "smtp://h?debug=true", from: a@b.c } }', 'an option that Belay does not take'],
  ['notices: { m: { type: email, smtp: "smtp://h", from: belay } }', 'not a mail address'],
  ['notices: { m: { type: email, smtp: "smtp://h", from: a@b.c, to: [ops] } }', 'neither a mail address'],
  ['notices: { m: { type: email, smtp: "smtp://h", from: a@b.c, events: [run.failed] } }', 'Add "to"'],
  ['notices: { s: { type: slack, token: t, signing_secret: s, channel: C1, url: "http://h" } }', 'api_url'],
  ['notices: { s: { type: slack, token: t, signing_secret: "${NONE:-}", channel: C1 } }', 'is empty'],
  ['people: { Admin: {} }', 'stands for the operator'],
  ['people: { ann: { roles: [admin] } }', 'stands for the operator'],
  ['people: { ann: { slack: U1 }, bob: { slack: U1 } }', 'ann has the same Slack member id'],
  ['people: { ann: { email: a@b.c }, bob: { email: A@b.c } }', 'ann has the same mail address'],
  ['people: { ann: { email: "a@b.c, d@e.f" } }', 'not a mail address'],
  ['people: { ann: { slack: "@ann" } }', 'not a Slack member id'],
  ['mcp_servers: {a: {command: x, pool: eu, connection: per_run}}', 'A per_run server cannot'],
  ['mcp_servers: {a: {command: x, rate_limit: 5/week}}', 'at most a day'],
  ['mcp_servers: {a: {command: x, tools: {t: {rate_limit: 100}}}}', 'calls per time'],
  ['mcp_servers: {a: {command: x, connection: per_rn}}', 'per_run'],
  ['mcp_servers: {a: }', 'neither'],
  ['mcp_servers: {a: {command: x, url: "http://x"}}', 'both'],
  ['mcp_servers: {a: {url: "localhost:1"}}', 'not an HTTP address'],
  ['mcp_servers: {a: {command: x, env: {A: "${NONE}"}}}', 'belay.yaml:1:40: error: The environment variable NONE'],
  ['limits: {run_size: lots}', 'must be a size'],
  ['worker: {lease: 0}', 'longer than zero'],
  ['limits: {call_timeout: 30 days}', 'at most 24 days'],
  ['import: none.json', 'does not exist'],
])('%s is refused with one clear problem', (yaml, words) => {
  const { message, diagnostics } = refusal(yaml);
  expect(message).toContain(words);
  expect(diagnostics).toHaveLength(1);
});

test("a webhook's secret is masked, and it and a notice are for the default namespace unless they name others", () => {
  const notice = 'url: "http://localhost", secret: "${HOOK}"';
  const { secrets, allow, notices } = load(
    `allow: { webhook_secrets: [HOOK, { variable: EU, namespaces: [eu] }, { variable: ANY, namespaces: ["*"] }] }
notices: { own: { ${notice} }, all: { ${notice}, namespaces: "*" } }`,
    { HOOK: 'long-enough-to-sign' },
  );
  expect(secrets).toEqual([{ name: 'HOOK', value: 'long-enough-to-sign' }]);
  expect(allow.webhookSecrets).toEqual([
    { variable: 'HOOK', namespaces: ['default'] },
    { variable: 'EU', namespaces: ['eu'] },
    { variable: 'ANY' },
  ]);
  expect([...notices.values()].map(({ namespaces }) => namespaces)).toEqual([['default'], undefined]);
});

test("the secrets of mail and Slack are masked, and a gateway needs only Slack's signing secret", () => {
  const yaml = `notices:
  m: { type: email, smtp: "\${SMTP}", from: "Belay <a@b.c>" }
  s: { type: slack, token: "\${BOT}", signing_secret: "\${SIGNS}", channel: C1 }`;
  const { secrets } = load(yaml, { SMTP: 'smtps://me:hunter22@h', BOT: 'xoxb-12345', SIGNS: 'abcdef123' });
  expect(secrets.map(({ value }) => value)).toEqual(['xoxb-12345', 'abcdef123', 'hunter22']);
  expect(load(yaml).notices.get('s')).toMatchObject({ signingSecret: null });
  const asGateway = (env) => loadSettings(env, folder, { takesAnswers: true }).notices.get('s');
  expect(() => asGateway({})).toThrow('SIGNS is not set');
  expect(asGateway({ SIGNS: 'abcdef123' })).toMatchObject({ signingSecret: 'abcdef123' });
});

test('a settings file that is named must exist', () => {
  expect(refusal('', { BELAY_CONFIG: 'other.yaml' }).message).toContain('other.yaml does not exist');
});

test('problems of the environment and the file come together, and show no value', () => {
  const yaml = `mcp_servers:
  a: {url: "ftp://u:hunter2@x", headers: {Authorization:hunter2, B: "hunter2\\nx"}}
  b: {command: x, env: TOKEN=hunter2}`;
  const { message, diagnostics } = refusal(yaml, {
    BELAY_ADMIN_KEY: 'hunter2',
    REDIS_URL: 'hunter2',
    BELAY_PORT: '1e3',
  });
  expect(diagnostics).toHaveLength(7);
  expect(message + JSON.stringify(diagnostics)).not.toContain('hunter2');
});

test('a command that starts no server needs none of their variables', () => {
  expect(load('mcp_servers: {a: {url: "${NONE}"}}', {}, false).servers.has('a')).toBe(true);
});

describe('import', () => {
  test("reads editors' files, skipping servers that are disabled or defined already", () => {
    write(
      '.vscode/mcp.json',
      `{ // from an editor
        "inputs": [],
        "servers": {
          "local": {"type": "stdio", "command": "x", "args": ["\${workspaceFolder}/a", "\${env:A}"], "autoApprove": []},
          "remote": {"type": "streamable-http", "url": "http://localhost:1"},
          "off": {"command": "\${NONE}", "disabled": true},
          "mine": {"command": "\${input:secret}"},
        }}`,
    );
    const { servers } = load('import: .vscode/mcp.json\nmcp_servers: {mine: {command: own}}', { A: 'b' });
    expect(Object.fromEntries([...servers].map(([name, { transport }]) => [name, transport]))).toEqual({
      mine: expect.objectContaining({ command: 'own' }),
      local: { kind: 'stdio', command: 'x', args: [`${folder}/a`, 'b'], env: {}, cwd: folder },
      remote: { kind: 'http', url: 'http://localhost:1', headers: {} },
    });
  });

  test('a problem of the whole file is placed in it', () => {
    write('.mcp.json', '{"mcpServers": {\n"a": {"command" "x"}}}');
    expect(refusal('import: [.mcp.json]').diagnostics).toMatchObject([{ file: join(folder, '.mcp.json'), line: 2 }]);
  });
});

test("the editors' schema describes servers and requires nothing", () => {
  const schema = settingsJsonSchema();
  expect(schema).toHaveProperty('properties.mcp_servers.additionalProperties.properties.command.type', 'string');
  expect(schema).not.toHaveProperty('required');
});
