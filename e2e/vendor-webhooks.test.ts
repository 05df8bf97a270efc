import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { apiAt, eventually, stackForFile, steps } from './stack.ts';

// The gateway's signatures.test.ts holds these ways of signing to the vendors' own libraries.
const [HOOK, NEXT] = ['one-secret-for-every-scheme', 'the-secret-that-comes-next'];
const mac = (text, encoding, secret = HOOK) => createHmac('sha256', secret).update(text).digest(encoding);
const ago = (seconds) => String(Math.floor(Date.now() / 1000) - seconds);
const stripe = (body, at = ago(0), secrets = [HOOK]) => ({
  'stripe-signature': `t=${at},${secrets.map((secret) => `v1=${mac(`${at}.${body}`, 'hex', secret)}`).join(',')}`,
});
const slack = (body, at = ago(0)) => ({
  'x-slack-request-timestamp': at,
  'x-slack-signature': `v0=${mac(`v0:${at}:${body}`, 'hex')}`,
});
const svix = (body, id, prefix = 'svix', at = ago(0)) => ({
  [`${prefix}-id`]: id,
  [`${prefix}-timestamp`]: at,
  [`${prefix}-signature`]: `v1,${mac(`${id}.${at}.${body}`, 'base64')}`,
});
const shopify = (body, id = 'w1') => ({ 'x-shopify-hmac-sha256': mac(body, 'base64'), 'x-shopify-webhook-id': id });
const github = (body) => ({ 'x-hub-signature-256': `sha256=${mac(body, 'hex')}` });

const { api, server } = await stackForFile({
  env: { HOOK, NEXT },
  settings: { allow: { webhook_secrets: ['HOOK', 'NEXT'] } },
});

/** Registers a workflow with these webhooks. Saving it again makes a new revision. */
async function hooked(id, ...hooks) {
  const triggers = hooks.map((hook) => ({ webhook: { secret: '${env:HOOK}', ...hook } }));
  await api.ok('PUT', `/workflows/${id}`, { ...steps(id, { id: 'done', type: 'end' }), triggers });
  return {
    post: (body, sign, ...more) => apiAt(api.url, '').send('POST', `/hooks/${id}`, body, sign(body, ...more)),
    inputs: async () => (await api.ok('GET', `/runs?workflow_id=${id}`)).map(({ input }) => input).toReversed(),
  };
}
const receiptOf = ({ status, body }) => [status, body];

test('a Stripe event starts one run, however often it is signed afresh and with whichever secrets', async () => {
  const { post, inputs } = await hooked('stripe', {}, { secret: '${env:NEXT}' });
  const event = (pending) => JSON.stringify({ id: 'evt_1', pending_webhooks: pending }, null, 2);
  const copies = await Promise.all([1, 2, 3].map((age) => post(event(2), stripe, ago(age), [HOOK, NEXT])));
  copies.push(await post(event(1), stripe, ago(0), [NEXT]));
  expect(copies.map(receiptOf)).toEqual(copies.map(() => [202, { id: copies[0].body.id }]));

  const [late, old] = ['{"id":"evt_2"}', ago(600)];
  expect((await post(late, stripe, old)).status).toBe(401);
  expect((await post(`${old}.${late}`, github)).status).toBe(400);
  expect(await inputs()).toEqual([{ id: 'evt_1', pending_webhooks: 2 }]);
});

test("a signature that is moved to another scheme's header starts no second run", async () => {
  const { post, inputs } = await hooked('moved', {});
  const [order, user, both] = ['{"id":820982911946154508}', '{"type":"user.created"}', '{"signed":"twice"}'];
  const twice = (body, id) => ({ ...github(body), ...svix(body, id) });
  for (const copies of [
    [await post(order, shopify), await post(order, shopify, 'w2'), await post(order, github)],
    [await post(user, svix, 'msg_1'), await post(user, svix, 'msg_1', 'webhook')],
    [await post(both, shopify), await post(both, twice, 'msg_2')],
  ]) {
    expect(copies.map(receiptOf)).toEqual(copies.map(() => [202, { id: copies[0].body.id }]));
  }
  expect((await post('{"zen":"Keep it simple.","hook_id":1}', shopify)).body).toEqual({ id: null });
  expect(await inputs()).toEqual([{ id: '820982911946154508' }, JSON.parse(user), JSON.parse(both)]);

  // Two signed ids are two deliveries, even with one body.
  const [first, second] = [await post('{}', twice, 'msg_3'), await post('{}', twice, 'msg_4')];
  expect(first.body.id).not.toBe(second.body.id);
});

test('Slack gets the reply that it expects to each kind of request, and its retries start no second run', async () => {
  const { post, inputs } = await hooked('slack', { if: "!has(body.command) || body.command == '/refund'" });
  const check = '{"type":"url_verification","challenge":"3eZbrw1a"}';
  expect(receiptOf(await post(check, slack))).toEqual([200, { challenge: '3eZbrw1a' }]);
  expect((await post(check, () => slack('{}'))).status).toBe(401);
  expect(receiptOf(await post('ssl_check=1&token=abc', () => ({})))).toEqual([200, '']);

  const command = 'command=%2Frefund&text=A1+%C3%A9&trigger_id=1.2';
  for (const form of [command, command, 'command=%2Fother', 'payload=%7B%22type%22%3A%22block_actions%22%7D'])
    expect(receiptOf(await post(form, slack))).toEqual([200, '']);

  const event = await post('{"event_id":"Ev1"}', slack, ago(60));
  expect(receiptOf(await post('{"event_id": "Ev1"}', slack))).toEqual([202, { id: event.body.id }]);
  expect(await inputs()).toEqual([
    { command: '/refund', text: 'A1 é', trigger_id: '1.2' },
    { type: 'block_actions' },
    { event_id: 'Ev1' },
  ]);
});

test('the first trigger whose secret signed a delivery and whose "if" holds makes the input', async () => {
  const { post, inputs } = await hooked(
    'chosen',
    { secret: '${env:NEXT}', input: { by: 'the other secret' } },
    { if: "body.type == 'disputed'", input: { charge: '${{ body.data.id }}', due: '${{ body.data.cents / 100 }}' } },
    { if: "${{ body.type in ['disputed', 'failed'] }}", input: '${{ body.data }}' },
  );
  const data = { id: '${{ 1 + 1 }}', cents: 250 };
  const send = (type) => post(JSON.stringify({ id: type, type, data }), stripe);
  await send('disputed');
  await send('failed');
  expect(receiptOf(await send('paid'))).toEqual([202, { id: null }]);
  expect(await inputs()).toEqual([{ charge: data.id, due: 2.5 }, data]);
});

test('a delivery whose expression fails starts no run, and starts one once the workflow is mended', async () => {
  const body = '{"id":"evt_1","total":2500}';
  for (const hook of [{ if: 'body.totl > 100' }, { input: { total: '${{ body.totl }}' } }]) {
    const { post, inputs } = await hooked('mended', hook, {});
    const detail = expect.stringMatching(/webhook's "(if|input)".*totl/s);
    expect((await post(body, stripe)).body).toMatchObject({ status: 422, code: 'expression_error', detail });
    expect(await inputs()).toEqual([]);
  }
  await eventually(async () => expect(server.process.stderr).toContain('totl'));
  const { post, inputs } = await hooked('mended', { if: 'body.total > 100' });
  expect((await post(body, stripe)).status).toBe(202);
  expect(await inputs()).toEqual([JSON.parse(body)]);
});
