import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-imports-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

function load(entry, file = '.vscode/mcp.json') {
  write(file, JSON.stringify({ mcpServers: { good: { command: 'good' }, it: entry } }, null, 2));
  write('belay.yaml', `import: [${file}]`);
  const { servers, secrets } = loadSettings({ SET: 'set' }, folder);
  expect(servers.get('good').transport).toMatchObject({ kind: 'stdio', command: 'good' });
  return { transport: servers.get('it').transport, secrets };
}

test.each([
  ['.vscode/mcp.json', '.'],
  ['.gemini/settings.json', '.'],
  ['.kiro/settings/mcp.json', '.'],
  ['config/claude_desktop_config.json', '.'],
  ['app/.cursor/mcp.json', 'app'],
  ['app/.mcp.json', 'app'],
])('a server of %s starts in the project %s', (file, project) => {
  const { transport } = load({ command: 'build/server' }, file);
  expect(transport).toMatchObject({ cwd: join(folder, project), command: join(folder, project, 'build/server') });
});

test.each([
  [
    { command: 'a', args: [1, null, true], env: { A: 1, B: null, C: false } },
    { args: ['1', 'true'], env: { A: '1', C: 'false' } },
  ],
  [
    { command: 'a', args: null, env: null, cwd: '', url: '', type: null, envFile: null, disabled: null },
    { command: 'a' },
  ],
  [
    { command: 'npx -y @a/b', args: ['c'] },
    { command: 'npx', args: ['-y', '@a/b', 'c'] },
  ],
  [{ command: '/opt/My Tools/a' }, { command: '/opt/My Tools/a', args: [] }],
  [{ command: null, serverUrl: 'http://localhost:1', transportType: 'sse', headers: null }, { kind: 'sse' }],
])('%j is understood', (entry, expected) => {
  const { transport } = load(entry);
  expect(transport).toEqual({ ...transport, ...expected });
});

test("a bare $NAME is a variable only in Gemini CLI's file", () => {
  const entry = { command: 'a', env: { A: '$SET' } };
  expect(load(entry, '.gemini/settings.json').transport.env).toEqual({ A: 'set' });
  expect(load(entry).transport.env).toEqual({ A: '$SET' });
});

test('a relative command is found in its cwd', () => {
  write('tools/run', '');
  expect(load({ command: './run', cwd: 'tools' }).transport.command).toBe(join(folder, 'tools/run'));
});

test.each(['utf8', 'utf16le'])('an envFile in %s is read and masked, and env wins over it', (encoding) => {
  write('.env', Buffer.from('\ufeffAPI_KEY="key-0123456789"\r\n# Note\r\nexport MODE=a\r\nB=1\r\nC=2\r\n', encoding));
  const { transport, secrets } = load({ command: 'a', envFile: '${workspaceFolder}/.env', env: { B: 'own', C: null } });
  expect(transport.env).toEqual({ API_KEY: 'key-0123456789', MODE: 'a', B: 'own' });
  expect(secrets).toEqual([{ name: 'API_KEY', value: 'key-0123456789' }]);
});

test.each([
  [{ command: 'a', env: { A: '${input:key}' } }, 'cannot ask for ${input:key}'],
  [{ command: 'a', args: ['${env:UNSET}'] }, 'UNSET is not set'],
  [{ command: 'a', envFile: 'none.env' }, 'none.env does not exist'],
  [{ command: 'a', env: 'TOKEN=hunter2' }, 'env'],
  [{ command: 'a', env: ['TOKEN=hunter2'] }, 'env'],
  [{ url: 'ws://localhost:1/hunter2' }, 'not an HTTP address'],
  [{ type: 'websocket', url: 'http://localhost:1' }, 'type'],
  [{ command: 'a', disabled: 'perhaps' }, 'disabled'],
  [{}, 'neither a "command" nor a "url"'],
  ['npx a --token hunter2', 'mapping'],
])('%j troubles only its own server, and shows no value', (entry, words) => {
  const { transport } = load(entry);
  expect(transport).toEqual({ kind: 'refused', code: 'invalid_server', message: expect.stringContaining(words) });
  expect(transport.message).toMatch(/^The server "it" .* line \d+ of .*mcp\.json/);
  expect(transport.message).not.toContain('hunter2');
});

test("an editor's placeholder in a secret's place is not masked in the error about it", () => {
  const { secrets } = load({ url: 'http://localhost:1', headers: { Authorization: 'Bearer ${input:gh-token}' } });
  expect(secrets).toEqual([]);
});
