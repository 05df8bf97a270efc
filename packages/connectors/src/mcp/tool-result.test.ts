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

it('lists several texts if each is JSON', () => {
  expect(valueOfResult({ content: [text('{"a":1}'), text('null'), text('2')] })).toEqual([{ a: 1 }, null, 2]);
  expect(valueOfResult({ content: [text('Found:'), text('{"a":1}')] })).toBe('Found:\n{"a":1}');
});

it.each([[[1, 2]], [{ content: 'its own' }]])('keeps both an image and the structured content %j', (data) => {
  expect(valueOfResult({ content: [image], structuredContent: data })).toEqual({ text: '', content: [image], data });
});
