import { expect, it } from 'vitest';
import { valueOfResult } from './tool-result.ts';

const text = (content: string) => ({ type: 'text', text: content });
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };

it.each([
  ['plain words', 'plain words'],
  ['', ''],
  ['{"a":[1,2.5]}', { a: [1, 2.5] }],
  ['null', null],
  ['42', 42],
  ['007', '007'],
  ['9007199254740991', 9007199254740991],
  ['0.30000000000000004', 0.30000000000000004],
  ['0e-999', 0],
  ['12345678901234567890', '12345678901234567890'],
  ['1e999', '1e999'],
  ['-1e-999', '-1e-999'],
  ['{"id":12345678901234567890,"n":1}', { id: '12345678901234567890', n: 1 }],
  ['["\\" 12345678901234567890 \\\\",1e999]', ['" 12345678901234567890 \\', '1e999']],
  ['{12345678901234567890:1}', '{12345678901234567890:1}'],
])('reads the text %j as %j', (given, value) => {
  expect(valueOfResult({ content: [text(given)] })).toEqual(value);
});

it('prefers structured content, even a falsy one', () => {
  expect(valueOfResult({ content: [text('no')], structuredContent: false })).toBe(false);
});

it('joins several texts, and gives null for no content', () => {
  expect(valueOfResult({ content: [text('a'), text('b')] })).toBe('a\nb');
  expect(valueOfResult({ content: [] })).toBeNull();
});

it('keeps images and resources under content', () => {
  const link = { type: 'resource_link', uri: 'file:///a', name: 'a' };
  expect(valueOfResult({ content: [text('Look'), image, link] })).toEqual({ text: 'Look', content: [image, link] });
  expect(valueOfResult({ content: [image], structuredContent: { width: 1 } })).toEqual({ width: 1, content: [image] });
});
