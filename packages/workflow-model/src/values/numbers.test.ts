import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDocument } from '../document/read-document.ts';
import { toYaml } from '../document/to-yaml.ts';
import { parseJson } from './json.ts';
import { addNumbers, compareNumbers, isLongNumber } from './numbers.ts';

test.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740992', '9007199254740992'],
  ['-12345678901234567891', '-12345678901234567891'],
  ['9007199254740993.0', '9007199254740993'],
  ['1e20', '100000000000000000000'],
  ['123456789e9', '123456789000000000'],
  ['1000000000000000000000', '1000000000000000000000'],
  ['1e21', 1e21],
  ['6.02214076E+23', 6.02214076e23],
  ['1.2345678901234567891e30', '1.2345678901234567891e30'],
  ['1e999', '1e999'],
  ['-1e-999', '-1e-999'],
  ['0e-999', 0],
  ['0.30000000000000004', 0.30000000000000004],
  ['1.500000000000000000000', 1.5],
  ['12345678.123456789', '12345678.123456789'],
  ['1.000000000000000001', '1.000000000000000001'],
])('%s is read as %j from JSON text and from documents, and stays so when it is written again', (written, value) => {
  expect(parseJson(`{"n":${written}}`)).toEqual({ n: value });
  expect(isLongNumber(value)).toBe(typeof value === 'string');
  for (const text of [`{"n": ${written}}`, `n: ${written}`, JSON.stringify({ n: value }), toYaml({ n: value })]) {
    const { document, errors, warnings } = readDocument(text);
    expect([document?.value, errors, warnings]).toEqual([{ n: value }, [], []]);
  }
});

test.each(['0xde0B295669a9FD93d5F28D9Ec85E40f4cb697BAe', '00123456789012345678901'])('YAML keeps %s as it is', (id) => {
  expect(readDocument(`n: ${id}`).document?.value).toEqual({ n: id });
});

test('digits inside text are left alone, and quotes make no JSON of what is not', () => {
  expect(parseJson('["\\" 12345678901234567890 \\\\",1e999]')).toEqual(['" 12345678901234567890 \\', '1e999']);
  expect(parseJson('{12345678901234567890:1}')).toBeUndefined();
});

test('every double that is no long integer comes back as itself', async () => {
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true });
  const others = doubles.filter((n) => Math.abs(n) < 2 ** 53 || Math.abs(n) >= 1e21);
  await fc.assert(fc.property(others, (n) => parseJson(JSON.stringify(n)) === n));
});

test('integers of any size compare and add as BigInt does', async () => {
  await fc.assert(
    fc.property(fc.bigInt(), fc.bigInt(), (a, b) => {
      expect(compareNumbers(String(a), String(b))).toBe(Number(a > b) - Number(a < b));
      expect(String(addNumbers([String(a), String(b)]))).toBe(String(a + b));
    }),
  );
});
