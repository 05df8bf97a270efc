import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveOnLoopback } from '@belay/testkit';
import type { Locator, Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile, scriptBytes } from './browser.ts';
import { eventually, stackForFile } from './stack.ts';

const order = { type: 'object', properties: { total: { type: 'number' }, placed: { type: 'string' } } };
const paths = {
  '/order': {
    get: { operationId: 'getOrder', responses: { 200: { content: { 'application/json': { schema: order } } } } },
  },
  '/files': { post: { operationId: 'upload', requestBody: { content: { 'multipart/form-data': {} } } } },
};
const shop = await serveOnLoopback((_, response) => response.end('{"total":5}'));
afterAll(shop.close);
const folder = await mkdtemp(join(tmpdir(), 'belay-shop-'));
afterAll(() => rm(folder, { recursive: true }));
await writeFile(join(folder, 'shop.json'), JSON.stringify({ openapi: '3.1.0', paths }));
const services = { Shop: { url: `http://127.0.0.1:${shop.port}`, openapi: join(folder, 'shop.json') } };
const { api } = await stackForFile({ settings: { services } });
const open = await browserForFile(api.url);

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const offer = (page: Page, tool: string) => page.getByRole('button', { name: new RegExp(`^Add ${tool} `) });
const card = (page: Page, id: string) => page.getByTestId(`rf__node-${id}`);
const saved = (page: Page, revision: number) =>
  page.getByRole('status', { name: 'Saving' }).getByText(`Revision ${revision}`).waitFor();
const stored = (id: string) => api.ok('GET', `/workflows/${id}`);

async function drag(page: Page, from: Locator, to: Locator) {
  await from.hover();
  await page.mouse.down();
  const { x, y, width, height } = (await to.evaluate((element) => element.getBoundingClientRect().toJSON())) as never;
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

async function exported(page: Page) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export the file').click()]);
  return readFile(await download.path(), 'utf8');
}

const yamlGraph = (id: string) => `# Ask billing before you change this
id: ${id}
name: Notes
nodes:
  - id: first
    mcp_server: file_tools
    tool: write_file
    params: { path: a.txt, content: one } # the first note
  - id: second
    mcp_server: file_tools
    tool: write_file
    params: { path: b.txt, content: two }
edges:
  - { source: first, target: second }
`;

