import { expect, test } from 'vitest';
import { SecretMask } from './secrets.ts';

const SECRET = 'pa"ss word/1';
const mask = new SecretMask([SECRET, `${SECRET}-and-more`, '12345678', 'true']);

test.each([
  ['as it is', `a ${SECRET} b ${SECRET}`, 'a [secret] b [secret]'],
  ['inside JSON text', JSON.stringify({ key: SECRET }), '{"key":"[secret]"}'],
  ['inside a URL', `/?key=${encodeURIComponent(SECRET)}`, '/?key=[secret]'],
  ['whole, when it contains another', `${SECRET}-and-more`, '[secret]'],
])('a secret is masked %s', (_, text, masked) => {
  expect(mask.text(text)).toBe(masked);
});

test('keys, numbers and nested values are masked, and a value too short to be a secret is not', () => {
  const value = JSON.parse(`{"__proto__":[12345678,"true"],${JSON.stringify(SECRET)}:{"a":"x12345678"}}`);
  expect(JSON.stringify(mask.value(value))).toBe('{"__proto__":["[secret]","true"],"[secret]":{"a":"x[secret]"}}');
});
