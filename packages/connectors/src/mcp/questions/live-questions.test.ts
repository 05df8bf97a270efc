import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '@belay/workflow-model';
import { expect, it, vi } from 'vitest';
import { bareServer, isRunning, open, openLedger, pidOf, reach, until } from '../../../test/harness.ts';

function person() {
  const { promise, resolve } = Promise.withResolvers<Json>();
  return { ask: vi.fn(() => promise), says: (name: string) => resolve({ name }) };
}

const ada = { ask: async () => ({ name: 'Ada' }) };
const answered = (name: string) => ({ kind: 'result', value: { answer: { name } } });
const ambiguous = { kind: 'interrupted', message: expect.stringContaining('asks_for_input') };

it.each(['stdio', 'http', 'sse'] as const)('over %s, passes a question on, with the timeout paused', async (kind) => {
  const ledger = openLedger();
  const { call } = open(await reach(ledger, kind, '2025-06-18'));
  await call('noop');
  const ask = vi.fn(() => sleep(2200, { name: 'Ada' }));
  expect(await call('ask', {}, { ask, timeoutMs: 2000 })).toMatchObject(answered('Ada'));
  expect(ask.mock.calls).toMatchObject([[{ prompt: 'What is your name?', schema: { required: ['name'] } }]]);
  expect(ledger.calls()).toHaveLength(1);
});

it.each([
  ['http', new Map(), 1],
  ['stdio', new Map([['ask', { asksForInput: true }]]), 2],
  ['sse', new Map([['ask', { asksForInput: true }]]), 1],
] as const)('over %s, concurrent calls each get their own question', async (kind, tools, processes) => {
  const ledger = openLedger();
  const { call } = open(await reach(ledger, kind, '2025-11-25'), { tools });
  const [a, b] = [person(), person()];
  const first = call('ask', { label: 'a', hold: 'gate' }, { ask: a.ask });
  await until(() => ledger.calls('a').length);
  const second = call('ask', { label: 'b' }, { ask: b.ask });
  await until(() => b.ask.mock.calls.length);
  expect(a.ask).not.toHaveBeenCalled();
  ledger.release('gate');
  a.says('Ada');
  expect(await first).toMatchObject(answered('Ada'));
  b.says('Bob');
  expect(await second).toMatchObject(answered('Bob'));
  expect(new Set(ledger.calls().map(({ pid }) => pid)).size).toBe(processes);
  if (kind === 'stdio') await until(() => !isRunning(pidOf(ledger, 'a')));
});

it('knows whose question comes on a resumed stream', async () => {
  const ledger = openLedger();
  const { url } = await ledger.serve({ revision: '2025-11-25', resumable: true });
  const { call } = open({ kind: 'http', url, headers: {} });
  const bystander = call('effect', { hold: 'end' });
  const asking = call('ask', { cut: 'now', hold: 'now', delay_ms: 100 }, ada);
  await until(() => ledger.calls().length === 2);
  await call('noop');
  ledger.release('now');
  expect(await asking).toMatchObject(answered('Ada'));
  ledger.release('end');
  await bystander;
});

it.each(['stdio', 'sse'] as const)('over %s, refuses a question that may belong to two calls', async (kind) => {
  const ledger = openLedger();
  const { call } = open(await reach(ledger, kind, '2025-11-25'), {
    tools: new Map([['read', { asksForInput: false }]]),
  });
  const { ask } = person();
  const [rival, silent] = [call('effect', { hold: 'rival' }, { ask }), call('read', { hold: 'silent' }, { ask })];
  await until(() => ledger.calls().length === 2);
  expect(await call('ask', {}, { ask })).toMatchObject(ambiguous);
  ledger.release('rival');
  await rival;
  expect(await call('ask', {}, ada)).toMatchObject(answered('Ada'));
  ledger.release('silent');
  await silent;
  expect(ask).not.toHaveBeenCalled();
});

it('counts an abandoned call among those that could be asking, and then starts afresh', async () => {
  const { call } = open(await reach(openLedger(), 'stdio', '2025-11-25'));
  expect(await call('effect', { hold: 'never' }, { timeoutMs: 50 })).toMatchObject({ kind: 'timed_out' });
  expect(await call('ask', {}, ada)).toMatchObject(ambiguous);
  expect(await call('ask', {}, ada)).toMatchObject(answered('Ada'));
});

it.each(['stdio', 'http'] as const)(
  'over %s, a call that is stopped at its question spoils no later one',
  async (kind) => {
    const ledger = openLedger();
    const { call } = open(await reach(ledger, kind, '2025-11-25'));
    const [abort, { ask }] = [new AbortController(), person()];
    const stopped = call('ask', {}, { ask, signal: abort.signal });
    await until(() => ask.mock.calls.length);
    abort.abort();
    expect(await stopped).toMatchObject({ kind: 'interrupted' });
    await until(() => ledger.entries().length === 2);
    expect(await call('ask', {}, ada)).toMatchObject(answered('Ada'));
  },
);

it('lets the timeout run again when the server withdraws its question', async () => {
  const { call } = open(
    bareServer(`
      const say = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
      if (method === 'initialize' && !params.capabilities.elicitation) process.exit();
      if (method === 'tools/call') {
        say({ id: 'q', method: 'elicitation/create', params: { message: 'Sure?' } });
        say({ method: 'notifications/cancelled', params: { requestId: 'q' } });
      }`),
  );
  expect(await call('raw', {}, { timeoutMs: 300 })).toMatchObject({ kind: 'timed_out' });
});
