import { execFile, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { serveOnLoopback } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, projectForTest, startEmbedded } from './stack.ts';

const EXAMPLE = join(import.meta.dirname, '../examples/refund-desk');
const WORKFLOW = 'workflows/refund-desk.yaml';
const WEBHOOK_SECRET = 'only-for-this-example';

const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

async function startShop(env) {
  const shop = spawn(process.execPath, [join(EXAMPLE, 'shop.mjs')], { env: { ...env, SHOP_PORT: '0' } });
  onTestFinished(() => void shop.kill());
  let log = '';
  shop.stdout.on('data', (chunk) => {
    log += chunk;
  });
  await eventually(() => expect(log).toMatch(/:\d+\n/));
  return { port: /:(\d+)\n/.exec(log)?.[1], requests: () => log.match(/^\d{3} .*?(?=&reference|$)/gm) };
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
  const shop = await startShop({ WEBHOOK_SECRET, BELAY_PORT: String(relay.port) });
  const { project } = await projectForTest({ env: { WEBHOOK_SECRET, SHOP_PORT: shop.port } });
  for (const file of ['belay.yaml', 'belay.lock', 'shop.openapi.yaml', WORKFLOW])
    await project.write(file, await read(file));
  const { api } = await startEmbedded(project);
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
  await api.answer(item, { approved: true });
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
