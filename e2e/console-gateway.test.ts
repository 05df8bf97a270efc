// The console's pages for toolsets and agents, on the gateway example, with a server that is down and 1,000 more tools.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { connectMcp } from './mcp-clients.ts';
import { apiAt, eventually, openProject, startEmbedded, steps } from './stack.ts';

const ROOT = join(import.meta.dirname, '..');
const EXAMPLE = join(ROOT, 'examples/gateway');
const PHONE = { viewport: { width: 390, height: 800 } };
const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

const backends = spawn(process.execPath, [join(EXAMPLE, 'backends.mjs')], { env: { BACKENDS_PORT: '0' } });
afterAll(() => void backends.kill());
const port = /:(\d+)\n/.exec(String(await once(backends.stdout, 'data')))?.[1];
const { project, dispose } = await openProject({ env: { BACKENDS_PORT: port } });
afterAll(dispose);
const methods = Array.from({ length: 1000 }, (_, n) => `m${n}: { request: "GET /big/${n}" }`).join(', ');
const settings = (await read('belay.yaml'))
  .replaceAll('node_modules/', `${ROOT}/packages/testkit/node_modules/`)
  .replace('mcp_servers:', 'mcp_servers:\n  broken: { command: node, args: [-e, "0"] }')
  .replace('services:', `services:\n  Big: { url: "http://127.0.0.1:${port}", methods: { ${methods} } }`)
  .replace('toolsets:', 'toolsets:\n  large: { search: true, tools: ["Big.*", "broken.*"] }')
  .replace('expose: {', 'namespaces: [default]\n    expose: {');
await project.write('belay.yaml', settings);
for (const file of ['handbook/refunds.md', 'workflows/refund-all.yaml']) await project.write(file, await read(file));
const { api } = await startEmbedded(project);
const open = await browserForFile(api.url);

const keyOf = async (name, scopes, roles: string[], namespace = 'default') =>
  (await api.ok('POST', '/keys', { name, scopes, roles, namespace })).key;
const sam = await keyOf('sam', ['run'], ['support']);
const dora = await keyOf('dora', ['run'], ['docs']);
const fay = await keyOf('fay', ['read', 'approve'], ['finance', 'support']);
const stranger = await keyOf('stranger', ['admin'], ['support'], 'other');

const region = (page: Page, name) => page.getByRole('region', { name, exact: true });
const textOf = (page: Page, name) => page.getByRole('group', { name, exact: true }).innerText();
const follow = (page: Page, name) => page.getByRole('link', { name, exact: true }).first().press('Enter');
const fits = (page: Page) =>
  page.evaluate('content.scrollWidth <= content.clientWidth && document.body.scrollWidth <= 390');

test("a toolset's page says who may use it, gives settings that work, and leads to its calls", async () => {
  const page = await open('/gateway');
  await follow(page, 'support');
  await region(page, 'Who may use it').getByText('sam. Manage keys').waitFor();
  const marked = region(page, 'Tools').locator('summary', { has: page.getByText('Policy', { exact: true }) });
  await marked.filter({ hasText: 'Shop__refund' }).waitFor();
  expect(await marked.count()).toBe(4);

  const { url } = JSON.parse(await textOf(page, "Assistant's settings")).mcpServers.support;
  expect(url).toBe(`${api.url}/mcp/toolsets/support`);
  await page.getByRole('tab', { name: 'HTTP' }).press('ArrowRight');
  const shown = JSON.parse(await textOf(page, "Assistant's settings")).mcpServers.support;
  const printed = await project.run(['mcp', '--toolset', 'support', '--print-config'], { BELAY_URL: api.url });
  const { args, env } = JSON.parse(printed.stdout).mcpServers.support;
  expect(shown.env).toEqual({ BELAY_API_KEY: '', BELAY_URL: api.url });
  expect([args, env]).toMatchObject([expect.arrayContaining(shown.args), shown.env]);
  const command = {
    command: process.execPath,
    args: [args[0], ...shown.args],
    env: { ...shown.env, BELAY_API_KEY: sam, BELAY_HOME: env.BELAY_HOME },
  };
  const { client } = await connectMcp({ over: 'stdio', command });
  await client.callTool({ name: 'Shop__get_order', arguments: { id: '7' } });

  await region(page, 'Recent calls')
    .getByRole('row', { name: /Shop__get_order sam Completed/ })
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await follow(page, 'See all in Runs');
  await page.getByText('Toolset support, called by sam').waitFor();
  await follow(page, 'Shop__get_order');
  expect(JSON.parse(await textOf(page, 'Arguments'))).toEqual({ id: '7' });
  expect(JSON.parse(await textOf(page, 'Result'))).toMatchObject({ total: 12_000 });
  expect(await page.getByRole('tab').allInnerTexts()).toEqual(['Call', 'Timeline', 'Log']);
  await follow(page, 'support');
  await region(page, 'How to connect').waitFor();
});

