import '@shopify/shopify-api/adapters/web-api';
import { createHmac } from 'node:crypto';
import { signingKeyOf } from '@belay/runtime';
import { ApiVersion, LogSeverity, shopifyApi } from '@shopify/shopify-api';
import { isValidSlackRequest } from '@slack/bolt';
import { Stripe } from 'stripe';
import { Webhook } from 'svix';
import { describe, expect, test } from 'vitest';
import { keysOfDelivery } from './delivery-keys.ts';
import { isCertificateCheck, readBody } from './read-body.ts';
import { verifyRequest } from './signatures.ts';

// The vendors' libraries only sign and verify here. None is given a key for its API, or makes a request.
const SECRET = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
const OLD = 'whsec_C2FVsBQIhrscChlQIMV5b7sSYspob7oD';
/** Without `whsec_`, every scheme has the same key. */
const PLAIN = 'one-secret-for-every-scheme';
const NOW = 1_614_265_330;
const BODY = '{"id":"evt_1","event_id":"Ev1","note":"é 💶"}\n';

const mac = (secret, text) => createHmac('sha256', secret).update(text).digest();
const svixOf = (secret) => new Webhook(secret, secret === PLAIN ? { format: 'raw' } : {});
const standard =
  (prefix) =>
  (body, { secret = SECRET, at = NOW, id = 'msg_1' } = {}) => ({
    [`${prefix}-id`]: id,
    [`${prefix}-timestamp`]: String(at),
    [`${prefix}-signature`]: svixOf(secret).sign(id, new Date(at * 1000), body),
  });
const SIGN = {
  standard: standard('webhook'),
  svix: standard('svix'),
  stripe: (payload, { secret = SECRET, at = NOW } = {}) => ({
    'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp: at }),
  }),
  slack: (body, { secret = SECRET, at = NOW } = {}) => ({
    'x-slack-request-timestamp': String(at),
    'x-slack-signature': `v0=${mac(secret, `v0:${at}:${body}`).toString('hex')}`,
  }),
  github: (body, { secret = SECRET } = {}) => ({
    'x-hub-signature-256': `sha256=${mac(secret, body).toString('hex')}`,
  }),
  shopify: (body, { secret = SECRET } = {}) => ({ 'x-shopify-hmac-sha256': mac(secret, body).toString('base64') }),
};

function take(headers, text, { secrets = [SECRET], now = NOW, converted = text } = {}) {
  const request = { headers, body: Buffer.from(text), converted: Buffer.from(converted) };
  const verified = verifyRequest(request, secrets, now * 1000);
  const body = readBody(request, verified.signature.scheme);
  return { ...verified, body, ...keysOfDelivery({ namespace: 'default', id: 'w' }, request, verified, () => body) };
}

function passes(...given) {
  try {
    return Boolean(take(...given));
  } catch (error) {
    if (!['bad_signature', 'bad_request'].includes(error.code)) throw error;
    return false;
  }
}

describe.each(Object.entries(SIGN))('a signature of %s', (name, sign) => {
  test('passes with its own secret and body only', () => {
    expect(take(sign(BODY), BODY, { secrets: [OLD, SECRET] })).toMatchObject({
      signers: [SECRET],
      body: JSON.parse(BODY),
    });
    expect(() => take(sign(BODY), BODY.trim())).toThrow('does not match');
    expect(() => take(sign(BODY, { secret: OLD }), BODY)).toThrow('does not match');
  });

  test('does not pass with any character of its headers changed', () => {
    const headers = sign(BODY);
    const changed = Object.entries(headers).flatMap(([header, value]) =>
      value.split('').flatMap((char, at) =>
        ['', 'é', char === '1' ? '2' : '1'].map((other) => ({
          ...headers,
          [header]: value.slice(0, at) + other + value.slice(at + 1),
        })),
      ),
    );
    expect(changed.filter((each) => passes(each, BODY))).toEqual([]);
  });

  test('is good for 5 minutes each way, if it has a timestamp', () => {
    const isTimeless = name === 'github' || name === 'shopify';
    const verdicts = [-301, -300, 300, 301].map((offset) => passes(sign(BODY), BODY, { now: NOW + offset }));
    expect(verdicts).toEqual([isTimeless, true, true, isTimeless]);
  });
});

