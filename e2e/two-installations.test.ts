import { glob, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openInstallation } from './installation.ts';
import { eventually, mcp, steps } from './stack.ts';

const [desk, billing] = await Promise.all([openInstallation(), openInstallation()]);
afterAll(() => Promise.all([desk.dispose(), billing.dispose()]));

/** Each is a copy of its half of the shipped example, at its own address and with a ledger. */
async function install(name, { project, ledger }, more = (settings) => settings) {
  const cwd = join(import.meta.dirname, '../examples/handoff', name);
  for await (const file of glob('**/*.yaml', { cwd })) {
    const text = (await readFile(join(cwd, file), 'utf8'))
      .replaceAll('http://127.0.0.1:7340', desk.url)
      .replaceAll('http://127.0.0.1:7440', billing.url)
      .replace('10 seconds', '1 second');
    const added = `worker: { lease: 2 }\nmcp_servers: ${JSON.stringify({ ledger: ledger.stdio })}\n`;
    await project.write(file, file === 'belay.yaml' ? more(text) + added : text);
  }
}

await install('billing', billing);
await billing.start();
const { key } = await billing.api.ok('POST', '/keys', { name: 'desk', scopes: ['run', 'approve'] });
const office = JSON.stringify({ url: billing.url, headers: { Authorization: `Bearer ${key}` } });
await install('desk', desk, (settings) => settings.replace('a2a_agents:\n', `$&  office: ${office}\n`));
await desk.start();

const pay = (options = {}) => mcp('pay', 'effect', { label: '$input.label' }, options);
const done = { id: 'done', type: 'end', result: { paid: '$input.label' } };
const gate = { id: 'gate', type: 'approval', prompt: 'Pay?' };
await billing.api.ok(
  'POST',
  '/workflows',
  steps('pay', pay(), { id: 'rest', type: 'sleep', duration: '1 second' }, done),
);
await billing.api.ok('POST', '/workflows', steps('guarded', pay({ requires_approval: true }), done));
await billing.api.ok('POST', '/workflows', steps('gated', gate, pay(), done));
await billing.api.ok('POST', '/workflows', steps('slow', { id: 'nap', type: 'sleep', duration: '1 hour' }, pay()));

const handoff = (skill, label) =>
  steps('pass', { id: 'h', type: 'handoff', to: 'billing', skill, context: { label }, output: 'got' });
const ask = (skill, label) =>
  steps('ask', { id: 'a', type: 'a2a', agent: 'office', skill, input: { label }, output: 'got' });
const guarded = (label) => billing.api.ok('POST', '/runs', { workflow_id: 'guarded', input: { label } });
const runsOf = async ({ api }, workflow) =>
  (await api.ok('GET', '/runs')).filter(({ workflow_id }) => workflow_id === workflow);
const reaches = (side, id, status) =>
  eventually(async () => {
    const run = await side.api.ok('GET', `/runs/${id}`);
    expect(run).toMatchObject({ status });
    return run;
  });
const openItem = (side, id?) =>
  eventually(async () => {
    const items = await (id ? side.api.items(id) : side.api.ok('GET', '/work-items?status=open'));
    expect(items).toHaveLength(1);
    return items[0];
  });

test('the example hands a refund to billing, which hands a letter back, also with a rotated key', async () => {
  const complain = (order) => desk.project.run(['run', 'complaint', '--input', JSON.stringify({ order })]);
  expect(JSON.parse((await complain('A1')).stdout)).toEqual({ refunded: 'A1' });
  expect(await runsOf(billing, 'refund')).toMatchObject([{ started_by: `handoff:${desk.url}` }]);
  expect(await runsOf(desk, 'letter')).toMatchObject([{ started_by: `handoff:${billing.url}` }]);

  const keys = async () => (await desk.api.ok('GET', '/.well-known/jwks.json')).keys;
  const [old] = await keys();
  const { stdout, stderr } = await desk.project.run(['keys', 'rotate-signing']);
  const fresh = (await keys()).filter(({ kid }) => kid !== old.kid);
  expect(stdout + stderr).toContain(fresh[0].kid);
  expect(JSON.parse((await complain('A2')).stdout)).toEqual({ refunded: 'A2' });
});

