import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { eventually, mcp, pagesOf, projectForTest, query, stackForFile, startEmbedded, steps } from './stack.ts';

const { api, project, database, withKey } = await stackForFile();
const open = await browserForFile(api.url);
const audit = (filter) => api.ok('GET', `/audit?${new URLSearchParams(filter).toString()}`);
const actionsOf = async (filter) => (await audit(filter)).map(({ action }) => action).toReversed();
const gated = steps('gated', mcp('pay', 'effect', {}, { requires_approval: true }));
const linesOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const belay = (...args) => project.run(['audit', ...args], { BELAY_URL: api.url });

test('an edit is recorded once, with the arguments before and after, and outlives its run', async () => {
  const dana = await withKey(['read', 'approve'], { name: '<b>dana</b>' });
  const run = await api.run(gated);
  const [item] = await api.items(run.id);
  const output = { approved: true, arguments: { label: 'edited' } };
  for (const _ of [1, 2])
    await dana.ok('POST', `/work-items/${item.id}/complete`, { output }, { 'idempotency-key': 'a' });
  await api.settled(run.id);
  await query(database, 'DELETE FROM runs WHERE id = $1', run.id);
  const details = {
    workflow_id: 'gated',
    run_id: run.id,
    step: 'pay',
    tool: 'ledger.effect',
    ...output,
    arguments_before: { label: 'pay' },
  };
  expect(await audit({ run_id: run.id })).toEqual([
    {
      at: expect.any(String),
      actor: '<b>dana</b>',
      action: 'work_item.answered',
      target: item.id,
      details: expect.objectContaining(details),
    },
  ]);
  const page = await open('/audit?action=work_item.answered', { expectedErrors: /404/ });
  await page.locator('summary', { hasText: '<b>dana</b>' }).click();
  await page.getByText('The run is no longer kept.').waitFor();
});

test('cancels, retries, quarantines and changes to workflows and keys are each recorded once', async () => {
  const { id } = await api.run(gated);
  for (const _ of [1, 2]) await api.ok('POST', `/runs/${id}/cancel`);
  await api.settled(id);
  const retry = await api.ok('POST', `/runs/${id}/retry`, {}, { 'idempotency-key': 'r' });
  await api.ok('POST', `/runs/${id}/retry`, {}, { 'idempotency-key': 'r' });
  expect(await actionsOf({ target: id })).toEqual(['run.cancelled', 'run.retried']);

  await api.ok('POST', '/quarantine');
  for (const _ of [1, 2]) await api.ok('POST', '/quarantine/release', { all: true });
  expect(await actionsOf({ target: 'database' })).toEqual(['quarantine.started', 'quarantine.ended']);
  expect(await actionsOf({ target: retry.id })).toEqual(['quarantine.released']);

  for (const name of ['One', 'One', 'Two']) await api.ok('PUT', '/workflows/gated', { ...gated, name });
  await api.ok('DELETE', '/workflows/gated');
  expect(await actionsOf({ target: 'gated' })).toEqual(['workflow.created', 'workflow.updated', 'workflow.deleted']);

  const key = await api.ok('POST', '/keys', { name: 'brief', scopes: ['read'] });
  for (const _ of [1, 2]) await api.send('DELETE', `/keys/${key.id}`);
  expect(await actionsOf({ target: key.id })).toEqual(['key.created', 'key.revoked']);
  for (const _ of [1, 2]) {
    const { kid } = await api.ok('POST', '/signing-key/rotate');
    expect(await actionsOf({ target: kid })).toEqual(['signing_key.rotated']);
  }
  const { text } = await api.send('GET', '/audit');
  for (const secret of [key.key, ADMIN_KEY]) expect(text).not.toContain(secret);
});

test("a step that fails with the code 'denied' is no denial", async () => {
  const run = await api.run(steps('own', { id: 'no', type: 'fail', code: 'denied', message: 'No.' }));
  expect(run.error.code).toBe('denied');
  expect(await audit({ run_id: run.id })).toEqual([]);
});

test("only an admin reads the log, and only its own namespace's", async () => {
  const other = await withKey(['admin'], { namespace: 'other' });
  expect(await other.ok('GET', '/audit')).toMatchObject([{ action: 'key.created', details: { namespace: 'other' } }]);
  expect(linesOf((await other.send('GET', '/audit/export')).text)).toEqual(await other.ok('GET', '/audit'));
  const rest = await withKey(['read', 'run', 'approve', 'write']);
  for (const path of ['/audit', '/audit/export']) expect((await rest.send('GET', path)).status).toBe(403);
  for (const bad of ['since=soon', 'after=1', 'actor=%00', 'who=me'])
    expect((await api.send('GET', `/audit?${bad}`)).body.code).toBe('invalid_request');
});

