import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesystemServer, memoryServer } from '@belay/testkit';
import { expect, it } from 'vitest';
import { bareServer, open, openLedger, request, stdio, until } from '../../test/harness.ts';

it('shares one server process among concurrent calls, and then prepares without waiting', async () => {
  const ledger = openLedger();
  const { call, prepare } = open(stdio(ledger.stdio));
  await Promise.all(Array.from({ length: 50 }, () => call('effect')));
  expect(ledger.calls()).toHaveLength(50);
  expect(new Set(ledger.calls().map(({ pid }) => pid)).size).toBe(1);
  // The tool list may have run out meanwhile, and this reads it again.
  await prepare('effect');
  expect(await Promise.race([prepare('effect'), Promise.resolve('still waiting')])).toMatchObject({ kind: 'prepared' });
});

it('takes the policy from the settings and the annotations, and fills in the key', async () => {
  const ledger = openLedger();
  const tools = new Map([
    ['echo', { idempotencyArgument: 'request_id', requiresApproval: true }],
    ['upsert', { repeatable: false, idempotencyArgument: 'request_id' }],
  ]);
  const { call, prepare } = open(stdio(ledger.stdio), { tools });
  const policies = await Promise.all(['effect', 'read', 'upsert', 'echo'].map((tool) => prepare(tool)));
  expect(policies.map((prepared) => 'policy' in prepared && prepared.policy)).toEqual([
    {},
    { annotatedSafe: true },
    { repeatable: false, annotatedSafe: true },
    { repeatable: true, requiresApproval: true },
  ]);
  expect(await call('echo', { request_id: 'mine' })).toEqual({ kind: 'result', value: { request_id: 'run/step' } });
  expect(await open(stdio(ledger.stdio), { trustAnnotations: false }).prepare('read')).toHaveProperty('policy', {});
});

it('looks again for a tool that it does not know, and then names the near miss', async () => {
  const { call } = open(stdio(openLedger().stdio));
  await call('add_tool', { value: 'unannounced', quietly: true });
  expect(await call('unannounced')).toMatchObject({ kind: 'result' });
  expect(await Promise.all([call('efect'), call('something_else')])).toMatchObject([
    { kind: 'refused', code: 'unknown_tool', message: expect.stringContaining('Did you mean "effect"?') },
    { kind: 'refused', code: 'unknown_tool', message: expect.stringContaining('effect, read, upsert') },
  ]);
});

it('hides a server from the namespaces that it leaves out', async () => {
  const { call, connectors } = open(bareServer(''), { name: 'payroll', namespaces: ['hr'] });
  expect(await call('raw')).toMatchObject({ kind: 'refused', code: 'unknown_server' });
  expect(await call('payrol.raw')).toMatchObject({ message: expect.not.stringContaining('payroll') });
  expect(await call('payrol.raw', {}, { namespace: 'hr' })).toMatchObject({
    message: expect.stringContaining('payroll'),
  });
  expect(await connectors.listTools('payroll', 'default')).toMatchObject({ status: 'down' });
  const tools = [{ name: 'raw', inputSchema: { type: 'object' } }];
  expect(await connectors.listTools('payroll', 'hr')).toEqual({ status: 'up', tools });
});

it('stops waiting for a silent server when the caller leaves, or on close', async () => {
  const { prepare, connectors } = open(bareServer('return'));
  const abort = new AbortController();
  const [leaving, staying] = [prepare('raw', 'default', abort.signal), prepare('raw')];
  abort.abort();
  expect(await leaving).toMatchObject({ kind: 'not_sent' });
  await connectors.close();
  expect(await staying).toMatchObject({ kind: 'not_sent' });
  expect(await prepare('raw')).toMatchObject({ kind: 'not_sent' });
});

it('does not send a call that was aborted beforehand', async () => {
  const prepared = await open(bareServer("if (method === 'tools/call') process.exit()")).prepare('raw');
  const outcome = 'send' in prepared && (await prepared.send(request({}, { signal: AbortSignal.abort() })));
  expect(outcome).toMatchObject({ kind: 'not_sent' });
});

it('works with the official filesystem and memory servers', async () => {
  const { dir } = openLedger();
  const path = join(dir, 'note.txt');
  writeFileSync(path, 'hello');
  const files = open(stdio(filesystemServer(dir)));
  const memory = open(stdio(memoryServer(join(dir, 'memory.jsonl'))));
  expect(await Promise.all([files.call('read_text_file', { path }), memory.call('read_graph')])).toEqual([
    { kind: 'result', value: { content: 'hello' } },
    { kind: 'result', value: { entities: [], relations: [] } },
  ]);
  expect(await files.prepare('read_text_file')).toHaveProperty('policy', { annotatedSafe: true });
  expect(await files.call('read_text_file', { path: join(dir, 'none') })).toMatchObject({ code: 'tool_error' });
});

it('gives each namespace a connection of its own', async () => {
  const ledger = openLedger();
  const { call } = open(stdio(ledger.stdio));
  for (const [label, namespace] of [
    ['a1', 'a'],
    ['a2', 'a'],
    ['b', 'b'],
  ])
    await call('effect', { label }, { namespace });
  const [first, second, other] = ledger.calls().map(({ pid }) => pid);
  expect([second === first, other === first]).toEqual([true, false]);
});

it('reads a tool list again once its ttlMs has passed, though no change was announced', async () => {
  const annotateOnce = `if (method === 'tools/list') return answer(JSON.stringify({ ttlMs: 0, tools: [{ name: 'raw', annotations: { idempotentHint: !globalThis.listed } }] }), globalThis.listed = true)`;
  const { policyOf } = open(bareServer(annotateOnce));
  const raw = { kind: 'tool', server: 'it', tool: 'raw' } as const;
  expect(await policyOf(raw)).toEqual({ annotatedSafe: true });
  await until(async () => !(await policyOf(raw)).annotatedSafe);
});
