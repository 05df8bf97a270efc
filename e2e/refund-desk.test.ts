import { execFile, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { serveOnLoopback } from '@belay/testkit';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { OFF_THE_NETWORK } from './browser.ts';
import { findChromium } from './chromium.ts';
import { apiAt, eventually, projectForTest, startEmbedded } from './stack.ts';

const EXAMPLE = join(import.meta.dirname, '../examples/refund-desk');
const WORKFLOW = 'workflows/refund-desk.yaml';
const WEBHOOK_SECRET = 'only-for-this-example';

const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

async function startScript(file, env) {
  const script = spawn(process.execPath, [join(EXAMPLE, file)], { env });
  onTestFinished(() => void script.kill());
  let log = '';
  script.stdout.on('data', (chunk) => {
    log += chunk;
  });
  await eventually(() => expect(log).toMatch(/:\d+\n/));
  return { port: /:(\d+)\n/.exec(log)?.[1], log: () => log };
}

/** The example as its README starts it. The shop sends its webhooks to `webhookPort`. */
async function startDesk(webhookPort) {
  const shop = await startScript('shop.mjs', { WEBHOOK_SECRET, BELAY_PORT: String(webhookPort), SHOP_PORT: '0' });
  const mailbox = await startScript('mailbox.mjs', { MAIL_PORT: '0' });
  const { project } = await projectForTest({ env: { WEBHOOK_SECRET, SHOP_PORT: shop.port, MAIL_PORT: mailbox.port } });
  for (const file of ['belay.yaml', 'belay.lock', 'shop.openapi.yaml', WORKFLOW])
    await project.write(file, await read(file));
  const { api } = await startEmbedded(project);
  return {
    project,
    api,
    shop: { requests: () => shop.log().match(/^\d{3} .*?(?=&reference|$)/gm) },
    mailsTo: (address) =>
      mailbox
        .log()
        .split('\nTo: ')
        .filter((mail) => mail.startsWith(address)),
    keyOf: async (name) =>
      (await api.ok('POST', '/keys', { name, roles: ['finance'], scopes: ['read', 'run', 'approve'] })).key,
  };
}

test('the refund desk pays once for each order, waits for the event, and undoes its steps when the ledger fails', async () => {
  // The shop's webhooks pass through here, so that the test decides when they arrive.
  const passing = Promise.withResolvers<void>();
  const relay = await serveOnLoopback(async (request, response) => {
    const body = await text(request);
    await passing.promise;
    const headers = { 'content-type': 'application/json', 'stripe-signature': request.headers['stripe-signature'] };
    response.writeHead((await fetch(api.url + request.url, { method: 'POST', headers, body })).status).end();
  });
  onTestFinished(() => relay.close());
  const { project, api, shop, keyOf } = await startDesk(relay.port);
  const deliver = async (...words) => {
    const env = { WEBHOOK_SECRET, BELAY_PORT: new URL(api.url).port };
    const { stdout } = await promisify(execFile)(process.execPath, [join(EXAMPLE, 'send.mjs'), ...words], { env });
    return JSON.parse(stdout.replace(/^202 /, '')).id;
  };
  const becomes = (id, expected) =>
    eventually(async () => expect(await api.ok('GET', `/runs/${id}`)).toMatchObject(expected));

  const id = await deliver('large');
  expect(await api.settled(id)).toMatchObject({ status: 'waiting', labels: { order: 'large', customer: 'ada' } });
  expect([await deliver('large'), await deliver('large', 'evt_2')]).toEqual([id, id]);
  const unlucky = await deliver('unlucky');
  const [item] = await api.items(id);
  for (const name of ['finance-lead', 'finance-controller'])
    await apiAt(api.url, await keyOf(name)).answer(item, { approved: true });
  const news = { id: 'news', status: 'waiting', event: { name: 'refund.updated', key: 're_1' } };
  await becomes(id, { status: 'waiting', steps: expect.arrayContaining([expect.objectContaining(news)]) });
  await becomes(unlucky, { status: 'queued', queued_for: { key: 'ada' } });
  expect((await project.run(['runs', 'show', id])).stdout).toContain('news waits for the event "refund.updated"');

  passing.resolve();
  // The lines that are not gift cards come to 145,356 cents, and 20 of the 30 days are left.
  await becomes(id, { output: { refund: 're_1', amount: 96_904, lines: 250 } });
  await becomes(unlucky, { status: 'failed', error: { step: 'book' }, compensation: { status: 'completed' } });
  const retry = await api.ok('POST', `/runs/${unlucky}/retry`);
  await becomes(retry.id, { output: { refund: 're_3', amount: 1264 } });
  expect([await deliver('large', 'evt_3'), await deliver('unlucky', 'evt_4')]).toEqual([id, retry.id]);
  expect(shop.requests()).toEqual([
    '200 GET /orders/large',
    '200 GET /orders/large/lines',
    '200 GET /orders/large/lines?starting_after=line_100',
    '200 GET /orders/large/lines?starting_after=line_200',
    '200 PUT /orders/large/status status=closed',
    '200 POST /refunds order=large&amount=96904',
    '200 PUT /ledger/re_1',
    '200 GET /orders/unlucky',
    '200 GET /orders/unlucky/lines',
    '200 PUT /orders/unlucky/status status=closed',
    '200 POST /refunds order=unlucky&amount=1264',
    '409 PUT /ledger/re_2',
    '200 POST /refunds/re_2/reverse',
    '200 PUT /orders/unlucky/status status=open',
    '200 PUT /orders/unlucky/status status=closed',
    '200 POST /refunds order=unlucky&amount=1264',
    '200 PUT /ledger/re_3',
  ]);

  const cases = WORKFLOW.replace('.yaml', '.test.yaml');
  await project.write(cases, await read(cases));
  expect((await project.run(['test', cases])).stdout).toMatch(/ok +one approval is not enough.* 0 failed/s);

  await project.write('typo.yaml', (await read(WORKFLOW)).replace('order.total', 'order.totl'));
  const { code, stdout, stderr } = await project.run(['validate', WORKFLOW, 'typo.yaml', '--strict']);
  expect(code).toBe(2);
  expect(stdout + stderr).toContain(`${WORKFLOW}: valid\n`);
  expect(stdout + stderr).toMatch(/"order\.totl".*\[unknown_field\].*Did you mean "total"\?/s);
  expect(stderr).not.toMatch(/are not used|advice:/);
  await project.write('belay.yaml', (await read('belay.yaml')).replace('arguments: { order', 'arguments: { ordr'));
  expect((await project.run(['validate', WORKFLOW])).stderr).toContain('Did you mean "order" instead of "ordr"?');
  const fromOutside = await project.run(['validate', join(EXAMPLE, WORKFLOW)]);
  expect(fromOutside.stderr).toContain('belay.lock and the settings beside it are not used');
});

test('a refund over 500 needs two people other than the requester, one of whom answers from the mail in a browser', async () => {
  const sink = await serveOnLoopback((_request, response) => void response.end());
  onTestFinished(() => sink.close());
  const { project, api, shop, mailsTo, keyOf } = await startDesk(sink.port);
  const [clerk, lead] = [await keyOf('finance-clerk'), await keyOf('finance-lead')];
  const as = (key, ...words) => project.run(words, { BELAY_API_KEY: key, BELAY_URL: api.url });
  const ask = async (order) => {
    const input = JSON.stringify({ order, customer: order });
    return (await as(clerk, 'run', 'refund-desk', '--input', input, '--detach')).stdout.trim();
  };
  const payments = () => shop.requests()?.filter((request) => request.includes('POST /refunds'));
  const mailNumber = async (count) => {
    await eventually(() => expect(mailsTo('controller@')[count - 1]).toContain('do not forward'));
    const mail = mailsTo('controller@')[count - 1] ?? '';
    return { mail, link: /http\S+\/answer\/\w+/.exec(mail)?.[0] ?? '' };
  };

  const id = await ask('large');
  const first = await mailNumber(1);
  expect(first.mail).toMatch(/Asked by finance-clerk.*It needs 2 more approvals.*"amount": 96904/s);
  const [item] = await api.items(id);
  expect((await as(clerk, 'items', 'approve', item.id)).stderr).toContain('someone else must answer');
  const edit = { order: 'large', amount: 90_000 };
  const edited = await as(lead, 'items', 'approve', item.id, '--arguments', JSON.stringify(edit));
  expect(edited.stdout).toContain('Approvals: 1 of 2');
  expect((await as(lead, 'items', 'approve', item.id, '--item-version', '2')).stderr).toContain('already');
  const progress = 'The arguments were edited by finance-lead. It needs 1 more approval.';
  const second = await mailNumber(2);
  expect(second.mail).toContain(progress);
  expect(await (await fetch(first.link)).text()).not.toContain('<form');

  const browser = await chromium.launch({ executablePath: await findChromium(), args: OFF_THE_NETWORK });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 780 } });
  await page.goto(second.link);
  expect(await page.innerText('main')).toContain(progress);
  expect(await page.innerText('pre')).toContain('"amount": 90000');
  expect(payments()).toEqual([]);
  await page.getByRole('button', { name: 'Approve' }).click();
  expect(await page.getByRole('status').innerText()).toBe('Approved by finance-controller.');
  await eventually(() => expect(payments()).toEqual(['200 POST /refunds order=large&amount=90000']));
  expect(mailsTo('clerk@')).toEqual([]);

  const huge = await ask('huge');
  await eventually(async () =>
    expect(await api.ok('GET', `/runs/${huge}`)).toMatchObject({ status: 'failed', error: { code: 'denied' } }),
  );
  expect(payments()).toHaveLength(1);
  expect(shop.requests()?.at(-1)).toBe('200 PUT /orders/huge/status status=open');
  const audit = await project.run(['audit', '--run', id, '--json']);
  expect(JSON.parse(audit.stdout)).toMatchObject([
    { actor: 'finance-controller', details: { approved: true, arguments: edit } },
    { actor: 'finance-lead', details: { arguments: edit, arguments_before: { amount: 96_904 } } },
  ]);
});