test('the route, the command and the console export the same entries as the pages hold', async () => {
  await query(
    database,
    `INSERT INTO audit_entries (id, namespace, at, actor, action, target, details)
    SELECT gen_random_uuid(), 'default', '2020-01-02', 'bulk', 'key.created', n, $1 FROM generate_series(1, 2100) n`,
    JSON.stringify({ name: '\u001b[2J\u009b' }),
  );
  const all = (await pagesOf(api, '/audit?created_after=2020-01-02&created_before=2020-01-03&limit=700')).flat();
  expect(all).toHaveLength(2100);
  const exported = await fetch(`${api.url}/audit/export?actor=bulk`, {
    headers: { authorization: `Bearer ${ADMIN_KEY}` },
  });
  expect(linesOf(await exported.text())).toEqual(all);
  const [lines, table] = await Promise.all([
    belay('--jsonl', '--until', '2021-01-01'),
    belay('--actor', 'bulk', '--limit', '2'),
  ]);
  expect(linesOf(lines.stdout)).toEqual(all);
  expect(table.stdout).toMatch(/^AT .*\n2020-01-02T00:00:00Z +bulk +key.created +2100 .*\n.*2099.*\n$/);
  for (const control of ['\u001b', '\u009b']) expect(lines.stdout + table.stdout).not.toContain(control);

  const page = await open('/audit');
  await page.getByLabel('Actor').fill('bulk');
  await page.getByLabel('To', { exact: true }).fill('2020-01-05');
  await page.getByLabel('Actor').press('Enter');
  await page.waitForURL(/actor=bulk/);
  await page.getByRole('button', { name: 'Show older entries' }).click();
  await page.locator('summary').nth(99).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  expect(linesOf(await readFile(await download.path(), 'utf8'))).toEqual(all);
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect.poll(() => page.getByLabel('Actor').inputValue(), { timeout: 30_000 }).toBe('');
});

test.each([
  ['light', 1366],
  ['dark', 375],
] as const)(
  'in the %s theme, %i pixels wide, the keyboard leads from an entry to its run',
  async (colorScheme, width) => {
    const { id } = await api.run(gated);
    await api.answer((await api.items(id))[0], { approved: false });
    const page = await open('/audit', { colorScheme, viewport: { width, height: 820 } });
    await page.locator('summary').first().press('Enter');
    const link = page.getByRole('link', { name: 'Open the run' });
    await link.waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await link.press('Enter');
    await page.waitForURL(new RegExp(id));
  },
);

test('a metrics key reads /metrics and no other route', async () => {
  const [metrics, reader, runner] = [await withKey(['metrics']), await withKey(['read']), await withKey(['run'])];
  const statuses = await Promise.all(
    [metrics, reader, runner].map(async (key) => (await key.send('GET', '/metrics')).status),
  );
  expect(statuses).toEqual([200, 200, 403]);
  for (const route of [
    'GET /runs',
    'GET /audit',
    'GET /keys/current',
    'POST /mcp',
    'GET /mcp',
    'POST /a2a',
    'GET /a2a/rest/tasks',
  ]) {
    const [method, path] = route.split(' ');
    const { status, text } = await metrics.send(method, path, method === 'POST' ? {} : undefined);
    expect({ route, status, text }).toEqual({
      route,
      status: 403,
      text: expect.stringContaining('only the metrics scope'),
    });
  }
});

test('a cancel or an answer over MCP or A2A is recorded', async () => {
  const headers = { accept: 'application/json, text/event-stream', 'a2a-version': '1.0' };
  const rpc = (path, method, params) => api.ok('POST', path, { jsonrpc: '2.0', id: 1, method, params }, headers);
  const { id } = await api.run(gated);
  await rpc('/mcp', 'tools/call', { name: 'cancel_case', arguments: { caseId: id } });
  expect(await actionsOf({ target: id })).toEqual(['run.cancelled']);

  await api.ok('POST', '/workflows', { ...gated, id: 'remote' });
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ data: { skill: 'run_remote', input: {} } }] };
  const { task } = (await rpc('/a2a', 'SendMessage', { message })).result;
  await rpc('/a2a', 'CancelTask', { id: task.id });
  expect(await actionsOf({ target: task.id })).toEqual(['run.cancelled']);

  const answered = [
    { actor: 'admin', action: 'work_item.answered', details: { approved: true, tool: 'ledger.effect' } },
  ];
  const [item] = await api.items((await api.run(gated)).id);
  const answer = { workItemId: item.id, outputData: { approved: true } };
  await rpc('/mcp', 'tools/call', { name: 'complete_workitem', arguments: answer });
  expect(await audit({ target: item.id })).toMatchObject(answered);

  const send = async (more) =>
    (await rpc('/a2a', 'SendMessage', { message: { ...message, messageId: randomUUID(), ...more } })).result;
  const asking = (await send({})).task;
  await send({ taskId: asking.id, parts: [{ data: { approved: true } }] });
  expect(await audit({ run_id: asking.id })).toMatchObject(answered);
});

test("a folder's workflow is recorded, and only audit_retention removes entries", async () => {
  const own = await projectForTest({
    settings: { workflows: 'flows', retention: '1 day', audit_retention: '30 days' },
  });
  await own.project.write('flows/gated.json', gated);
  await own.project.run(['audit']);
  await query(
    own.database,
    `INSERT INTO audit_entries (id, namespace, at, actor, action, target, details)
    SELECT gen_random_uuid(), 'default', now() - n * interval '1 day', 'a', 'key.created', n, '{}' FROM unnest(ARRAY[29, 31]) n`,
  );
  const started = await startEmbedded(own.project);
  await eventually(async () =>
    expect(await started.api.ok('GET', '/audit')).toMatchObject([
      { actor: 'workflows folder', action: 'workflow.created', target: 'gated' },
      { target: '29' },
    ]),
  );
});
