import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJson } from '../values/json.ts';
import { type ReadOptions, readDocument } from './read-document.ts';

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const valueIn = (source: string | Uint8Array) => readDocument(source).document?.value;

describe('a file as people save it', () => {
  test.each<[string, string | Uint8Array]>([
    ['a byte-order mark', Buffer.from('\ufeff{"a": ["é", 1]}')],
    ['a byte-order mark that is already decoded', '\ufeffa: [é, 1]'],
    ['UTF-16 LE', utf16('\ufeffa: [é, 1]')],
    ['UTF-16 BE', utf16('\ufeffa: [é, 1]').swap16()],
    ['CRLF', 'a:\r\n  - é\r\n  - 1\r\n'],
    ['comments and trailing commas', '// one\n{"a": ["é", /* two */ 1,],}'],
    ['YAML in braces', '{a: [é, 1]}'],
    ['document markers', '---\na: [é, 1]\n---\n'],
  ])('reads the same with %s', (_, source) => {
    expect(valueIn(source)).toEqual({ a: ['é', 1] });
  });

  test('merges mappings, its own keys first and then the earlier merge', () => {
    const source = 'a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 0\n  <<: [*a, *b]';
    expect(valueIn(source)).toMatchObject({ c: { x: 0, y: 1, z: 2 } });
  });

  test('keeps yes, dates and tagged numbers as text', () => {
    expect(valueIn('a: yes\nb: 2026-01-02\nc: !!str 5\nd:')).toEqual({ a: 'yes', b: '2026-01-02', c: '5', d: null });
  });

  test.each(['{"__proto__": {"a": "\\u0000\\ud800"}}', '__proto__: {a: "\\0\\ud800"}', '__proto__: {a: "\0\ud800"}'])(
    'keeps __proto__, NUL and lone surrogates in %j',
    (source) => {
      expect(JSON.stringify(valueIn(source))).toBe('{"__proto__":{"a":"\\u0000\\ud800"}}');
    },
  );

  test.each(['{\r\n "a": [1,\r\n   "x"]}', '# note\n a: [1,\n   "x"]'])(
    'knows where keys and values are in %j',
    (text) => {
      const { document } = readDocument(text);
      expect(document?.locate(['a'], 'key')).toEqual({ line: 2, column: 2, path: 'a' });
      expect(document?.locate(['a', 1])).toEqual({ line: 3, column: 4, path: 'a[1]' });
    },
  );
});

