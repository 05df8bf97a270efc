import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { accessibilityFaults, browserForFile, scriptBytes } from './browser.ts';
import { apiAt, stackForFile } from './stack.ts';

const { api, server } = await stackForFile();
const open = await browserForFile(api.url);

test('the page needs no key, and comes under a strict policy with assets that are compressed and cached', async () => {
  const stranger = apiAt(api.url, '');
  const { text, headers } = await stranger.send('GET', '/');
  expect(headers.get('content-security-policy')).toMatch(/default-src 'none'; script-src 'self';/);
  expect(headers.get('cache-control')).toBe('no-cache');
  expect((await stranger.send('GET', '/console/runs/any')).text).toBe(text);
  const script = /src="([^"]+\.js)"/.exec(text)![1];
  for (const encoding of ['br', 'gzip']) {
    const asset = await stranger.send('GET', script, undefined, { 'accept-encoding': encoding });
    expect(Object.fromEntries(asset.headers)).toMatchObject({
      'content-encoding': encoding,
      'content-type': expect.stringContaining('javascript'),
      'cache-control': expect.stringContaining('immutable'),
    });
  }
  for (const file of ['gone.js', '..%2F..%2Fpackage.json'])
    expect((await stranger.send('GET', `/console/assets/${file}`)).status).toBe(404);
});

test('belay up keeps a configured key out of output that is not a terminal', async () => {
  const [line] = await server.process.printed(/Open the console at .*\n/);
  expect(line).toBe(`Open the console at ${api.url}/console\n`);
});

test('a key in the address opens a first screen of under 300 kB of script, and is kept until signing out', async () => {
  const page = await open('');
  await page.getByText('Nothing has run yet').waitFor();
  expect(page.url()).toBe(`${api.url}/console/runs`);
  expect(await scriptBytes(page)).toSatisfy((bytes: number) => bytes > 10_000 && bytes < 300_000);
  await page.reload();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('heading', { name: 'Sign in to Belay' }).waitFor();
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(ADMIN_KEY);
});

test('the form refuses a wrong key and takes a right one', async () => {
  const page = await open('/workflows', { key: null, expectedErrors: /401/ });
  await page.getByLabel('API key').fill('not-a-key');
  await page.keyboard.press('Enter');
  await page.getByText('That key was not accepted').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('API key').fill(ADMIN_KEY);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Workflows', level: 1 }).waitFor();
});
