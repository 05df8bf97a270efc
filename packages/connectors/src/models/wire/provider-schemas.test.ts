import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { LOOKUP, openModels } from '../../../test/models.ts';
import { toolFor } from './provider-schemas.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

const TEXT = { type: 'string' };
const saying = (rules) => `It must also fit this JSON Schema: ${JSON.stringify(rules)}`;
const sentTo = (type, schema, id = 'm') =>
  toolFor({ provider: { name: type, type, baseUrl: '', usesResponses: true }, id }, { description: 'Finds.', schema });
const TYPES = ['anthropic', 'openai', 'google', 'openai-compatible', 'zai'];

test.each(TYPES)('%s gets a plain object at the root, and is told the rest', (type) => {
  const kind = (name, field) => ({
    properties: { kind: { type: 'string', enum: [name] }, [field]: TEXT },
    required: ['kind', field],
  });
  const [card, bank] = [kind('card', 'number'), kind('bank', 'iban')];
  const { schema, description } = sentTo(type, {
    allOf: [{ $ref: '#/definitions/base' }],
    oneOf: [{ $ref: '#/definitions/card' }, bank],
    definitions: { card, base: { properties: { id: TEXT }, required: ['id'] } },
  });
  const kinds = { anyOf: [card.properties.kind, bank.properties.kind] };
  expect(schema).toEqual({
    type: 'object',
    properties: { id: TEXT, kind: kinds, number: TEXT, iban: TEXT },
    required: ['id', 'kind'],
  });
  expect(description).toBe(
    `Finds.\nIts arguments must also fit this JSON Schema: ${JSON.stringify({ oneOf: [card, bank] })}`,
  );
  expect(sentTo(type, {}).schema).toEqual({ type: 'object', properties: {} });
});

test.each([
  ['openai', { type: 'array' }, { type: 'array', items: {} }],
  [
    'openai',
    { type: 'array', items: [TEXT], additionalItems: false },
    { type: 'array', prefixItems: [TEXT], items: {}, maxItems: 1 },
  ],
  ['openai', { ...TEXT, pattern: '^(?!x)' }, { ...TEXT, description: saying({ pattern: '^(?!x)' }) }],
  ['openai', { $ref: '#/$defs/word' }, { $ref: '#/$defs/word' }],
  ['openai', { $ref: '#/nowhere' }, { description: saying({ $ref: '#/nowhere' }) }],
  ['anthropic', { type: 'number', minimum: 0, exclusiveMinimum: true }, { type: 'number', exclusiveMinimum: 0 }],
  ['anthropic', { type: 'int', required: true, title: null }, { description: saying({ type: 'int', required: true }) }],
  [
    'anthropic',
    { dependencies: { a: ['b'], c: TEXT } },
    { dependentRequired: { a: ['b'] }, dependentSchemas: { c: TEXT } },
  ],
  ['openai-compatible', true, {}],
  ['anthropic', { ...TEXT, nullable: true }, { type: ['string', 'null'] }],
  ['google', { $ref: '#/$defs/word', description: 'One.' }, { ...TEXT, description: 'One.' }],
  ['google', { const: 'a' }, { ...TEXT, enum: ['a'] }],
  ['google', { enum: [1, 2] }, { type: 'number', description: saying({ enum: [1, 2] }) }],
  [
    'google',
    { type: ['string', 'null'], format: 'uri' },
    { anyOf: [{ ...TEXT, description: saying({ format: 'uri' }) }, { type: 'null' }] },
  ],
  ['google', { oneOf: [TEXT, { type: 'integer' }] }, { anyOf: [TEXT, { type: 'integer' }] }],
  ['google', { type: 'object', additionalProperties: TEXT }, { type: 'object', additionalProperties: TEXT }],
  [
    'openai-compatible',
    { ...TEXT, pattern: '\\S', minLength: 1, maxLength: 65_536 },
    { ...TEXT, minLength: 1, description: saying({ pattern: '\\S', maxLength: 65_536 }) },
  ],
  ['openai-compatible', { allOf: [{ $ref: '#/$defs/word' }, { minLength: 1 }] }, { ...TEXT, minLength: 1 }],
  [
    'openai-compatible',
    { ...TEXT, anyOf: [{ minLength: 3 }, { const: '' }] },
    { ...TEXT, description: saying({ anyOf: [{ minLength: 3 }, { const: '' }] }) },
  ],
])('%s gets %j as %j', (type, field, sent) => {
  expect(sentTo(type, { properties: { field }, $defs: { word: TEXT } }).schema.properties).toEqual({ field: sent });
});