test('a held call names its toolset and caller in the inbox, and once cancelled offers no retry', async () => {
  const { client } = await connectMcp({ url: api.url, key: sam, path: '/mcp/toolsets/support', query: '?wait=0' });
  await client.callTool({ name: 'Shop__refund', arguments: { order: '7', amount: 9000 } });
  await eventually(async () => expect(await api.ok('GET', '/work-items')).toHaveLength(1));
  const page = await open('/inbox', PHONE);
  await follow(page, 'Toolset support, called by sam');
  await page.getByText('Approval required by policy: large-refunds').waitFor();
  expect(await fits(page)).toBe(true);
  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await page.getByRole('dialog', { name: 'Cancel this call?' }).waitFor();
  expect(await page.getByRole('checkbox').count()).toBe(0);
  await page.getByRole('button', { name: 'Cancel the call' }).click();
  await page.getByText('The call was cancelled').waitFor();
  expect(await page.getByRole('button', { name: /Retry/ }).count()).toBe(0);
});

test('a call whose arguments an approver has changed shows both', async () => {
  const { client } = await connectMcp({ url: api.url, key: sam, path: '/mcp/toolsets/support', query: '?wait=0' });
  const { _meta } = await client.callTool({ name: 'Shop__refund', arguments: { order: '9', amount: 9000 } });
  const page = await open(`/runs/${String(_meta['belay/runId'])}`, { key: fay });
  await page.getByText('Approval required by policy').waitFor();
  expect(await page.getByText('What was sent').count()).toBe(0);
  const [item] = await eventually(async () => {
    const items = await api.ok('GET', '/work-items');
    expect(items).toHaveLength(1);
    return items;
  });
  const changed = { order: '9', amount: 100 };
  await apiAt(api.url, fay).ok('POST', `/work-items/${item.id}/complete`, {
    output: { approved: true, arguments: changed },
  });
  expect(JSON.parse(await textOf(page, 'Result'))).toEqual(changed);
  expect(JSON.parse(await textOf(page, 'What was sent'))).toEqual(changed);
  expect(JSON.parse(await textOf(page, 'Arguments')).amount).toBe(9000);
});

test("an agent's page gives a command that works, and its task reads as a message and an answer", async () => {
  const page = await open('/gateway', { colorScheme: 'dark' });
  await follow(page, 'shipping');
  await region(page, 'Skills').getByText('Finds the parcel of an order.').waitFor();
  await region(page, 'Who may use it').getByText('sam. Manage keys').waitFor();
  const card = new URL(await textOf(page, 'Card address')).pathname;
  expect((await apiAt(api.url, sam).ok('GET', card)).name).toBe('Shipping');
  const command = await textOf(page, 'Command that sends a message');
  const [, body] = command.split(' -d ');
  const { stdout } = await promisify(execFile)('sh', ['-c', `printf %s ${body}`], { env: { RANDOM: '1' } });
  const address = new URL(await textOf(page, 'A2A address')).pathname;
  await apiAt(api.url, sam).ok('POST', address, JSON.parse(stdout), { 'A2A-Version': '1.0' });
  await region(page, 'Recent tasks').getByText('Completed').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await follow(page, 'sam');
  await page.getByRole('heading', { name: 'Task for shipping' }).waitFor();
  expect([await textOf(page, 'Message'), await textOf(page, 'Answer')]).toEqual([
    'Hello',
    'Name an order by its number.',
  ]);

  await page.getByRole('tab', { name: 'Timeline' }).click();
  await region(page, 'Timeline').waitFor();
  await page.getByRole('tab', { name: 'Call' }).click();
  await page.getByText('Name an order').waitFor();
  expect(await page.getByText('What was sent').count()).toBe(0);

  await follow(page, 'Gateway');
  await follow(page, 'refund-all');
  expect(await textOf(page, 'A2A address')).toBe(`${api.url}/a2a/workflows/refund-all`);
});

