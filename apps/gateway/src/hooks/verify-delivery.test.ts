import { hash } from 'node:crypto';
import { signingKeyOf } from '@belay/runtime';
import { expect, test } from 'vitest';
import { verifyDelivery } from './verify-delivery.ts';

// The examples that the two schemes publish for checking an implementation.
const SECRET = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
const SIGNATURE = 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=';
const [ID, SENT] = ['msg_p5jXN8AQM9LWM0D4loKWxJek', 1_614_265_330];
const GITHUB = { 'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' };

function standard({ headers = {}, body = '{"test": 2432232314}', secret = SECRET, now = SENT } = {}) {
  const signed = { 'webhook-id': ID, 'webhook-timestamp': String(SENT), 'webhook-signature': SIGNATURE };
  return verifyDelivery({ headers: { ...signed, ...headers }, body: Buffer.from(body) }, secret, now * 1000);
}

test('a Standard Webhooks signature passes, alone or among those of other keys', () => {
  expect(standard()?.id).toBe(ID);
  expect(standard({ headers: { 'webhook-signature': `v1a,abc v1,é ${SIGNATURE}` }, now: SENT + 300 })?.id).toBe(ID);
});

test.each([
  { body: '{"test":2432232314}' },
  { secret: `${SECRET}AAAB` },
  { headers: { 'webhook-id': 'another' } },
  { headers: { 'webhook-timestamp': String(SENT + 1) } },
  { headers: { 'webhook-signature': SIGNATURE.replace('v1', 'v2') } },
])('it does not pass with %j', (changed) => expect(standard(changed)).toBeNull());

test.each([
  [{ now: SENT + 301 }, 'more than 5 minutes'],
  [{ now: SENT - 301 }, 'more than 5 minutes'],
  [{ headers: { 'webhook-timestamp': 'NaN' } }, 'needs a webhook-id'],
  [{ headers: { 'webhook-id': undefined } }, 'needs a webhook-id'],
  [{ headers: { 'webhook-signature': undefined } }, 'neither'],
])('%j is refused with its cause', (changed, words) => expect(() => standard(changed)).toThrow(words));

test("GitHub's signature passes with its secret and body only", () => {
  const verify = (body: string, secret = "It's a Secret to Everybody") =>
    verifyDelivery({ headers: { ...GITHUB, 'x-github-delivery': 'd1' }, body: Buffer.from(body) }, secret, 0);
  expect([verify('Hello, World!'), verify('Hello, World?'), verify('Hello, World!', 'x')]).toEqual([
    { id: hash('sha256', 'Hello, World!'), unsignedId: 'd1' },
    null,
    null,
  ]);
});

test.each(['', 'whsec_', 'whsec_!!!!', 'whsec_a'])('%j gives no key, rather than an empty one', (secret) => {
  expect(signingKeyOf(secret)).toBeNull();
});
