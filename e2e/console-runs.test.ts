import { startModelMock } from '@belay/testkit';
import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { chain, eventually, mcp, node, stackForFile, steps } from './stack.ts';

const HTML = '<img src=x onerror=alert(1)><b>bold</b>';
const secondHalf = Promise.withResolvers<void>();
const model = await startModelMock(() => ({ text: 'First words of the answer. '.repeat(8), hold: secondHalf.promise }));
afterAll(() => model.close());
const { api, ledger, withKey } = await stackForFile({
  settings: { models: { ...model.settings, info: { 'mock/priced': { price: { input: 5000, output: 10_000 } } } } },
});
const open = await browserForFile(api.url);

const nodeIs = (page: Page, step, state) => page.locator(`[data-step="${step}"][data-state="${state}"]`).waitFor();
const runIs = (page: Page, status) =>
  page.getByRole('status', { name: 'Run status' }).getByText(status, { exact: true }).waitFor();
const press = (scope: Pick<Page, 'getByRole'>, name) => scope.getByRole('button', { name, exact: true }).click();

test('a run is started from a form, moves live, looks the same after a reload, and shows HTML as text', async () => {
  const inputs = { note: { type: 'string' }, count: { type: 'integer', default: 1 } };
  const calls = [
    mcp('first', 'effect', { value: '$input.note' }),
    mcp('second', 'effect', { hold: 'live' }),
    mcp('third', 'progress', { hold: 'progress' }),
  ];
  await api.ok('POST', '/workflows', { ...steps('greeting', ...calls), name: HTML, inputs });
  const page = await open('/runs');
  await press(page, 'Start a run');
  await page.getByLabel('count').fill('many');
  await page.getByText('Enter a number.').waitFor();
  await page.getByLabel('count').fill('3');
  await page.getByLabel('note').fill(HTML);
  expect(await accessibilityFaults(page)).toEqual([]);
  await press(page, 'Start run');

  await nodeIs(page, 'second', 'running');
  await page.locator('[data-step="first"]').click();
  await page.reload();
  await Promise.all([
    nodeIs(page, 'first', 'completed'),
    nodeIs(page, 'second', 'running'),
    nodeIs(page, 'third', 'pending'),
  ]);
  expect(await page.getByRole('group', { name: 'Step output' }).textContent()).toContain(HTML);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(HTML);
  expect(await page.locator('main img, main b').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  ledger.release('live');
  await page.locator('[data-step="third"]').click();
  await page.getByText('2 of 2 · Step 2').waitFor();
  expect(await page.getByRole('progressbar').getAttribute('value')).toBe('2');
  ledger.release('progress');
  await Promise.all([nodeIs(page, 'third', 'completed'), runIs(page, 'Completed')]);
  const [run] = await api.ok('GET', '/runs?workflow_id=greeting');
  expect(run.input).toEqual({ note: HTML, count: 3 });
});

test('a failed run is found by its status and retried, without repeating what was done', async () => {
  const failed = await api.run({
    ...chain(node('reserve', 'effect'), node('charge', 'effect', { fail: 1 })),
    name: 'Order',
  });
  await api.run(chain(node('other', 'effect')));
  const page = await open('/runs', { colorScheme: 'dark' });
  await page.getByRole('link', { name: 'chain' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('tab', { name: 'Failed' }).click();
  await page.getByRole('link', { name: 'chain' }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'order' }).click();
  await nodeIs(page, 'charge', 'error');
  await press(page, 'Retry');
  await press(page, 'Start the retry');
  await Promise.all([nodeIs(page, 'charge', 'completed'), runIs(page, 'Completed')]);
  expect(page.url()).not.toContain(failed.id);
  expect([ledger.calls('reserve').length, ledger.calls('charge').length]).toEqual([1, 2]);

  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByRole('button', { name: /reserve.*Reused/ }).click();
  expect(await accessibilityFaults(page)).toEqual([]);
  await press(page, 'Retry from this step');
  await press(page, 'Start the retry');
  await eventually(() => expect(ledger.calls('reserve')).toHaveLength(2));
});

test("an agent's words show as they are written and after a reload, and its run can be cancelled", async () => {
  const writer = steps('writer', { id: 'draft', type: 'agent', agent_id: 'author', prompt: 'Write.' });
  const workflow = { ...writer, agents: { author: { instructions: 'Be brief.' } } };
  const { id } = await api.launch({
    ...workflow,
    steps: [mcp('ready', 'effect', { hold: 'writer' }, { next: 'draft' }), ...writer.steps],
  });
  const page = await open(`/runs/${id}`);
  await nodeIs(page, 'ready', 'running');
  ledger.release('writer');
  await page.getByRole('region', { name: 'draft is writing' }).getByText('First words').waitFor();
  await page.reload();
  await page
    .getByRole('region', { name: 'draft is writing' })
    .getByText(/^First words/)
    .waitFor();
  await press(page, 'Cancel');
  await press(page, 'Cancel the run');
  await runIs(page, 'Cancelled');
  secondHalf.resolve();
});

test('on a phone, the inbox approves with changed arguments, rejects, and settles an unknown outcome', async () => {
  const gated = (id) => chain(node(id, 'effect', { value: 'all', delay_ms: 1 }, { requires_approval: true }));
  const lost = chain(node('wire', 'effect', { hold: 'never' }, { timeout: '1s' }));
  const runs = await Promise.all([gated('refund'), gated('wipe'), lost].map((workflow) => api.run(workflow)));
  const page = await open('/inbox', { viewport: { width: 390, height: 800 } });

  const refund = page.getByRole('article', { name: 'Approval at refund' });
  await press(refund, 'Edit the arguments');
  await refund.getByText('Waits this long.').waitFor();
  await refund.getByLabel('value').fill('half');
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate('content.scrollWidth <= content.clientWidth')).toBe(true);
  await press(refund, 'Approve with changes');
  await refund.getByText('Answered by admin').waitFor();

  const wipe = page.getByRole('article', { name: 'Approval at wipe' });
  await wipe.getByLabel('Comment').fill('Too risky');
  await page.keyboard.press('Enter');
  await press(wipe, 'Reject');

  const wire = page.getByRole('article', { name: 'Unknown outcome at wire' });
  await wire.getByText('ledger.effect may or may not have run.').waitFor();
  await wire.getByRole('radio', { name: /It happened/ }).check();
  await wire.getByRole('textbox', { name: 'Result' }).fill('{"sent": true}');
  await press(wire, 'Confirm');
  await page.getByText('Nothing needs you').waitFor();

  await eventually(async () =>
    expect(await Promise.all(runs.map(({ id }) => api.settled(id)))).toMatchObject([
      { status: 'completed', steps: [{ output: { value: 'half' } }] },
      { status: 'failed', error: { code: 'rejected' } },
      { status: 'completed', steps: [{ output: { sent: true } }] },
    ]),
  );
  expect(['refund', 'wipe', 'wire'].map((label) => ledger.calls(label).length)).toEqual([1, 0, 1]);
});

test('on a phone, no page or table is wider than the screen, and what is chosen comes into view', async () => {
  const rest = Array.from({ length: 7 }, (_, n) => node(`then${n}`, 'noop'));
  const workflow = { ...chain(node('wide', 'echo', { value: 'x '.repeat(2000) }), ...rest), name: 'Narrow' };
  await api.ok('POST', '/workflows', workflow);
  await withKey(['read', 'approve'], { roles: ['finance'] });
  const { id } = await api.run(workflow);
  const page = await open(`/runs/${id}`, { viewport: { width: 390, height: 800 } });
  const isOnScreen = async (role, name) => {
    const { x, y, width } = await page.getByRole(role, { name }).first().boundingBox();
    return x >= 0 && x + width <= 390 && y >= 0 && y < 600;
  };
  await nodeIs(page, 'wide', 'completed');
  expect(await isOnScreen('tabpanel', 'graph')).toBe(true);
  const topOf = async (selector) => (await page.locator(selector).boundingBox()).y;
  await eventually(async () =>
    expect((await topOf('[data-step="wide"]')) - (await topOf('[role=tabpanel]'))).toBeGreaterThan(20),
  );
  await page.locator('[data-step="wide"]').click();
  await eventually(async () => expect(await isOnScreen('heading', 'wide')).toBe(true));

  for (const [path, role, name] of [
    ['/runs', 'table', 'Runs'],
    ['/workflows', 'table', 'Workflows'],
    ['/keys', 'table', 'Keys'],
    ['/workflows/narrow', 'button', 'Tidy up'],
    ['/workflows/narrow?view=revisions', 'group', 'Differences'],
  ]) {
    await page.goto(`${api.url}/console${path}`);
    expect([path, await isOnScreen(role, name)]).toEqual([path, true]);
    expect(await page.evaluate('content.scrollWidth <= content.clientWidth')).toBe(true);
  }
});

test("a run's page approves it and answers its question with a form from the schema", async () => {
  const address = { type: 'object', properties: { city: { type: 'string', minLength: 2 } }, required: ['city'] };
  const properties = {
    address: { $ref: '#/$defs/address' },
    sizes: { type: 'array', items: { type: 'number', maximum: 9 } },
    speed: { enum: ['slow', 'fast'] },
  };
  const schema = { type: 'object', properties, required: ['address'], $defs: { address } };
  const { id } = await api.run(
    steps(
      'ship',
      { id: 'review', type: 'approval', prompt: HTML },
      { id: 'where', type: 'halt', reason: 'Where to?', schema },
    ),
  );
  const page = await open(`/runs/${id}`);
  await page.getByRole('heading', { name: HTML }).waitFor();
  await press(page, 'Approve');
  await nodeIs(page, 'where', 'waiting');
  await page.getByLabel('city').fill('O');
  await page.getByText('Enter at least 2 characters.').waitFor();
  // The server's refusal of either would be a console error, and fail the test.
  await press(page, 'Send the answer');
  await page.getByLabel('city').fill('Oslo');
  await press(page, 'Add an item');
  await page.getByLabel('sizes 1').fill('25');
  await page.getByText('Enter at most 9.').waitFor();
  await press(page, 'Send the answer');
  await page.getByLabel('sizes 1').fill('2.5');
  await page.getByLabel('speed').selectOption('fast');
  await press(page, 'Send the answer');
  await runIs(page, 'Completed');
  expect((await api.settled(id)).steps[1].output).toEqual({ address: { city: 'Oslo' }, sizes: [2.5], speed: 'fast' });
});

test('servers list their tools, and a new key signs in until it is revoked', async () => {
  const page = await open('/servers');
  await page.getByLabel('Search the tools').fill('upsert');
  await page.getByRole('region', { name: 'ledger' }).getByText('Has an effect that may be repeated.').click();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('link', { name: 'Keys' }).click();
  await press(page, 'New key');
  await page.getByLabel('Name', { exact: true }).fill('viewer');
  await press(page, 'Create the key');
  const key = await page.getByRole('group', { name: 'The new key' }).textContent();
  await press(page, 'Done');
  expect(await accessibilityFaults(page)).toEqual([]);

  const viewer = await open('/keys', { key, expectedErrors: /40[13]/ });
  await viewer.getByText('ask an admin for one').waitFor();
  expect(await viewer.getByRole('button', { name: 'Try again' }).count()).toBe(0);
  await viewer.getByRole('link', { name: 'Runs' }).click();
  await viewer.getByRole('heading', { name: 'Runs' }).waitFor();
  expect(await viewer.getByRole('button', { name: 'Start a run' }).count()).toBe(0);
  await viewer.getByRole('link', { name: 'Workflows', exact: true }).click();
  await viewer.getByRole('link', { name: 'New graph' }).click();
  await viewer.getByText('This key cannot save').waitFor();
  await press(page, 'Revoke viewer');
  await press(page, 'Revoke the key');
  await viewer.getByText('That key was not accepted').waitFor();
});

test("a run's workflow is given only to readers in its namespace", async () => {
  const source = JSON.stringify(chain(node('pinned', 'noop')));
  const { id } = await api.ok('POST', '/runs', { source });
  expect(await api.ok('GET', `/runs/${id}/workflow`)).toMatchObject({ source, plan: { name: 'Chain' } });
  const strangers = await Promise.all([withKey(['run']), withKey(['read'], { namespace: 'other' })]);
  const replies = await Promise.all(strangers.map((stranger) => stranger.send('GET', `/runs/${id}/workflow`)));
  expect(replies.map(({ status }) => status)).toEqual([403, 404]);
});

test('a run says which event it waits for, and an operator sends it', async () => {
  const paid = { id: 'paid', type: 'event', name: 'refund.updated', key: 're_1', output: 'news' };
  const run = await api.run(steps('awaiting', paid, { id: 'done', type: 'end', result: '$news' }));
  const page = await open(`/runs/${run.id}`);
  await nodeIs(page, 'paid', 'waiting');
  await page.getByText('It waits for the event "refund.updated" with the key "re_1".').waitFor();
  await press(page, 'Send the event');
  await page.getByLabel('Data').fill('{"status": "succeeded"}');
  await press(page, 'Send');
  await runIs(page, 'Completed');
  expect((await api.settled(run.id)).output).toEqual({ status: 'succeeded' });
});

test("a run's cost is in the list, on its page against its budget, and on its step", async () => {
  model.script(() => 'Done.');
  const ask = { id: 'ask', type: 'agent', agent_id: 'clerk', prompt: 'Go' };
  const { id } = await api.run({
    ...steps('priced', ask),
    agents: { clerk: { model: 'mock/priced' } },
    budget: { cost: 2.5 },
  });
  const page = await open('/runs');
  await page.getByRole('cell', { name: '0.10', exact: true }).waitFor();
  await page.locator(`a[href$="/runs/${id}"]`).click();
  await page.getByText('0.10 of 2.50 spent').waitFor();
  await page.locator('[data-step="ask"]').click();
  await page.getByText('0.10 of 2.50 spent').waitFor({ state: 'hidden' });
  expect(await page.getByText('10 tokens in').first().textContent()).toBe('10 tokens in, 5 out, cost 0.10');
});
