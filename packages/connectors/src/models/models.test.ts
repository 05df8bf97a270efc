import type { ModelSettings } from '@belay/runtime';
import { startModelMock } from '@belay/testkit';
import type { CallTarget, Plan } from '@belay/workflow-model';
import { afterAll, describe, expect, test } from 'vitest';
import { caller, openLedger, stdio } from '../../test/harness.ts';
import { modelsAt, openModels } from '../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const MODERATION = { kind: 'moderation' } as const;
const THINK = { kind: 'tool', server: 'agent', tool: 'think' } as const;
const openWith = (changes: Partial<ModelSettings>) =>
  openModels(mock, { connectors: { models: modelsAt(mock, changes) } });

function running(target: CallTarget, rest: Partial<Plan> = {}) {
  const from = caller();
  const root = {
    kind: 'call',
    id: 'a',
    step: 'a',
    target,
    arguments: { kind: 'literal', value: {} },
    options: {},
  } as const;
  return { ...from, plan: { ...from.plan, root, ...rest } };
}

describe('the agent server', () => {
  test.each([
    ['think', { prompt: { question: 'Why?' } }, '{"question":"Why?"}', 'Because.', { reasoning: 'Because.' }],
    ['review', { code: 'x = 1' }, 'x = 1', 'Name it.', { feedback: 'Name it.' }],
    ['code', { spec: 'One' }, 'One', 'x = 1\n', { code: 'x = 1\n', language: 'python' }],
    [
      'code',
      { spec: 'One', language: 'go' },
      'One',
      'Run:\n```\ngo\n```\n```go\n  x := 1\n```',
      { code: '  x := 1', language: 'go' },
    ],
    [
      'code',
      { spec: 'Docs' },
      'Docs',
      '````python\n"""\n```\na\n```\n"""\n````',
      { code: '"""\n```\na\n```\n"""', language: 'python' },
    ],
  ])('%s with %j streams, and counts its tokens', async (tool, args, prompt, text, value) => {
    mock.script(() => text);
    let streamed = '';
    expect(await openModels(mock).call(`agent.${tool}`, args, { onText: (piece) => (streamed += piece) })).toEqual({
      kind: 'result',
      value: { ...value, model: 'local/small' },
      usage: { input_tokens: 10, output_tokens: 5 },
    });
    expect([streamed, mock.requests[0]?.prompt]).toEqual([text, prompt]);
  });

  test('refuses bad arguments, and half a file', async () => {
    mock.script(() => ({ text: 'def half(', finishReason: 'length' }));
    const { call } = openModels(mock);
    expect(await call('agent.code', { spek: 'a' })).toMatchObject({
      message: expect.stringContaining('"spec" is missing'),
    });
    expect(await call('agent.think', { prompt: ' ' })).toMatchObject({ message: expect.stringContaining('is empty') });
    expect(await call('agent.code', { spec: 'a' }, { onText() {} })).toMatchObject({ code: 'answer_too_long' });
  });

  test('lists what each tool requires even with no model, and gives way to a configured server', async () => {
    const { tools } = await openWith({ default: undefined }).connectors.listTools('agent', 'default');
    expect(tools.map(({ name, inputSchema }) => [name, inputSchema.required])).toEqual([
      ['think', ['prompt']],
      ['code', ['spec']],
      ['review', ['code']],
    ]);
    const models = modelsAt(mock, { default: undefined });
    const { call, connectors } = openModels(mock, { name: 'agent', connectors: { models } }, stdio(openLedger().stdio));
    expect(connectors.missingSetup(running(THINK))).toBeUndefined();
    expect(await call('agent.echo', { value: 1 })).toMatchObject({ kind: 'result' });
  });
});

test('turns, moderation and the agent server are repeatable', async () => {
  const { policyOf } = openModels(mock);
  for (const target of [{ kind: 'model' } as const, MODERATION, THINK])
    expect(await policyOf(target)).toEqual({ repeatable: true });
});

test('moderation names the categories that apply, and never passes what it could not check', async () => {
  const { send } = openModels(mock);
  mock.moderate((input) => (input === 'Hello' ? [] : ['violence']));
  expect(await send(MODERATION, { input: 'Hello' })).toEqual({
    kind: 'result',
    value: { flagged: false, categories: [] },
  });
  expect(await send(MODERATION, { input: 'Grr' })).toMatchObject({
    value: { flagged: true, categories: ['violence'] },
  });
  expect(mock.moderations[0]).toMatchObject({
    path: '/v1/moderations',
    headers: { authorization: `Bearer ${mock.key}` },
  });
  for (const [reply, outcome] of [
    [{ status: 200, body: { results: [] } }, { kind: 'refused' }],
    [{ status: 404 }, { message: expect.stringContaining('models.moderation') }],
    [
      { status: 429, headers: { 'retry-after': '2' } },
      { kind: 'not_sent', retryAfterMs: 2000 },
    ],
  ] as const) {
    mock.moderate(() => reply);
    expect(await send(MODERATION, { input: 'Hello' })).toMatchObject(outcome);
  }
});

test.each([
  [{}, running({ kind: 'model' }, { models: [null, 'keyless/a'] }), 'missing_variable', 'OTHER_KEY'],
  [{}, running({ kind: 'model' }, { models: ['mystery'] }), 'unknown_model', 'provider/model'],
  [{}, running({ kind: 'model' }, { models: ['opnai/a'] }), 'unknown_model', 'Did you mean "openai"?'],
  [{ default: undefined }, running({ kind: 'model' }, { models: [null] }), 'no_model', 'belay.yaml'],
  [{ default: undefined }, running(THINK), 'no_model', 'belay.yaml'],
  [{ default: undefined }, running({ kind: 'service', service: 'agent', method: 'think' }), 'no_model', 'belay.yaml'],
  [{ moderation: 'azure' }, running(MODERATION), 'missing_variable', 'AZURE_KEY'],
  [{}, running({ kind: 'model' }, { models: ['azure/a'] }), 'missing_variable', 'AZURE_KEY'],
  [{ moderation: 'keyless' }, running(MODERATION), 'missing_variable', 'OTHER_KEY'],
])('what a plan needs and the settings lack is named before the first step (%#)', (changes, from, code, words) => {
  const { connectors } = openWith(changes);
  expect(connectors.missingSetup(from)).toEqual({ code, message: expect.stringContaining(words) });
  expect(connectors.missingSetup(running({ kind: 'model' }, { models: ['gpt-4o'] }))).toBeUndefined();
});
