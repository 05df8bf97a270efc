import { execFile, spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, projectForTest, startEmbedded } from './stack.ts';

const EXAMPLE = join(import.meta.dirname, '../examples/refund-desk');
const WORKFLOW = 'workflows/refund-desk.yaml';
const WEBHOOK_SECRET = 'only-for-this-example';

const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

async function startShop() {
  const shop = spawn(process.execPath, [join(EXAMPLE, 'shop.mjs')], { env: { SHOP_PORT: '0' } });
  onTestFinished(() => void shop.kill());
  let log = '';
  shop.stdout.on('data', (chunk) => {
    log += chunk;
  });
  await eventually(() => expect(log).toMatch(/:\d+\n/));
  return { port: /:(\d+)\n/.exec(log)?.[1], requests: () => log.trim().split('\n').slice(1) };
}

test('the refund desk pays the right amount once for an event that comes twice, and a typo in it is caught', async () => {
  const shop = await startShop();
  const { project } = await projectForTest({ env: { WEBHOOK_SECRET, SHOP_PORT: shop.port } });
  for (const file of ['belay.yaml', 'belay.lock', 'shop.openapi.yaml', WORKFLOW])
    await project.write(file, await read(file));
  const { api } = await startEmbedded(project);
  const deliver = async () => {
    const env = { WEBHOOK_SECRET, BELAY_PORT: new URL(api.url).port };
    const { stdout } = await promisify(execFile)(process.execPath, [join(EXAMPLE, 'send.mjs'), 'large'], { env });
    return JSON.parse(stdout.replace(/^202 /, '')).id;
  };

  const id = await deliver();
  expect((await api.settled(id)).status).toBe('waiting');
  const [item] = await api.items(id);
  await api.answer(item, { approved: true });
  // The lines that are not gift cards come to 145,356 cents, and 20 of the 30 days are left.
  await eventually(async () =>
    expect((await api.settled(id)).output).toEqual({ refund: 're_1', amount: 96_904, lines: 250 }),
  );
  expect(await deliver()).toBe(id);
  expect(await api.ok('GET', '/runs')).toHaveLength(1);
  expect(shop.requests()).toEqual([
    '200 GET /orders/large',
    '200 GET /orders/large/lines',
    '200 GET /orders/large/lines?starting_after=line_100',
    '200 GET /orders/large/lines?starting_after=line_200',
    '200 POST /refunds order=large&amount=96904',
  ]);

  await project.write('typo.yaml', (await read(WORKFLOW)).replace('order.total', 'order.totl'));
  const { code, stdout, stderr } = await project.run(['validate', WORKFLOW, 'typo.yaml', '--strict']);
  expect(code).toBe(2);
  expect(stdout + stderr).toContain(`${WORKFLOW}: valid\n`);
  expect(stdout + stderr).toMatch(/"order\.totl".*\[unknown_field\].*Did you mean "total"\?/s);
  expect(stderr).not.toContain('are not used');
  const fromOutside = await project.run(['validate', join(EXAMPLE, WORKFLOW)]);
  expect(fromOutside.stderr).toContain('belay.lock and the settings beside it are not used');
});