test('a handoff is done once when its receiver is killed before it has named the task', async () => {
  const killed = billing.afterNextMessage(async () => {
    await eventually(async () => {
      const [{ id }] = await runsOf(billing, 'pay');
      expect((await billing.api.ok('GET', `/runs/${id}`)).steps[0].status).toBe('completed');
    });
    await billing.kill();
  });
  const { id } = await desk.api.launch(handoff('run_pay', 'once'));
  await killed;
  await billing.start();
  expect((await reaches(desk, id, 'completed')).output.got).toEqual({ paid: 'once' });
  expect([billing.ledger.calls('once').length, (await runsOf(billing, 'pay')).length]).toEqual([1, 1]);
});

test('an approval that is handed back is asked once and acted on once, though each side is killed in turn', async () => {
  const { id } = await guarded('approved');
  const item = await openItem(billing, id);
  const killed = desk.afterNextMessage(() => billing.kill());
  await billing.api.send('POST', `/work-items/${item.id}/handoff`, { to: 'desk' }).catch(() => undefined);
  await killed;
  desk.asked.length = 0;
  await billing.start();
  const theirs = await openItem(desk);
  expect(theirs).toMatchObject({ prompt: item.prompt, data: item.data, schema: item.schema });
  expect((await desk.project.run(['items', 'show', theirs.id])).stdout).toContain('at handoff: open');
  await eventually(() => expect(desk.asked).toContain('GetTask'));

  Object.assign(desk, { refusesWhileDown: true });
  await desk.kill();
  await eventually(() => expect(desk.refused).toBeGreaterThan(0));
  await desk.start();
  expect(billing.ledger.calls('approved')).toEqual([]);
  await desk.api.answer(theirs, { approved: true });
  const run = await reaches(billing, id, 'completed');
  expect(run.steps.map(({ path }) => path)).toContain('pay/handoff');
  expect([billing.ledger.calls('approved').length, (await runsOf(desk, 'a2a/handoff')).length]).toEqual([1, 1]);
  expect((await billing.api.ok('GET', `/work-items/${item.id}`)).completed_by).toBe('desk, for admin');
  expect(await billing.api.ok('GET', `/runs/${id}/test`)).toMatchObject({ problems: [] });
});

test("the other's approval is an approval here, and the answer lets its run go on", async () => {
  const { id } = await desk.api.launch(ask('run_gated', 'asked'));
  const item = await openItem(desk, id);
  expect(item).toMatchObject({ kind: 'approval', prompt: expect.stringContaining('Pay?') });
  expect(billing.ledger.calls('asked')).toEqual([]);
  await desk.api.answer(item, { approved: true });
  expect((await reaches(desk, id, 'completed')).output.got).toEqual({ paid: 'asked' });
  expect(billing.ledger.calls('asked')).toHaveLength(1);
});

test('an issuer without the approve scope is not asked, and goes on once the other side has approved', async () => {
  const { id } = await desk.api.launch(handoff('run_gated', 'theirs'));
  const item = await openItem(billing);
  // The second look shows that the first has been dealt with.
  const looks = () => billing.asked.filter((method) => method === 'GetTask').length;
  const before = looks();
  await eventually(() => expect(looks()).toBeGreaterThan(before + 1));
  expect([await desk.api.items(id, 'all'), billing.ledger.calls('theirs')]).toEqual([[], []]);
  await billing.api.answer(item, { approved: true });
  expect((await reaches(desk, id, 'completed')).output.got).toEqual({ paid: 'theirs' });
  expect(billing.ledger.calls('theirs')).toHaveLength(1);
});

test.each([
  ['a handoff that is at work', handoff, 'slow'],
  ['an a2a step that waits for an approval', ask, 'gated'],
])("cancelling %s cancels the other's run", async (_, workflow, theirs) => {
  const before = (await runsOf(billing, theirs)).length;
  const { id } = await desk.api.launch(workflow(`run_${theirs}`, 'cancelled'));
  await eventually(async () => expect(await runsOf(billing, theirs)).toHaveLength(before + 1));
  if (theirs === 'gated') await openItem(desk, id);
  await desk.api.ok('POST', `/runs/${id}/cancel`);
  await reaches(desk, id, 'cancelled');
  await reaches(billing, (await runsOf(billing, theirs))[0].id, 'cancelled');
  expect(billing.ledger.calls('cancelled')).toEqual([]);
});

test('a person who answers a handed-off item first takes it off the other side', async () => {
  const { id } = await guarded('first');
  const item = await openItem(billing, id);
  await billing.api.ok('POST', `/work-items/${item.id}/handoff`, { to: 'desk' });
  const theirs = await openItem(desk);
  await billing.api.answer(item, { approved: true });
  await reaches(desk, theirs.run_id, 'cancelled');
  await reaches(billing, id, 'completed');
  expect(billing.ledger.calls('first')).toHaveLength(1);
});
