import { expect, test } from 'vitest';
import { connectionOf } from './send-mail.ts';

test.each([
  ['smtps://h.test', { secure: true, port: 465, tls: { rejectUnauthorized: true } }],
  ['smtp://h.test', { secure: false, port: 587, requireTLS: false, ignoreTLS: false }],
  ['smtp://a%40b:p%2F@h.test:25', { requireTLS: true, port: 25, auth: { user: 'a@b', pass: 'p/' } }],
  ['smtp://a:p@h.test?ignoreTLS=true', { requireTLS: false, ignoreTLS: true }],
  ['smtp://a:p@[::1]:25', { host: '::1', requireTLS: false, ignoreTLS: true }],
  ['smtp://localhost?requireTLS=true', { requireTLS: true, ignoreTLS: false }],
  ['smtp://a:p@127.0.0.1.h.test', { requireTLS: true }],
])('%s is read as users expect', (url, expected) => {
  expect(connectionOf(new URL(url))).toMatchObject(expected);
});
