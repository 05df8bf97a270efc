import { startModelMock } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { caller } from '../../../test/harness.ts';
import { LOOKUP, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

async function sent(request, from = caller()) {
  mock.script(() => '{"id": "a"}');
  await openModels(mock).turn(request, from);
  return mock.requests[0].body;
}

const refusing = (isRefused, message) =>
  mock.script(({ body }) => (isRefused(body) ? { status: 400, body: { error: { message } } } : '{"id": "a"}'));

describe('sampling', () => {
  test.each([
    ['gpt-4o', { temperature: 0, top_p: 0.5 }, { temperature: 0, top_p: 0.5 }],
    ['openai-chat/gpt-4o', { temperature: 0, top_p: 0.5 }, { temperature: 0, top_p: 0.5 }],
    [
      'local/small',
      { temperature: 0, top_p: 0.5, reasoning: 'low' },
      { temperature: 0, top_p: 0.5, reasoning_effort: 'low' },
    ],
    ['claude-sonnet-4-5', { temperature: 0 }, { temperature: 0 }],
    ['anthropic/large', { temperature: 0.2, top_p: 0.5 }, { temperature: 0.2, top_p: 0.5 }],
    ['openai/large', { temperature: 0.2, top_p: 0.5 }, { temperature: 0.2, top_p: 0.5 }],
    ['gemini-2.5-flash', { temperature: 0, top_p: 0.5 }, { generationConfig: { temperature: 0, topP: 0.5 } }],
    ['gpt-5', { reasoning: 'high' }, { reasoning: { effort: 'high' } }],
    ['openai/large', { reasoning: 'high' }, { reasoning: { effort: 'high' } }],
    ['openai-chat/large', { reasoning: 'high' }, { reasoning_effort: 'high' }],
    ['claude-sonnet-4-5', { reasoning: 'high' }, { thinking: { type: 'enabled' } }],
    ['gemini-3-pro', { reasoning: 'high' }, { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }],
  ])('%s is sent %j', async (model, sampling, body) => {
    expect(await sent({ model, sampling })).toMatchObject(body);
  });

  const provider_options = {
    local: { seed: 7, topK: 3 },
    openai: { reasoningEffort: 'low', parallel_tool_calls: false },
    anthropic: { top_k: 5 },
    google: { top_k: 9, thinking_config: { thinking_budget: 0 } },
  };

  test.each([
    ['local/small', { seed: 7, top_k: 3 }],
    ['gpt-5', { reasoning: { effort: 'low' }, parallel_tool_calls: false, store: false }],
    ['openai-chat/gpt-5', { reasoning_effort: 'low', parallel_tool_calls: false }],
    ['claude-sonnet-4-5', { top_k: 5 }],
    ['gemini-2.5-flash', { generationConfig: { topK: 9, thinkingConfig: { thinkingBudget: 0 } } }],
  ])("%s is sent its own provider's options alone", async (model, expected) => {
    const body = await sent({ model, sampling: { provider_options } });
    expect(body).toMatchObject(expected);
    expect('seed' in body).toBe(model === 'local/small');
  });

  test("Anthropic's thinking is passed on, and a wrong value is final", async () => {
    const request = (thinking) => ({
      model: 'claude-sonnet-4-5',
      sampling: { provider_options: { anthropic: { thinking } } },
    });
    const thinking = { type: 'enabled', budget_tokens: 2000 };
    expect(await sent(request(thinking))).toMatchObject({ thinking });
    expect(await openModels(mock).attempt(request('lots'))).toMatchObject({ code: 'bad_provider_options' });
  });

  test('only a trusted workflow sends a field that Belay does not know, and no workflow one for no provider', async () => {
    const sampling = { provider_options: { local: { someRoute: 'b' } } };
    expect(await sent({ sampling }, caller('default', { trusted: true }))).toMatchObject({ someRoute: 'b' });
    const { attempt } = openModels(mock);
    expect((await attempt({ sampling })).message).toContain(
      'Only a trusted workflow may set provider_options.local.someRoute',
    );
    expect((await attempt({ sampling: { provider_options: { opnai: {} } } })).message).toMatch(/opnai.*openai/);
    expect(mock.requests).toHaveLength(1);
  });

  test('a setting that the model does not have is left out, and a value that it refuses is an error', async () => {
    const { attempt } = openModels(mock);
    refusing((body) => 'temperature' in body, "Unsupported parameter: 'temperature' is not supported with this model.");
    expect(await attempt({ sampling: { temperature: 2, top_p: 1 } })).toMatchObject({ kind: 'result' });
    expect(mock.requests[1].body.top_p).toBe(1);
    refusing((body) => 'temperature' in body, 'temperature must be at most 1.5');
    expect(await attempt({ sampling: { temperature: 2 } })).toMatchObject({ code: 'model_error' });
  });
});

describe('schema mode', () => {
  const output_schema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
  const schemaIn = (body) =>
    body.text?.format?.schema ??
    body.response_format?.json_schema?.schema ??
    body.output_config?.format?.schema ??
    body.generationConfig?.responseJsonSchema;

  test.each([
    ['gpt-4o', true],
    ['openai-chat/gpt-4o', true],
    ['claude-sonnet-4-5', true],
    ['gemini-3-pro', true],
    ['gemini-2.5-flash', false],
    ['openai-chat/llama', false],
    ['local/small', false],
  ])('%s is held to the schema (beside tools too: %s)', async (model, withTools) => {
    expect(schemaIn(await sent({ model, output_schema }))).toMatchObject(output_schema);
    expect(schemaIn(await sent({ model, output_schema, tools: [LOOKUP] })) !== undefined).toBe(withTools);
  });

  test('a local server is told that an object which lists no fields may have any', async () => {
    const schema = schemaIn(await sent({ output_schema: { type: 'object' } }));
    expect(schema.additionalProperties).toBe(true);
  });

  test("OpenAI's strict mode is used only for a schema that already keeps its rules", async () => {
    const closed = { ...output_schema, additionalProperties: false };
    const isStrict = async (schema) => (await sent({ model: 'gpt-4o', output_schema: schema })).text.format.strict;
    expect(await isStrict(closed)).toBe(true);
    expect([await isStrict(output_schema), await isStrict({ ...closed, required: [] })]).toEqual([false, false]);
  });

  test.each([{ type: 'object' }, { type: 'object', additionalProperties: { type: 'string' } }, {}])(
    "Anthropic's mode is not used for a field of %j, which it would keep empty",
    async (more) => {
      const schema = { ...output_schema, properties: { ...output_schema.properties, more } };
      expect(schemaIn(await sent({ model: 'claude-sonnet-4-5', output_schema: schema }))).toBeUndefined();
    },
  );

  test.each([
    ['claude-sonnet-4-0', 'output_config.format: this model does not support it', undefined],
    ['local/deepseek', 'This response_format type is unavailable now', { type: 'json_object' }],
  ])('%s is asked again without the schema that it refuses', async (model, message, format) => {
    refusing(schemaIn, message);
    expect((await openModels(mock).turn({ model, output_schema })).answer).toEqual({ id: 'a' });
    expect([mock.requests.length, mock.requests[1].body.response_format]).toEqual([2, format]);
  });
});

describe("Anthropic's cache", () => {
  const request = { model: 'claude-sonnet-4-5', instructions: 'Be brief.', tools: [LOOKUP] };

  test('has four marks, of which two move with the conversation, and none is stored', async () => {
    mock.script(() => ({ toolCalls: [{ name: 'lookup', arguments: { order: 'A1' } }] }));
    const { turn } = openModels(mock);
    const history = [];
    for (let n = 0; n < 4; n++) history.push({ turn: await turn({ ...request, history }), outcomes: [{ value: n }] });
    const { tools, system, messages } = mock.requests[3].body;
    const marks = [tools, system, ...messages].map((part) => JSON.stringify(part).split('cache_control').length - 1);
    expect(marks).toEqual([1, 1, 0, 0, 0, 0, 1, 0, 1]);
    expect(JSON.stringify(history)).not.toMatch(/cache_?control/i);
  });

  test('is done without where a proxy refuses it', async () => {
    refusing((body) => JSON.stringify(body).includes('cache_control'), 'cache_control: Extra inputs are not permitted');
    expect((await openModels(mock).turn(request)).failure).toBeNull();
  });
});
