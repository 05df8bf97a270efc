import { expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { eventually, mcp, stackForFile, steps } from './stack.ts';

const RULE = { approvers: ['finance'], count: 2, exclude_requester: true };
const { api, project, withKey } = await stackForFile({
  settings: (ledger) => ({
    mcp_servers: { bank: ledger },
    services: { Bank: { mcp_server: 'bank', methods: { effect: { requires_approval: RULE } } } },
    a2a_agents: { helper: { url: 'http://127.0.0.1:9' } },
  }),
});
const person = (name, roles = ['finance']) => withKey(['run', 'read', 'write', 'approve'], { name, roles });
const [rita, ann, bob, cy] = await Promise.all(['rita', 'ann', 'bob', 'cy'].map((name) => person(name)));
const PAY = steps('pay', mcp('pay', 'effect', {}, { server: 'bank', requires_approval: 'yes' }));
const open = await browserForFile(api.url);
const YES = { approved: true };

async function itemOf({ id }) {
  return eventually(async () => {
    const [item] = await api.items(id);
    expect(item).toBeDefined();
    return item;
  });
}
const ask = async (workflow = PAY) => itemOf(await rita.launch(workflow));
const codeOf = async (answering) => {
  const { status, body } = await answering;
  return [status, body.code ?? body.status];
};

test('a call needs two people other than its requester, whichever of their keys they use', async () => {
  const item = await ask();
  expect(item).toMatchObject({ version: 1, answers: [], excluded: ['rita'], quorum: { given: 0, needed: 2 } });
  const ritaAsAdmin = await withKey(['admin'], { name: 'Rita', roles: ['finance'] });
  for (const refused of [rita, ritaAsAdmin, await person('dan', [])])
    expect(await codeOf(refused.answer(item, YES))).toEqual([403, 'forbidden']);
  expect((await ann.send('POST', `/work-items/${item.id}/handoff`, { to: 'helper' })).status).toBe(403);
  const once = () => ann.send('POST', `/work-items/${item.id}/complete`, { output: YES }, { 'idempotency-key': 'k' });
  for (const _ of [1, 2]) expect(await codeOf(once())).toEqual([200, 'open']);
  expect(await codeOf((await person('ANN')).answer(item, YES))).toEqual([409, 'already_approved']);
  expect((await bob.answer(item, YES)).body).toMatchObject({
    status: 'completed',
    answers: [{ by: 'ann' }, { by: 'bob' }],
  });
  expect((await api.settled(item.run_id)).status).toBe('completed');
  expect(await api.items(item.run_id, 'all')).toHaveLength(1);
});

test('an edit voids earlier approvals, and an answer must show that it has seen the edit', async () => {
  const item = await ask();
  const edited = { label: 'edited' };
  await ann.answer(item, YES);
  expect((await bob.answer(item, { ...YES, arguments: edited })).body).toMatchObject({
    status: 'open',
    version: 2,
    data: { arguments: edited },
    answers: [{ void: true }, { edited: true }],
  });
  for (const stale of [{}, { version: 1 }, { arguments: item.data.arguments }])
    expect(await codeOf(ann.answer(item, { ...YES, ...stale }))).toEqual([409, 'item_changed']);
  expect(await codeOf(ann.answer(item, { ...YES, version: 2 }))).toEqual([200, 'completed']);
  expect(await api.settled(item.run_id)).toMatchObject({ status: 'completed', steps: [{ input: edited }] });
});

test('racing approvals give one decision, and none that was accepted is lost', async () => {
  const item = await ask(steps('ask', { id: 'ask', type: 'approval', prompt: 'Go?', ...RULE }));
  const replies = await Promise.all([ann, bob, cy].map((one) => one.answer(item, YES)));
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 200, 409]);
  const { answers } = await api.ok('GET', `/work-items/${item.id}`);
  const [{ output }] = (await api.settled(item.run_id)).steps;
  expect(output).toEqual({ ...YES, by: answers[1].by, at: expect.any(String), approvers: answers.map(({ by }) => by) });
});

test('one refusal ends it, and a retry excludes both its own requester and the first', async () => {
  const item = await ask();
  await ann.answer(item, YES);
  await bob.answer(item, { approved: false });
  expect((await api.settled(item.run_id)).error.code).toBe('rejected');
  const again = await itemOf(await cy.ok('POST', `/runs/${item.run_id}/retry`, {}));
  expect(again).toMatchObject({ excluded: ['cy', 'rita'], answers: [] });
});

test('an approval that is not given in time fails its call', async () => {
  const { id } = await rita.launch(steps('late', mcp('pay', 'effect', {}, { requires_approval: { timeout: 0.2 } })));
  await eventually(async () => expect((await api.settled(id)).error?.code).toBe('timed_out'));
  expect(await api.items(id, 'all')).toMatchObject([{ status: 'expired' }]);
});

test('the console and the command show progress and edits, and approve only the version that was seen', async () => {
  const item = await ask();
  const keyOf = async (name) =>
    (await api.ok('POST', '/keys', { name, scopes: ['read', 'approve'], roles: ['finance'] })).key;
  const env = { BELAY_URL: api.url, BELAY_API_KEY: await keyOf('ann') };
  const items = (...words) => project.run(['items', ...words], env);
  expect((await items('approve', item.id)).stdout).toContain('Approvals: 1 of 2');
  const page = await open(`/runs/${item.run_id}`, { key: await keyOf('bob') });
  await page.getByText('Approvals: 1 of 2').waitFor();
  await cy.answer(item, { ...YES, arguments: { label: 'less' }, comment: 'Less' });
  await page.getByText('cy edited the arguments and approved: Less').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await eventually(async () => expect((await api.settled(item.run_id)).status).toBe('completed'));

  const next = await ask();
  await cy.answer(next, { ...YES, arguments: { label: 'more' } });
  expect((await items('show', next.id)).stdout).toContain('--item-version 2');
  expect(await items('approve', next.id)).toMatchObject({ code: 1, stderr: expect.stringContaining('version 2') });
  await items('approve', next.id, '--item-version', '2');
  expect((await api.settled(next.run_id)).status).toBe('completed');
});
