import { totalUsage } from '@belay/engine';
import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { serve } from '../../test/harness.ts';
import { modelsAt, openModels } from '../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const price = { input: 3, cachedInput: 0.3, cacheWrite: 3.75, output: 15 };
const PRICED = ['openai/m', 'openai-chat/m', 'anthropic/m', 'google/m', 'local/m', 'openai/omni-moderation-latest'];
const info = new Map(PRICED.map((name) => [name, { price }]));

async function answering(body) {
  const port = await serve((_, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
  );
  const models = modelsAt({ url: `http://127.0.0.1:${port}`, key: 'a-key' }, { info });
  const charges = [];
  const meter = { admit: async () => undefined, start: () => async (reply) => void charges.push(reply.spent) };
  const opened = openModels(mock, { connectors: { models } });
  return {
    charges,
    ask: (model, more = {}) => opened.attempt({ model, stream: false, ...more }, { meter }),
    moderate: () => opened.send({ kind: 'moderation' }, { input: 'x'.repeat(400) }, { meter }),
  };
}

const chat = (usage, reason = 'stop') => ({
  choices: [{ index: 0, message: { role: 'assistant', content: 'x'.repeat(400) }, finish_reason: reason }],
  usage,
});
const COUNTS = { prompt_tokens: 1000, completion_tokens: 100 };
// 400 fresh, 600 cached and 100 written. Where 200 of the 400 go into the cache, they cost 0.75 a million more.
const [READ, READ_AND_WRITTEN] = [0.00288, 0.00303];

test.each([
  ['openai-chat/m', chat({ ...COUNTS, prompt_tokens_details: { cached_tokens: 600 } }), READ],
  ['local/m', chat({ ...COUNTS, prompt_cache_hit_tokens: 600 }), READ],
  ['local/m', chat({ ...COUNTS, cached_tokens: 600 }), READ],
  [
    'local/m',
    chat({ ...COUNTS, prompt_tokens_details: { cached_tokens: 600, cache_write_tokens: 200 } }),
    READ_AND_WRITTEN,
  ],
  [
    'openai/m',
    {
      id: 'r',
      created_at: 1,
      model: 'm',
      output: [
        {
          type: 'message',
          id: 'a',
          role: 'assistant',
          content: [{ type: 'output_text', text: 'Hi', annotations: [] }],
        },
      ],
      usage: { input_tokens: 1000, output_tokens: 100, input_tokens_details: { cached_tokens: 600 } },
    },
    READ,
  ],
  [
    'anthropic/m',
    {
      type: 'message',
      content: [{ type: 'text', text: 'Hi' }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 200, cache_read_input_tokens: 600, cache_creation_input_tokens: 200, output_tokens: 100 },
    },
    READ_AND_WRITTEN,
  ],
  [
    'google/m',
    {
      candidates: [{ content: { role: 'model', parts: [{ text: 'Hi' }] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: 1000,
        cachedContentTokenCount: 600,
        candidatesTokenCount: 30,
        thoughtsTokenCount: 70,
      },
    },
    READ,
  ],
])('cached input of %s has its own price (%#)', async (model, body, cost) => {
  const { ask, charges } = await answering(body);
  expect((await ask(model)).usage).toEqual({ input_tokens: 1000, output_tokens: 100, cost });
  expect(charges).toEqual([{ tokens: 1100, cost }]);
});

test('a model with no price has no cost, and neither has a sum that it is part of', async () => {
  const { ask } = await answering(chat(COUNTS));
  const [priced, unpriced] = [(await ask('local/m')).usage, (await ask('local/other')).usage];
  expect(unpriced).toStrictEqual({ input_tokens: 1000, output_tokens: 100 });
  expect([priced, unpriced, priced].reduce(totalUsage)).toStrictEqual({ input_tokens: 3000, output_tokens: 300 });
  expect(Array.from({ length: 10_000 }, () => priced).reduce(totalUsage).cost).toBe(45);
});

test('a failed turn has the cost of the tokens that it used', async () => {
  const { ask } = await answering(chat(COUNTS, 'content_filter'));
  expect(await ask('local/m')).toMatchObject({ code: 'content_filtered', usage: { cost: 0.0045 } });
});

test.each([undefined, { prompt_tokens: -5, completion_tokens: 0 }])(
  'a server that reports the usage %j is charged an estimate, and shows no cost',
  async (usage) => {
    const { ask, charges } = await answering(chat(usage));
    const outcome = await ask('local/m', { prompt: 'y'.repeat(4000) });
    expect(outcome.usage).toStrictEqual({ input_tokens: 0, output_tokens: 0 });
    expect(charges).toEqual([{ tokens: expect.closeTo(1100, -2), cost: expect.closeTo(0.0045, 3) }]);
  },
);

test('a reply that broke off is charged its input, and takes no cost from a sum', async () => {
  const { ask, charges } = await answering(chat(undefined, null));
  const outcome = await ask('local/m', { prompt: 'y'.repeat(4000) });
  expect([outcome.kind, outcome.usage]).toEqual(['interrupted', undefined]);
  expect(charges).toEqual([{ tokens: expect.closeTo(1000, -2), cost: expect.closeTo(0.003, 3) }]);
});

test('a moderation with a price counts', async () => {
  const { moderate, charges } = await answering({ results: [{ flagged: false }], usage: { prompt_tokens: 50 } });
  expect((await moderate()).usage).toEqual({ input_tokens: 50, output_tokens: 0, cost: 0.00015 });
  expect(charges).toEqual([{ tokens: 50, cost: 0.00015 }]);
});