test('a graph is built by dragging, filled in, saved, reloaded and run until it is green', async () => {
  const page = await open('/workflows');
  await page.getByRole('link', { name: /Fan out/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await scriptBytes(page)).toSatisfy((bytes: number) => bytes > 10_000 && bytes < 300_000);
  await page.getByRole('link', { name: 'New graph' }).click();
  await box(page, 'Name').fill('Copy <b>a</b> note');
  await button(page, 'Add an input').click();
  await box(page, 'Input name').fill('who');
  await page.keyboard.press('Enter');

  const canvas = page.locator('.react-flow__pane');
  for (const [row, tool] of ['write_file', 'read_file', 'write_file'].entries())
    await offer(page, tool).dragTo(canvas, { targetPosition: { x: 300, y: 100 + row * 140 } });
  await card(page, 'read_file').getByText('lacks the argument "path"').waitFor();
  await drag(page, card(page, 'write_file').locator('.source'), card(page, 'read_file').locator('.target'));
  await drag(page, card(page, 'read_file').locator('.source'), card(page, 'write_file_2').locator('.target'));

  await card(page, 'write_file').click();
  await box(page, 'path').fill('note.txt');
  await box(page, 'content').pressSequentially('Hi ${');
  const offered = page.getByRole('listbox', { name: 'References' }).getByRole('option');
  expect(await offered.allTextContents()).toEqual([expect.stringContaining('params.who')]);
  await offered.click();
  await card(page, 'read_file').click();
  await box(page, 'path').fill('${write_fil.path}');
  await card(page, 'read_file').getByText('names an unknown node').waitFor();
  await box(page, 'path').fill('${write_file.path}');
  await card(page, 'write_file_2').click();
  await box(page, 'path').fill('copy.txt');
  await box(page, 'content').pressSequentially('${cont');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByText('Timeout, retries and approval').click();
  await box(page, 'retries').fill('2');
  await box(page, 'timeout').fill('30');
  await page.getByText('No problems').waitFor();

  await page.reload();
  await card(page, 'write_file_2').waitFor();
  await button(page, 'Save').click();
  await saved(page, 1);
  await page.reload();
  await page.getByRole('heading', { name: 'Copy <b>a</b> note' }).waitFor();
  expect((await stored('copy-b-a-b-note')).definition).toMatchObject({
    nodes: [
      { params: { path: 'note.txt', content: 'Hi ${params.who}' }, position: { x: expect.any(Number) } },
      { params: { path: '${write_file.path}' } },
      { params: { path: 'copy.txt', content: '${read_file.content}' }, retries: 2 },
    ],
    edges: [
      { source: 'write_file', target: 'read_file' },
      { source: 'read_file', target: 'write_file_2' },
    ],
  });
  expect(await page.evaluate('Object.keys(localStorage).join()')).not.toContain('belay.draft');

  await button(page, 'Run').click();
  await box(page, 'who').fill('<i>Ada</i>');
  await button(page, 'Start run').click();
  await eventually(async () => expect(await page.locator('[data-state=completed]').count()).toBe(3));
  await card(page, 'read_file').click();
  await page.getByRole('group', { name: 'Result of the last run' }).getByText('Hi <i>Ada</i>').waitFor();
  await button(page, 'Dark theme').click();
  await eventually(async () => expect(await accessibilityFaults(page)).toEqual([]));
}, 120_000);

test('the keyboard alone adds, connects, deletes and undoes, and a draft runs unsaved', async () => {
  const page = await open('/workflows/new');
  await offer(page, 'list_files').waitFor();
  await page.getByRole('searchbox').fill('list_f');
  expect(await offer(page, 'read_file').count()).toBe(0);
  for (let count = 0; count < 3; count++) await page.keyboard.press('Enter');
  await button(page, 'Disconnect list_files_2').press('Enter');
  await page.keyboard.press('ArrowDown');
  await button(page, 'Disconnect list_files').waitFor();
  await card(page, 'list_files_2').press('Enter');
  const { x } = JSON.parse(await exported(page)).nodes[1].position;
  await card(page, 'list_files_2').press('ArrowRight');
  expect(JSON.parse(await exported(page)).nodes[1].position.x).toBeGreaterThan(x);
  await card(page, 'list_files_2').focus();
  await page.keyboard.press('Delete');
  await card(page, 'list_files_2').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+z');
  await card(page, 'list_files_2').waitFor();
  await page.keyboard.press('Control+Shift+z');
  expect(JSON.parse(await exported(page))).toMatchObject({
    nodes: [{ id: 'list_files' }, { id: 'list_files_3' }],
    edges: [{ source: 'list_files', target: 'list_files_3' }],
  });
  await button(page, 'Run draft').click();
  await button(page, 'Start run').click();
  await eventually(async () => expect(await page.locator('[data-state=completed]').count()).toBe(2));
  expect((await api.send('GET', '/workflows/new-graph')).status).toBe(404);
});

test('an imported file is exported as it came, and dragging changes only what was dragged', async () => {
  const graph = {
    name: 'Imported',
    'x-owner': { team: 'billing' },
    nodes: [
      { id: 'list', mcp_server: 'file_tools', tool: 'list_files', colour: 'red', position: { x: 0, y: 0, z: 1 } },
      {
        id: 'ask',
        type: 'a2a_call',
        agent: 'billing',
        skill: 'refund',
        params: { n: [null] },
        position: { x: 0, y: 200 },
      },
      { id: 'spare', mcp_server: 'gone', tool: 'x', position: { x: 300, y: 0 } },
    ],
    edges: [
      { source: 'list', target: 'ask', label: 'then' },
      { source: 'list', target: 'spare' },
    ],
  };
  const text = JSON.stringify(graph, null, '\t');
  const page = await open('/workflows');
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'a.json', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await card(page, 'ask').click();
  expect(await exported(page)).toBe(text);
  await box(page, 'Skill').fill('credit');
  await drag(page, card(page, 'spare'), page.getByText('Drop here to delete'));
  const [list, ask] = graph.nodes;
  const edited = { ...graph, nodes: [list, { ...ask, skill: 'credit' }], edges: [graph.edges[0]] };
  expect(JSON.parse(await exported(page))).toEqual(edited);

  await drag(page, page.locator('.react-flow__edgeupdater-target'), button(page, 'Tidy up'));
  await button(page, 'Tidy up').click();
  const tidied = JSON.parse(await exported(page));
  expect(tidied).toMatchObject({ nodes: [{ position: { z: 1 } }, {}], edges: [] });
  expect(tidied.nodes[1].position.y).toBe(tidied.nodes[0].position.y);
});

test('a conflict overwrites nothing, both changes can be kept, and YAML keeps its comments', async () => {
  await api.ok('POST', '/workflows', yamlGraph('shared'));
  const page = await open('/workflows/shared', { expectedErrors: /412/ });
  await card(page, 'first').click();
  await box(page, 'content').fill('mine');
  const theirs = yamlGraph('shared').replace('two', 'theirs');
  await api.ok('PUT', '/workflows/shared', theirs);
  await page.keyboard.press('Control+s');
  await page.getByText('Revision 2 was saved while you were editing').waitFor();
  expect(await stored('shared')).toMatchObject({ revision: 2, source: theirs });

  await page.reload();
  await button(page, 'Compare and choose').click();
  await page.getByRole('insertion').getByText('theirs').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Merge both').click();
  await button(page, 'Save').click();
  await saved(page, 3);
  const merged = theirs.replace('one', 'mine');
  expect((await stored('shared')).source).toBe(merged);

  await card(page, 'first').click();
  await page.keyboard.press('Delete');
  await page.getByText('# the first note').waitFor();
  await button(page, 'Undo the change').click();
  await page.getByRole('tab', { name: 'Revisions' }).click();
  await page.getByRole('deletion').getByText('content: one').waitFor();
  await page.getByRole('button', { name: /^Revision 1/ }).click();
  await button(page, 'Make this my draft').click();
  await api.ok('PUT', '/workflows/shared', merged.replace('mine', 'again'));
  await button(page, 'Save').click();
  await button(page, 'Compare and choose').click();
  expect(await button(page, 'Merge both').count()).toBe(0);
  await button(page, 'Save mine as revision 5').click();
  await saved(page, 5);
  expect((await stored('shared')).source).toBe(yamlGraph('shared'));

  await page.getByRole('tab', { name: 'Graph' }).click();
  await box(page, 'Name').fill('Mine');
  await api.ok('PUT', '/workflows/shared', yamlGraph('shared').replace('Notes', 'Theirs'));
  await page.keyboard.press('Control+s');
  await button(page, 'Compare and choose').click();
  await button(page, 'Take theirs').click();
  await Promise.all([saved(page, 6), page.getByRole('heading', { name: 'Theirs' }).waitFor()]);
  await button(page, 'Undo').click();
  await page.getByRole('heading', { name: 'Mine' }).waitFor();
});

test('two tabs share a draft, which outlives the deletion of its workflow', async () => {
  await api.ok('POST', '/workflows', yamlGraph('doomed').replace('Notes', 'Doomed'));
  const page = await open('/workflows/doomed', { expectedErrors: /412|404/ });
  await box(page, 'Name').waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await box(other, 'Name').fill('From the other tab');
  await page.getByRole('heading', { name: 'From the other tab' }).waitFor();
  await other.close();
  await page.getByRole('link', { name: 'Workflows' }).first().click();
  await button(page, 'Delete Doomed').click();
  await button(page, 'Delete').click();
  await button(page, 'Delete Doomed').waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'From the other tab' }).click();
  await page.getByText('This workflow has been deleted').waitFor();
  await button(page, 'Save').click();
  await saved(page, 2);
  expect(await stored('doomed')).toMatchObject({ name: 'From the other tab' });
});

