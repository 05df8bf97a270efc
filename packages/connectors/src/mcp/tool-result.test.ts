import { expect, it } from 'vitest';
import { remarkOf, valueOfResult } from './tool-result.ts';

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

it.each([
  [['false'], false],
  [['{\n  "b": 2.0,\n  "a": 1\n}'], { a: 1, b: 2 }],
  [['{"id":12345678901234567890}'], { id: '12345678901234567890' }],
  [['five'], { result: 'five' }],
  [['"five"'], { result: 'five' }],
  [['5'], { result: 5 }],
  [['True'], { result: true }],
  [['{"a":1}'], { content: '{"a":1}' }],
  [['[{"name":"Ann"}]'], { entities: [{ name: 'Ann' }] }],
  [['{"a":1}', 'two', '3'], { result: [{ a: 1 }, 'two', null, 3] }],
  [['1', '2', '3'], { result: [[1, 2], [3]] }],
  [['a', 'b'], { content: 'a\nb' }],
  [['a', 'b'], { content: [text('a'), text('b')] }],
  [['Deleted'], { success: true, message: 'Deleted' }],
  [['', ' '], { a: 1 }],
])('has no remark for the texts %j, which only copy the structured content %j', (texts, data) => {
  expect(remarkOf({ content: texts.map(text), structuredContent: data })).toBe('');
});

it.each([
  [['Only 2 of 9 rows'], { rows: [1, 2] }, 'Only 2 of 9 rows'],
  [['{"a":1}', 'Stale', 'Ask again'], { a: 1 }, 'Stale\nAsk again'],
  [['{"a":1,"b":2}'], { a: 1 }, '{"a":1,"b":2}'],
  [['no'], false, 'no'],
])('keeps what the texts %j add to the structured content %j, apart from the value', (texts, data, remark) => {
  const result = { content: texts.map(text), structuredContent: data };
  expect([valueOfResult(result), remarkOf(result)]).toEqual([data, remark]);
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