test.each<[string, string | Uint8Array, string, number]>([
  ['a duplicate key in JSON', '{"a": 1,\n"a": 2}', 'duplicate_key', 2],
  ['a duplicate key in YAML', 'a: 1\nb: 2\na: 3', 'duplicate_key', 3],
  ['a tab indent', 'a:\n\tb: 1', 'tab_indent', 2],
  ['a tab before a list item', 'a:\n  - 1\n\t- 2', 'tab_indent', 3],
  ['Latin-1', Buffer.from('a: 1\nb: café\n', 'latin1'), 'bad_encoding', 2],
  ['UTF-16 LE without a mark', utf16('{"a": ["é", 1]}'), 'bad_encoding', 1],
  ['UTF-16 BE without a mark', utf16('{"a": ["e", 1]}').swap16(), 'bad_encoding', 1],
  ['UTF-16 with half a character', utf16('\ufeffa: 1\nb: \ud83d\n'), 'bad_encoding', 2],
  ['UTF-32', new Uint8Array([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 'bad_encoding', 1],
  ['a missing comma', '{"a": 1\n"b": 2}', 'syntax_error', 2],
  ['a bare word in JSON, which YAML would take for text', '{"a":\nNone}', 'syntax_error', 2],
  ['an infinite number', 'a: .inf', 'bad_number', 1],
  ['an alias inside its own anchor', 'a: &a\n  - *a', 'unknown_alias', 2],
  ['a second document', 'a: 1\n---\nb: 2', 'several_documents', 3],
  ['a tag', 'a: !include b.yaml', 'unknown_tag', 1],
])('refuses %s, naming the cause and the line', (_, source, code, line) => {
  expect(readDocument(source, { file: 'f' })).toMatchObject({ document: null, errors: [{ code, line, file: 'f' }] });
});

test.each(['```json\n{"a": 1}\n```', '\n```\na: 1\n```\n', '~~~yaml\na: 1\n~~~'])(
  'names the fence around %j',
  (text) => {
    expect(readDocument(text).errors).toMatchObject([{ message: expect.stringContaining('Markdown code fence') }]);
  },
);

describe('limits', () => {
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

  test.each<[string, string, ReadOptions['limits']]>([
    ['document_size', 'a: éééé', { bytes: 10 }],
    ['document_size', `a: &a ${'x'.repeat(50)}\nb: [*a, *a, *a]`, { bytes: 100 }],
    ['document_nesting', '['.repeat(1e6), {}],
    ['document_nesting', '- '.repeat(1e6), {}],
    ['document_nesting', '['.repeat(1e6), { nesting: 1e9 }],
    ['document_nesting', 'a: &a [[1]]\nb: [*a]', { nesting: 3 }],
    ['document_values', `a: [${'1,'.repeat(5000)}`, { values: 100 }],
    ['document_values', `[${'1,'.repeat(5000)}`, { values: 100 }],
    ['alias_expansion', `a0: &a0 x\n${laughs}`, {}],
  ])('a refusal names limits.%s', (setting, source, limits) => {
    expect(readDocument(source, { limits }).errors[0]?.message).toContain(`limits.${setting}`);
  });

  test.each([
    ['JSON', (count) => `[\n${'1,\n'.repeat(count - 1)}]`],
    ['a YAML list', (count) => `#\n${'- 1\n'.repeat(count - 1)}`],
    ['a YAML mapping', (count) => `#\n${Array.from({ length: count - 1 }, (_, n) => `k${n}: []\n`).join('')}`],
    ['YAML aliases', (count) => `#\n- &a 1\n${'- *a\n'.repeat(count - 2)}`],
  ])('exactly the allowed values are read from %s, and the next is refused at its line', (_, write) => {
    const limits = { values: 5000 };
    expect(readDocument(write(5000), { limits }).errors).toEqual([]);
    expect(readDocument(write(5005), { limits }).errors).toMatchObject([
      {
        code: 'limit_exceeded',
        line: 5001,
        message: 'The document has more than 5000 values (limits.document_values).',
      },
    ]);
  });

  test.each([
    ['on the line after its key', (n) => `k${n}:\n  1\n`],
    ['with an anchor', (n) => `k${n}:\n  &a 1\n`],
    ['on the line after its anchor', (n) => `k${n}: &a\n  1\n`],
  ])('a YAML value %s counts once', (_, write) => {
    const source = Array.from({ length: 4999 }, (_unused, n) => write(n)).join('');
    expect(readDocument(source, { limits: { values: 5000 } }).errors).toEqual([]);
  });

  test.each(['', 'a: '])('exactly the allowed nesting is read, after %j', (start) => {
    const nest = (levels: number) => start + '['.repeat(levels) + '1' + ']'.repeat(levels);
    const room = start === '' ? 64 : 63;
    expect(readDocument(nest(room)).errors).toEqual([]);
    expect(readDocument(nest(room + 1)).errors).toMatchObject([{ code: 'limit_exceeded' }]);
  });
});

test('any JSON reads as parseJson reads it, also inside YAML', async () => {
  const property = fc.property(fc.json({ maxDepth: 5, stringUnit: 'binary' }), (text) => {
    expect(valueIn(`[${text}]`)).toEqual([parseJson(text)]);
    expect(valueIn(`a: ${text}`)).toEqual({ a: parseJson(text) });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