test('steps are typed beside their diagram, with problems from the browser and from the server', async () => {
  const page = await open('/workflows/new?format=steps');
  await page.locator('[data-step=done]').click();
  await page.keyboard.insertText('  - { id: extra, type: mcp, server: file_tools, tool: red_file, next: dne }\n');
  const problems = page.getByRole('group', { name: 'Problems' });
  await problems.getByText('Did you mean "done"?').waitFor();
  await problems.getByText('Did you mean "read_file"?').waitFor();
  await page.locator('[data-step=extra]').waitFor();
  expect(await page.locator('.cm-lintRange-error').allTextContents()).toEqual(['red_file', 'dne']);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Control+z');
  await problems.getByText('No problems').waitFor();
  await page.keyboard.press('Control+s');
  await saved(page, 1);
});

test("a guide's prompt is rendered, and its HTML stays text", async () => {
  const html = '<img src=x onerror=alert(1)>';
  const page = await open('/workflows/new?format=guide');
  await box(page, 'Source').press('Control+End');
  await page.keyboard.insertText(`overview: "**Be brief.** ${html} ![logo](/logo.png)"\n`);
  const prompt = page.getByRole('group', { name: 'Prompt' });
  await prompt.getByRole('strong').getByText('Be brief.').waitFor();
  expect(await prompt.textContent()).toContain(html);
  expect(await prompt.locator('img').count()).toBe(0);
  await page.getByText('No problems').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});

const REFUND = `id: refund
name: Refund
steps:
  - { id: get, type: call, service: Shop, method: getOrder, output: order, next: tidy }
  - { id: tidy, type: transform, input: $order, expression: { omit: [secret] }, next: check }
  - { id: refuse, type: fail, code: too_small, message: "Only \${{ order.total }} was paid." }
  - { id: done, type: end }
  - id: check
    type: router
    default: done
    routes:
      - then: refuse
        when: order.total > 0`;