test('the examples that Standard Webhooks and GitHub publish pass', () => {
  const signersOf = (headers, body, secret) =>
    verifyRequest({ headers, body: Buffer.from(body) }, [secret], NOW * 1000).signers;
  const published = {
    'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
    'webhook-timestamp': String(NOW),
    'webhook-signature': 'v1a,abc v1,é v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  };
  expect(signersOf(published, '{"test": 2432232314}', SECRET)).toEqual([SECRET]);
  const github = { 'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' };
  expect(signersOf(github, 'Hello, World!', "It's a Secret to Everybody")).toHaveLength(1);
});

// Slack's and Shopify's libraries verify but do not sign, so Belay must give the same verdicts as they do.
const TRIES = [
  [{}, BODY, true],
  [{ secret: OLD }, BODY, false],
  [{}, `${BODY} `, false],
];

test.each([...TRIES, [{ at: NOW - 300 }, BODY, true], [{ at: NOW - 301 }, BODY, false]])(
  "Slack's library agrees on a request signed with %j",
  (options, body, verdict) => {
    const headers = SIGN.slack(BODY, options);
    const theirs = isValidSlackRequest({
      signingSecret: SECRET,
      body,
      headers: { ...headers, 'x-slack-request-timestamp': Number(headers['x-slack-request-timestamp']) },
      nowMilliseconds: NOW * 1000,
    });
    expect([theirs, passes(headers, body)]).toEqual([verdict, verdict]);
  },
);

describe.each(['x-shopify', 'shopify'])("Shopify's library agrees on %s-hmac-sha256", (prefix) => {
  const shopify = shopifyApi({
    apiKey: 'unused',
    apiSecretKey: SECRET,
    apiVersion: ApiVersion.Unstable,
    hostName: '127.0.0.1',
    isEmbeddedApp: false,
    logger: { level: LogSeverity.Error },
  });
  test.each(TRIES)('signed with %j', async (options, rawBody, verdict) => {
    const headers = {
      ...Object.fromEntries(['topic', 'shop-domain', 'api-version', 'webhook-id'].map((n) => [`${prefix}-${n}`, 'x'])),
      [`${prefix}-hmac-sha256`]: SIGN.shopify(BODY, options)['x-shopify-hmac-sha256'],
    };
    const rawRequest = new Request('http://127.0.0.1/', { method: 'POST', headers });
    const { valid } = await shopify.webhooks.validate({ rawBody, rawRequest });
    expect([valid, passes(headers, rawBody)]).toEqual([verdict, verdict]);
  });
});

test('while a secret is being changed, either of two signatures passes', () => {
  const [stripe, svix] = [SIGN.stripe, SIGN.svix].map((sign) => [sign(BODY, { secret: OLD }), sign(BODY)]);
  const both = `${stripe[0]['stripe-signature']},${stripe[1]['stripe-signature'].split(',')[1]},v0=00`;
  expect(Stripe.webhooks.constructEvent(BODY, both, SECRET, 300, undefined, NOW * 1000).id).toBe('evt_1');
  for (const headers of [
    { 'stripe-signature': both },
    { ...svix[0], 'svix-signature': svix.map((each) => each['svix-signature']).join(' ') },
  ]) {
    for (const secrets of [[OLD], [SECRET], [OLD, SECRET]])
      expect(take(headers, BODY, { secrets }).signers).toEqual(secrets);
  }
});

test.each([
  [{}, 'no signature'],
  [{ 'stripe-signature': 'v1=00' }, 'Stripe-Signature needs its timestamp (t=)'],
  [SIGN.stripe(BODY, { at: NOW - 301 }), 'more than 5 minutes'],
  [{ 'stripe-signature': SIGN.stripe(BODY)['stripe-signature'].replace('v1', 'v0') }, 'does not match'],
  [{ 'stripe-signature': `${SIGN.stripe(BODY, { at: NOW - 900 })['stripe-signature']},t=${NOW}` }, 'does not match'],
  [{ 'x-slack-signature': 'v0=00' }, 'needs its X-Slack-Request-Timestamp'],
  [{ ...SIGN.svix(BODY), 'svix-id': undefined }, 'needs a svix-id'],
  [{ ...SIGN.standard(BODY), 'webhook-timestamp': 'NaN' }, 'needs its webhook-timestamp'],
  [{ ...SIGN.slack(BODY, { at: NOW - 301 }), ...SIGN.github(BODY) }, 'more than 5 minutes'],
])('%j is refused with its cause', (headers, words) => expect(() => take(headers, BODY)).toThrow(words));

describe('a delivery', () => {
  const runOf = (name, body, options = {}, headers = {}) =>
    take({ ...SIGN[name](body, options), ...headers }, body).runId;

  test.each([
    ['stripe', 'id'],
    ['slack', 'event_id'],
  ])("of %s is known by its body's %s, and without one by its body", (name, field) => {
    const body = (id, more = 0) => JSON.stringify({ [field]: id, more });
    expect(runOf(name, body('a', 1), { at: NOW + 60 })).toBe(runOf(name, body('a')));
    expect(runOf(name, body('b'))).not.toBe(runOf(name, body('a')));
    for (const none of [undefined, null, '', {}]) {
      expect(runOf(name, body(none), { at: NOW + 60 })).toBe(runOf(name, body(none)));
      expect(runOf(name, body(none, 1))).not.toBe(runOf(name, body(none)));
    }
    // As if the request had named another charset.
    expect(take(SIGN[name](body('é')), body('é'), { converted: body('Ã©') }).runId).toBe(runOf(name, body('é')));
  });

  test("of Shopify is known by its body, and never by Shopify's unsigned ids", () => {
    const keys = (body, id) =>
      take({ ...SIGN.shopify(body), 'x-shopify-webhook-id': id, 'x-shopify-event-id': id }, body).sought;
    expect(keys(BODY, 'a')).toEqual(keys(BODY, 'b'));
    expect(keys(BODY, 'a').filter((key) => keys('{}', 'a').includes(key))).toEqual([]);
  });

  test('with two signatures is recorded under the keys of each', () => {
    for (const [first, second] of Object.values(SIGN).flatMap((a) => Object.values(SIGN).map((b) => [a, b]))) {
      const [one, other] = [first(BODY), second(BODY, { secret: OLD })];
      const options = { secrets: [SECRET, OLD] };
      const { recorded } = take({ ...one, ...other }, BODY, options);
      for (const alone of [one, other]) expect(recorded).toContain(take(alone, BODY, options).runId);
    }
  });

  // Whoever fills in a shop's or an issue's text chooses a part of what is signed.
  const planted = `x.${NOW}.payload=%7B%22pay%22%3A1%7D&`;
  const json = JSON.stringify({ id: 'a', event_id: 'a', note: planted });
  test.each([
    ['standard', json, `msg_1.${NOW}.`],
    ['stripe', json, `${NOW}.`],
    ['slack', json, `v0:${NOW}:`],
    ['slack', `command=%2Fpay&text=x.${NOW}.`, `v0:${NOW}:`],
    ['github', `payload=%7B%7D&x.${NOW}.`, ''],
    ['github', json, ''],
    ['shopify', json, ''],
  ])('of %s, %s, is never new when its signed text is cut up for another scheme', (name, body, prefix) => {
    const options = { secrets: [PLAIN] };
    const { runId } = take(SIGN[name](body, { secret: PLAIN }), body, options);
    const text = prefix + body;
    const [hex, base64] = ['hex', 'base64'].map((encoding) => mac(PLAIN, text).toString(encoding));
    const replays = [
      [{ 'x-hub-signature-256': `sha256=${hex}` }, text],
      [{ 'x-shopify-hmac-sha256': base64 }, text],
      [{ 'stripe-signature': `t=${NOW},v1=${hex}` }, text.replace(`${NOW}.`, '')],
      [{ 'x-slack-signature': `v0=${hex}`, 'x-slack-request-timestamp': NOW }, text.replace(`v0:${NOW}:`, '')],
      ...[...text.matchAll(new RegExp(`\\.${NOW}\\.`, 'g'))].map(({ 0: cut, index }) => [
        { 'svix-id': text.slice(0, index), 'svix-timestamp': NOW, 'svix-signature': `v1,${base64}` },
        text.slice(index + cut.length),
      ]),
    ];
    const taken = replays.filter((replay) => passes(...replay, options));
    expect(new Set(taken.map((replay) => take(...replay, options).runId))).toEqual(new Set([runId]));
  });
});

test.each([
  ['command=%2Frefund&text=A1+%C3%A9%3D&empty=&bare', { command: '/refund', text: 'A1 é=', empty: '', bare: '' }],
  ['payload=%7B%22type%22%3A%22block_actions%22%7D', { type: 'block_actions' }],
  ['__proto__=x', JSON.parse('{"__proto__":"x"}')],
])("Slack's form %s is read", (form, value) => {
  expect(JSON.stringify(take(SIGN.slack(form), form).body)).toBe(JSON.stringify(value));
});

test.each([
  ['slack', 'text=%E9', 'not UTF-8'],
  ['slack', 'payload=%7B', "The form's payload is not JSON"],
  ['stripe', 'id=1', 'not JSON'],
  ['shopify', 'payload=%7B%7D', 'not JSON'],
])('%s may not send %s', (name, body, words) => expect(() => take(SIGN[name](body), body)).toThrow(words));

test("only Slack's own form counts as its certificate check", () => {
  const bodies = ['ssl_check=1&token=aB1', 'token=aB1&ssl_check=1', '{"a":"&ssl_check=1&"}', 'ssl_check=1&command=x'];
  expect(bodies.map((body) => isCertificateCheck(Buffer.from(body)))).toEqual([true, true, false, false]);
});

test.each(['', 'whsec_', 'whsec_!!!!', 'whsec_a'])('%j gives no key, rather than an empty one', (secret) => {
  expect(signingKeyOf(secret)).toBeNull();
});