test('a recursive schema keeps its definition, which Gemini gets in words, through a gateway too', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
  const tree = { properties: { first: { $ref: '#/$defs/node' } }, $defs: { node } };
  expect(sentTo('openai-compatible', tree).schema).toEqual({
    type: 'object',
    properties: { first: node },
    $defs: { node },
  });
  const { schema, description } = sentTo('openai-compatible', tree, 'google/gemini-2.5-pro');
  const next = { type: 'object', description: saying({ $ref: '#/$defs/node' }) };
  expect(schema).toEqual({ type: 'object', properties: { first: { type: 'object', properties: { next } } } });
  expect(description).toContain('{"$defs":{"node":');
});

test.each(TYPES)('references that multiply stay small for %s', (type) => {
  const level = (n) => ({ properties: { a: { $ref: `#/$defs/d${n + 1}` }, b: { $ref: `#/$defs/d${n + 1}` } } });
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`d${n}`, level(n)]));
  expect(JSON.stringify(sentTo(type, { ...level(0), $defs })).length).toBeLessThan(300_000);
});

test.each([true, false])(
  'a field that Anthropic would refuse has an alias, and the original schema decides (stream: %s)',
  async (stream) => {
    const schema = {
      type: 'object',
      properties: { 'filter[name]': TEXT, sku: TEXT },
      anyOf: [{ required: ['filter[name]'] }, { required: ['sku'] }],
    };
    mock.script(({ body }) => {
      const [alias] = Object.keys(body.tools[0].input_schema.properties);
      return { toolCalls: [{ [alias]: 'Ada' }, {}].map((args) => ({ name: 'lookup', arguments: args })) };
    });
    const { tool_calls: calls } = await openModels(mock).turn({
      model: 'claude-x',
      stream,
      tools: [{ ...LOOKUP, schema }],
    });
    expect(Object.keys(mock.requests[0]?.body.tools[0].input_schema.properties)).toEqual([
      expect.stringMatching(/^filter_name_\w+$/),
      'sku',
    ]);
    expect(calls).toMatchObject([
      { arguments: { 'filter[name]': 'Ada' }, problem: null },
      { choice: null, problem: expect.stringContaining("required property 'sku'") },
    ]);
  },
);

test.each(['local/small', 'openai-chat/small'])('%s may be llama.cpp, and so gets no pattern', async (model) => {
  mock.script(() => 'Fine.');
  const schema = { type: 'object', properties: { city: { ...TEXT, pattern: '\\S' } } };
  await openModels(mock).turn({ model, tools: [{ ...LOOKUP, schema }] });
  expect(mock.requests[0]?.body.tools[0].function.parameters.properties).toEqual({
    city: { ...TEXT, description: saying({ pattern: '\\S' }) },
  });
});

test('an output schema is rewritten for JSON mode, and the answer is checked against the original', async () => {
  mock.script(() => '{}');
  const schema = {
    type: 'object',
    properties: { tags: { type: 'array' } },
    anyOf: [{ required: ['tags'] }, { required: ['note'] }],
  };
  const { failure } = await openModels(mock).turn({ model: 'openai-chat/gpt-4o', output_schema: schema });
  expect(mock.requests[0]?.body.response_format.json_schema.schema).toEqual({
    type: 'object',
    properties: { tags: { type: 'array', items: {} } },
  });
  expect(failure?.code).toBe('invalid_output');
});