const offers = (page: Page, texts: string[]) =>
  eventually(async () =>
    expect(await page.getByRole('listbox').getByRole('option').allTextContents()).toEqual(
      texts.map((text) => expect.stringContaining(text)),
    ),
  );

test('an expression is completed and its errors are underlined, and its run shows a fail step and a warning', async () => {
  await api.ok('POST', '/workflows', REFUND);
  const page = await open('/workflows/refund');
  await box(page, 'Source').press('Control+End');
  await page.keyboard.type(' && rou');
  await offers(page, ['round(number, digits?)']);
  await page.getByRole('option').click();
  await page.keyboard.type('order.');
  await offers(page, ['total', 'placed']);
  await page.keyboard.type('totl)<10');
  const marks = page.locator('.cm-lintRange-error');
  await eventually(async () => expect(await marks.allTextContents()).toEqual(['order.totl']));
  await marks.hover();
  await page.locator('.cm-diagnostic').getByText('Did you mean "total"?').waitFor();
  for (let count = 0; count < 'l)<10'.length; count++) await page.keyboard.press('Backspace');
  await page.keyboard.type('al)<10');
  await page.getByText('No problems').waitFor();
  await page.keyboard.press('Control+s');
  await saved(page, 2);

  const run = await api.ok('POST', '/runs?wait=50', { workflow_id: 'refund' });
  await page.goto(`${api.url}/console/runs/${run.id}`);
  await page.locator('[data-step=refuse][data-state=error]').getByText('Fail: too_small').click();
  const panel = page.getByRole('region', { name: 'Step' });
  await panel.getByText('Only 5 was paid.').waitFor();
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByRole('button', { name: /tidy.*Warning/ }).click();
  await panel.getByText('"secret"').waitFor();
});

test("a node's form completes expressions, and offers no reference inside one", async () => {
  await api.ok('POST', '/workflows', yamlGraph('worked-out'));
  const page = await open('/workflows/worked-out');
  await card(page, 'second').click();
  const content = box(page, 'content');
  await content.fill('${{ "$');
  await offers(page, []);
  await content.fill('${{ ');
  await page.getByRole('option', { name: /^nodes/ }).waitFor();
  await content.pressSequentially('nodes.');
  await offers(page, ['first']);
  await content.press('Enter');
  await content.pressSequentially('.pa');
  await offers(page, ['path']);
  await content.press('Enter');
  await content.pressSequentially(' + inptu }}');
  expect(await content.inputValue()).toBe('${{ nodes.first.path + inptu }}');
  const form = page.getByRole('region', { name: 'Node' });
  await form.getByText('Did you mean "input"?').waitFor();
  expect(await form.locator('u').textContent()).toBe('inptu');
  await content.fill('${{ 1+size(nodes.first.pth) }}');
  await form.getByText('Did you mean "path"?').waitFor();
  expect(await form.locator('u').textContent()).toBe('nodes.first.pth');
});

test('an HTTP service is listed with its operations, and with those that are left out', async () => {
  const page = await open('/servers');
  const service = page.getByRole('region', { name: 'Shop' });
  await service.getByText('getOrder', { exact: true }).waitFor();
  await service.getByText('1 operation left out').click();
  await service.getByText('upload (POST /files)').waitFor();
});

test("a node's form keeps, changes and removes its compensate and reconcile", async () => {
  const compensate = { tool: 'write_file', params: { path: '${{ args.path }}', content: '' }, retries: 2 };
  const reconcile = { tool: 'read_file', arguments: { path: 'a.txt' }, happened: 'result != null' };
  const params = { path: 'a.txt', content: 'one' };
  const nodes = [{ id: 'note', mcp_server: 'file_tools', tool: 'write_file', params, compensate, reconcile }];
  await api.ok('PUT', '/workflows/undone', { id: 'undone', name: 'Undone', nodes });
  const page = await open('/workflows/undone');
  const save = async (revision: number) => {
    await button(page, 'Save').click();
    await saved(page, revision);
    return JSON.parse((await stored('undone')).source).nodes[0];
  };
  await card(page, 'note').click();
  await page.getByText('Timeout, retries and approval').click();
  await page.getByRole('group', { name: 'Call options' }).getByLabel('timeout').fill('5s');
  expect(await save(2)).toMatchObject({ timeout: '5s', compensate, reconcile });

  await page.getByText('Check after a crash').click();
  await page.getByRole('group', { name: 'reconcile' }).getByLabel('retry_after').fill('30s');
  await page.getByText('Undo if the run fails').click();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Remove compensate').click();
  const changed = await save(3);
  expect([changed.compensate, changed.reconcile]).toEqual([undefined, { ...reconcile, retry_after: '30s' }]);
});
