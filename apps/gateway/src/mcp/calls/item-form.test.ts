import { expect, test } from 'vitest';
import { formOf } from './item-form.ts';

const form = (schema, data = null) => formOf({ prompt: 'Well?', data, schema });
const gate = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, arguments: { type: 'object' } },
  required: ['approved'],
};

test.each([
  [gate, { approved: true, arguments: '' }, { approved: true }],
  [gate, { approved: true, arguments: '{"to": "b"}' }, { approved: true, arguments: { to: 'b' } }],
  [{ type: 'string' }, { answer: '12345' }, '12345'],
  [{ type: 'array' }, { answer: '[1]' }, [1]],
  [{ enum: ['true', 'false'] }, { answer: 'true' }, 'true'],
  [{}, { answer: 'plain words' }, 'plain words'],
  [{ properties: { a: { type: 'string' } }, required: ['b'] }, { answer: '{"b": 1}' }, { b: 1 }],
])('the form for %j reads %j as %j', (schema, content, output) => {
  const { params, read } = form(schema);
  expect(Object.keys(params.requestedSchema.properties)).toEqual(Object.keys(content));
  expect(read(content)).toEqual(output);
});

test("a form shows all of the item's data, or is not offered", () => {
  expect(form(gate, { to: 'a' }).params.message).toBe('Well?\n\n{\n  "to": "a"\n}');
  expect(form(gate, 'x'.repeat(20_000))).toBeNull();
});
