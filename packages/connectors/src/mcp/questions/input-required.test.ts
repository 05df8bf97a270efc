import type { CallOutcome } from '@belay/engine';
import type { Json } from '@belay/workflow-model';
import { expect, it } from 'vitest';
import { bareServer, open, openLedger, reach } from '../../../test/harness.ts';

function answering(outcome: CallOutcome, answer: Json) {
  if (outcome.kind !== 'question') throw new Error(`Expected a question, not ${JSON.stringify(outcome)}`);
  return { resume: { state: structuredClone(outcome.state), answer } };
}

/** A 2026-07-28 server that answers with the entry of `rounds` that the state names, else with the call's parameters. */
const scripted = () =>
  bareServer(`
    const complete = (result) => answer(JSON.stringify({ resultType: 'complete', ...result }));
    if (method === 'server/discover') return complete({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ttlMs: 0, cacheScope: 'private' });
    if (method === 'tools/call') {
      const round = params.arguments.rounds[params.requestState ?? 'first'];
      if (round === 'exit') process.exit();
      return round ? answer(JSON.stringify({ resultType: 'input_required', ...round })) : complete({ structuredContent: params });
    }`);

const form = (message: string) => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties: { x: { type: 'number' } } } },
});

it.each(['stdio', 'http'] as const)('over %s, a question is answered from another client', async (kind) => {
  const ledger = openLedger();
  const transport = await reach(ledger, kind, '2026-07-28');
  const [first, args] = [open(transport), { label: 'a', value: 1 }];
  const asked = await first.call('ask', args);
  expect(asked).toMatchObject({ question: { prompt: 'What is your name?', schema: { required: ['name'] } } });
  await first.connectors.close();
  const outcome = await open(transport).call('ask', args, answering(asked, { name: 'Ada' }));
  expect(outcome).toEqual({ kind: 'result', value: { ...args, answer: { name: 'Ada' } } });
  expect(ledger.entries().map(({ event }) => event)).toEqual(['started', 'finished']);
});

it('goes through several rounds, some with several questions and some with none', async () => {
  const { call } = open(scripted());
  const rounds = {
    first: { requestState: 'one' },
    one: { requestState: 'busy', inputRequests: { a: form('One?') } },
    busy: { requestState: 'two' },
    two: { requestState: 'done', inputRequests: { b: form('B?'), c: form('C?') } },
  };
  const one = await call('raw', { rounds });
  const two = await call('raw', { rounds }, answering(one, { x: 1 }));
  expect(two).toMatchObject({ question: { prompt: 'b: B?\nc: C?', schema: { required: ['b', 'c'] } } });
  const { value }: { kind: string; value?: Json } = await call(
    'raw',
    { rounds },
    answering(two, { b: { x: 2 }, c: { x: 3 } }),
  );
  expect(value).toHaveProperty('requestState', 'done');
  expect(value).toHaveProperty('inputResponses', {
    b: { action: 'accept', content: { x: 2 } },
    c: { action: 'accept', content: { x: 3 } },
  });
});

it('times out a server that never finishes, and doubts one that dies between rounds', async () => {
  const { call } = open(scripted());
  const first = { requestState: 'next' };
  expect(await call('raw', { rounds: { first, next: first } }, { timeoutMs: 200 })).toMatchObject({
    kind: 'timed_out',
  });
  expect(await call('raw', { rounds: { first, next: 'exit' } })).toMatchObject({ kind: 'interrupted' });
});

it.each([
  [{ a: form('A?'), b: { method: 'sampling/createMessage' } }, 'sampling'],
  [{ a: { method: 'roots/list' } }, 'roots'],
  [{ a: { method: 'elicitation/create', params: { mode: 'url', message: 'Sign in' } } }, 'web page'],
  [{}, 'did not say what'],
])('fails a call that asks for what Belay cannot give (%#)', async (inputRequests, words) => {
  const outcome = await open(scripted()).call('raw', { rounds: { first: { inputRequests } } });
  expect(outcome).toMatchObject({ kind: 'error', message: expect.stringContaining(words) });
});

it('does not begin the call again on a server that has become older', async () => {
  const ledger = openLedger();
  const { call } = open(await reach(ledger, 'stdio', '2025-11-25'));
  const resume = { state: { keys: ['name'] }, answer: { name: 'Ada' } };
  expect(await call('ask', {}, { resume })).toMatchObject({ kind: 'refused', code: 'cannot_resume' });
  expect(ledger.calls()).toEqual([]);
});
