import { expect, test } from 'vitest';
import { findMask, SecretMask } from './secrets.ts';

const SECRET = 'pa"ss word/1';
const mask = new SecretMask([SECRET, `${SECRET}-and-more`, '12345678', '']);

test.each([
  ['as it is', `a ${SECRET} b ${SECRET}`, 'a [secret] b [secret]'],
  ['inside JSON text', JSON.stringify({ key: SECRET }), '{"key":"[secret]"}'],
  ['inside a URL', `/?key=${encodeURIComponent(SECRET)}`, '/?key=[secret]'],
  ['whole, when it contains another', `${SECRET}-and-more`, '[secret]'],
])('a secret is masked %s', (_, text, masked) => {
  expect(mask.text(text)).toBe(masked);
});

test('keys, numbers and nested values are masked, and an empty secret masks nothing', () => {
  const value = JSON.parse(`{"__proto__":[12345678,"true"],${JSON.stringify(SECRET)}:{"a":"x12345678"}}`);
  expect(JSON.stringify(mask.value(value))).toBe('{"__proto__":["[secret]","true"],"[secret]":{"a":"x[secret]"}}');
});

const named = new SecretMask([
  { name: 'CRM_TOKEN', value: 'crm-token-value' },
  { name: 'LONGER', value: 'crm-token-value-and-more' },
  { name: 'DB_PASSWORD', value: 'secret' },
]);

test('a mask names its variable, and is not masked again', () => {
  const masked = named.text('crm-token-value, secret');
  expect([masked, named.text(masked)]).toEqual(Array(2).fill('[secret:CRM_TOKEN], [secret:DB_PASSWORD]'));
});

test('a short secret is masked where it stands alone, also after an escape', () => {
  const mark = '[secret:DB_PASSWORD]';
  expect(named.text(String.raw`secretary u:secret@h \nsecret %3Dsecret`)).toBe(
    String.raw`secretary u:${mark}@h \n${mark} %3D${mark}`,
  );
});

test('text that comes a character at a time is masked as a whole text is', () => {
  const text = 'a crm-token-value-and-more, crm-token-value secretary secret';
  const next = named.stream();
  expect([...text.split(''), null].map((piece) => next(piece)).join('')).toBe(named.text(text));
});

test.each([
  [{ a: ['Bearer [secret:CRM_TOKEN]!'] }, 'CRM_TOKEN'],
  [{ '[secret:CRM_TOKEN]': 1 }, 'CRM_TOKEN'],
  ['[SECRET:CRM_TOKEN]', 'CRM_TOKEN'],
  [encodeURIComponent('[secret:CRM_TOKEN]'), 'CRM_TOKEN'],
  ['[secret] [secret: see the vault]', undefined],
])('the mask in %j is that of %s', (value, name) => expect(findMask(value)).toBe(name));