test('a key that may only run starts at what it may use, and searches 1,000 tools on a phone', async () => {
  const page = await open('', { key: dora, ...PHONE });
  await page.getByText('This key may use no exposed agents').waitFor();
  await page.getByRole('link', { name: 'large' }).waitFor();
  expect(await region(page, 'Toolsets').getByRole('link').allInnerTexts()).toEqual(['large', 'docs']);
  await follow(page, 'large');
  await page.getByText('Seeing calls needs a key with the read scope.').waitFor();
  await page.getByText('Down or not answering: broken').waitFor();
  await page.getByRole('button', { name: 'Show more (975 left)' }).press('Enter');
  await page.getByRole('button', { name: 'Show more (875 left)' }).waitFor();
  await page.getByLabel('Search the tools').fill('big.m999');
  await page.getByText('1 of 1000 tools').waitFor();
  expect(await region(page, 'Tools').locator('summary').allInnerTexts()).toEqual([
    expect.stringContaining('Big__m999'),
  ]);
  expect(await fits(page)).toBe(true);
  await page.goto(`${api.url}/console/gateway/toolsets/support`);
  await page.getByText('There is no such toolset for this key').waitFor();
});

test('a key that may not run is told so, and an empty namespace is shown what to write', async () => {
  await (await open('/gateway', { key: fay })).getByText('This key cannot use toolsets or agents').waitFor();
  const page = await open('/gateway', { key: stranger });
  expect(await textOf(page, 'belay.yaml for toolsets')).toMatch(/^toolsets:.*namespace: other/s);
  expect(await textOf(page, 'belay.yaml for exposed agents')).toContain('expose:');
});

test("details show a key only what it may use, and only an admin a policy or another role's agent", async () => {
  const get = (key, path) => apiAt(api.url, key).ok('GET', path);
  expect(await get(dora, '/toolsets?name=support&details=true')).toEqual([]);
  const [{ details }] = await get(sam, '/toolsets?name=support&details=true');
  expect(details.tools).toContainEqual(
    expect.objectContaining({ name: 'Shop__refund', qualified_name: 'Shop.refund' }),
  );
  expect(JSON.stringify(details)).not.toContain('has_policy');
  const [large] = await api.ok('GET', '/toolsets?name=large&details=true');
  expect([large.details.tools.length, large.details.down]).toEqual([1000, ['broken']]);
  const workflow = { name: 'refund-all', roles: null };
  expect(await get(dora, '/agents?details=true')).toMatchObject([workflow]);
  expect(await api.ok('GET', '/agents?details=true')).toMatchObject([
    { name: 'shipping', roles: ['support'] },
    workflow,
  ]);
  expect(await api.ok('GET', '/agents')).toMatchObject([{ name: 'refund-all' }]);
});

test("a workflow that copies the id of a toolset's call is still shown as a workflow", async () => {
  const workflow = steps('toolset:support', { id: 'done', type: 'end' });
  const { id } = await api.ok('POST', '/runs', { workflow, labels: { toolset: 'support' } });
  const page = await open(`/runs/${id}`);
  await page.getByText('toolset:support, sent with the run').waitFor();
  expect(await page.getByRole('tab').allInnerTexts()).toEqual(['Graph', 'Timeline', 'Log', 'Source']);
});

test('on a phone, the audit log and the sections are whole', async () => {
  const page = await open('/audit', PHONE);
  await page.getByRole('list', { name: 'Entries' }).waitFor();
  const cut =
    "[...document.querySelectorAll('summary *, nav a')].filter((part) => part.scrollWidth > part.clientWidth + 1 && !part.querySelector('span')).length";
  expect([await page.evaluate(cut), await fits(page)]).toEqual([0, true]);
});
