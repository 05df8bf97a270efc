import { expect, test } from 'vitest';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import { checkInput } from '../formats/inputs.ts';
import { schemaFault, schemaProblems } from './check-value.ts';
import { numbersForSchema, withNumericBounds } from './long-numbers.ts';

const [ID, NEXT] = ['9007199254740992', '9007199254740993'];
const integer = { type: 'integer' };
const holding = (id, more = {}) => ({ type: 'object', properties: { id, ...more } });

// biome-ignore format: one case a line
test.each([
  [integer, NEXT, NEXT],
  [{ type: ['number', 'null'] }, '1e999', '1e999'],
  [{ anyOf: [integer, { type: 'null' }] }, NEXT, NEXT],
  [{ allOf: [{ minimum: 1 }, integer] }, NEXT, NEXT],
  [{ items: { $ref: '#/$defs/id' }, $defs: { id: integer } }, [NEXT], `[${NEXT}]`],
  [{ prefixItems: [{ type: 'string' }], items: integer }, [NEXT, NEXT], `["${NEXT}",${NEXT}]`],
  [{ ...holding({ type: 'string' }), additionalProperties: integer }, { id: ID, n: ID }, `{"id":"${ID}","n":${ID}}`],
  [{ patternProperties: { _id$: integer } }, { a_id: ID, b: ID }, `{"a_id":${ID},"b":"${ID}"}`],
  [{ anyOf: [holding(integer), { type: 'null' }] }, { id: ID }, `{"id":${ID}}`],
  [{ oneOf: [holding(integer), { required: ['name'] }] }, { id: ID }, `{"id":${ID}}`],
  [{ oneOf: [holding(integer, { by: { const: 'a' } }), holding({ type: 'string' }, { by: { const: 'b' } })] }, { by: 'a', id: ID }, `{"by":"a","id":${ID}}`],
  [holding(integer, { next: { $ref: '#' } }), { next: { id: ID } }, `{"next":{"id":${ID}}}`],
  [{ type: ['integer', 'string'] }, ID, `"${ID}"`],
  [{ oneOf: [integer, { type: 'string' }] }, ID, `"${ID}"`],
  [{}, ID, `"${ID}"`],
])('under %j, %j fits and is written as %s', (schema, value, written) => {
  expect(schemaProblems(schema, value, 'it')).toEqual([]);
  expect(JSON.stringify(numbersForSchema(value, schema))).toBe(written);
});

test.each(['42', '009007199254740993', `${ID},"admin":true`, '1.000000000000000001'])(
  '%s is no long integer',
  (text) => {
    expect(numbersForSchema(text, integer)).toBe(text);
    expect(schemaProblems(integer, text, 'it')).toEqual(['it must be integer']);
  },
);

test.each([
  [{ ...integer, maximum: ID }, NEXT, [`it must be <= ${ID}`]],
  [{ ...integer, exclusiveMinimum: ID }, NEXT, []],
  [{ ...integer, maximum: 100 }, NEXT, ['it must be <= 100']],
  [{ ...integer, maximum: 2 ** 63 }, '9223372036854775807', []],
  [{ ...integer, minimum: ID }, 5, [`it must be >= ${ID}`]],
  [{ ...integer, multipleOf: 2 }, NEXT, ['it must be multiple of 2']],
  [{ ...integer, enum: [NEXT] }, NEXT, []],
  [{ ...integer, const: ID }, NEXT, ['it must be equal to constant']],
  [{ items: integer, uniqueItems: true }, [ID, NEXT], []],
  [{ items: integer, uniqueItems: true }, [ID, ID], ['it must NOT have duplicate items']],
  [{ anyOf: [integer, { type: 'string', maxLength: 3 }] }, ID, []],
  [{ additionalProperties: { ...integer, maximum: ID } }, { 'a/b': NEXT }, [`it.a~1b must be <= ${ID}`]],
])('under %j, %j has exactly the problems %j', (schema, value, problems) => {
  expect(schemaFault(schema)).toBeUndefined();
  expect(schemaProblems(schema, value, 'it')).toEqual(problems);
});

test('for a plan of version 0.1, a long number is still only text', () => {
  expect(schemaProblems(integer, ID, 'it', {})).toEqual(['it must be integer']);
});

test('a schema that goes out has numbers for bounds', () => {
  expect(withNumericBounds(holding({ maximum: ID, const: ID }))).toEqual(holding({ maximum: 2 ** 53, const: ID }));
});

test('a declared input takes a long number, also as its default', () => {
  const inputs = `{a: {type: integer, default: ${NEXT}}, b: {type: number}}`;
  const { plan } = compileWorkflow(`{name: w, inputs: ${inputs}, steps: [{id: e, type: end}]}`);
  expect(checkInput(plan, { b: '1e999' })).toEqual({ ok: true, input: { a: NEXT, b: '1e999' } });
  expect(checkInput(plan, { a: '1e-999', b: '42' })).toMatchObject({ problems: [/whole/, /number/] });
});
