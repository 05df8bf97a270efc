import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { bareServer, open, openLedger, pidOf, request, stdio, until } from '../../../test/harness.ts';

const ON_CALL = "if (method === 'tools/call')";

it('refuses a command that is missing or not executable, naming it and its server', async () => {
  const script = join(openLedger().dir, 'script');
  writeFileSync(script, '', { mode: 0o644 });
  for (const command of ['belay-no-such-command', script]) {
    const outcome = await open(stdio({ command, args: [], env: {} }), { name: 'notes' }).call('any');
    const message = expect.stringContaining(`"notes" cannot start: the command "${command}"`);
    expect(outcome).toEqual({ kind: 'refused', code: 'server_command_missing', message });
  }
});

it('blames a missing folder rather than the command', async () => {
  const cwd = join(openLedger().dir, 'gone');
  const outcome = await open({ kind: 'stdio', command: 'sh', args: [], env: {}, cwd }).call('any');
  expect(outcome).toMatchObject({ kind: 'refused', message: expect.stringContaining(`the folder "${cwd}"`) });
});

it('gives the standard error of a server that exits at start', async () => {
  const { call, connectors } = open(stdio({ command: 'sh', args: ['-c', 'echo No token >&2; exit 3'], env: {} }));
  const message = expect.stringMatching(/exited with code 3.*No token/s);
  expect(await call('any')).toEqual({ kind: 'not_sent', message });
  expect(await connectors.listTools('it', 'default')).toEqual({ status: 'down', message });
});

it('does not send a call that was prepared for a server that has since died', async () => {
  const ledger = openLedger();
  const { call, prepare, logged } = open(stdio(ledger.stdio));
  await call('read', { label: 'first' });
  const prepared = await prepare('effect');
  process.kill(pidOf(ledger, 'first'), 'SIGKILL');
  await until(() => logged.join().includes('SIGKILL'));
  expect('send' in prepared && (await prepared.send(request({ label: 'x' })))).toMatchObject({ kind: 'not_sent' });
  expect(await call('effect', { label: 'x' })).toMatchObject({ value: { count: 1 } });
});

it('gives a server its configured variables and not ours', async () => {
  vi.stubEnv('BELAY_TEST_PRIVATE', 'ours');
  onTestFinished(() => void vi.unstubAllEnvs());
  const outcome = await open(stdio({ ...openLedger().stdio, env: { TOKEN: 'theirs' } })).call('environment');
  expect(outcome).toMatchObject({ value: { TOKEN: 'theirs', PATH: process.env.PATH } });
  expect(outcome).not.toHaveProperty('value.BELAY_TEST_PRIVATE');
});

it('reaches a server that exits when probed, and probes it only once', async () => {
  const probes = join(openLedger().dir, 'probes');
  const { call } = open(
    bareServer(`
      if (method === 'server/discover') { require('fs').appendFileSync(${JSON.stringify(probes)}, 'x'); process.exit(1); }
      ${ON_CALL} params.arguments.die ? process.exit(1) : answer('{"content":[]}')`),
  );
  expect(await call('raw', { die: true })).toMatchObject({ kind: 'interrupted' });
  expect(await call('raw')).toEqual({ kind: 'result', value: null });
  expect(readFileSync(probes, 'utf8')).toBe('x');
});

it('reaches a server that ignores the probe', async () => {
  expect(await open(bareServer("if (method === 'server/discover') return")).prepare('raw')).toHaveProperty('policy');
});

it('keeps an answer written just before the exit, among noise on both outputs', async () => {
  const noise = "console.log('Working'); console.log('null'); require('fs').writeSync(2, 'Warning\\n')";
  const { call, logged } = open(
    bareServer(`${ON_CALL} { ${noise}; answer('{"structuredContent":1}'); process.exit() }`),
  );
  expect(await call('raw')).toEqual({ kind: 'result', value: 1 });
  await until(() => logged.join().includes('Warning'));
});

it('alters neither a top-level __proto__ nor a long id in structured content', async () => {
  const echo = `'{"structuredContent":' + JSON.stringify(params.arguments).replace('"ID"', '12345678901234567890') + '}'`;
  const outcome = await open(bareServer(`${ON_CALL} answer(${echo})`)).call(
    'raw',
    JSON.parse('{"__proto__":1,"id":"ID"}'),
  );
  expect(JSON.stringify(outcome)).toBe('{"kind":"result","value":{"__proto__":1,"id":"12345678901234567890"}}');
});

it('copes with answers that are malformed, too deep or too long', async () => {
  const { call } = open(bareServer(`${ON_CALL} answer(params.arguments.result)`), { resultBytes: 100_000 });
  const searchTooLarge = { kind: 'refused', code: 'limit_exceeded' };
  expect(await call('raw', { result: '7' })).toMatchObject({ kind: 'interrupted' });
  expect(await call('raw', { result: '{"isError":true}' })).toMatchObject({ kind: 'error' });
  expect(await call('raw', { result: '{"resultType":"input_required"}' })).toMatchObject({ kind: 'error' });
  expect(await call('raw', { result: `{"structuredContent":${'['.repeat(9999)}${']'.repeat(9999)}}` })).toMatchObject(
    searchTooLarge,
  );
  expect(await call('raw', { result: `{"structuredContent":"${'x'.repeat(5_000_000)}"}` })).toMatchObject(
    searchTooLarge,
  );
});
