import { expect, test, vi } from 'vitest';
import { chain, mcp, node, stackForFile, steps } from './stack.ts';

const { api, ledger, project, withKey } = await stackForFile();
const retry = (id, body?) => api.send('POST', `/runs/${id}/retry`, body);
const retried = async (id, body?) => api.settled((await api.ok('POST', `/runs/${id}/retry`, body)).id);
const counts = (...labels) => labels.map((label) => ledger.calls(label).length);

test('step 4 of 5 fails, the workflow is mended, and the retry calls steps 1 to 3 no second time', async () => {
  const five = (fourth) => ({
    ...chain(...['s1', 's2', 's3'].map((id) => node(id, 'effect')), fourth, node('s5', 'effect')),
    id: 'five',
  });
  await api.ok('POST', '/workflows', five(node('s4', 'effect', { fail: 99 })));
  const failed = await api.ok('POST', '/runs?wait=30', { workflow_id: 'five' });
  await api.ok('PUT', '/workflows/five', five(node('s4', 'effect')));

  const same = await retried(failed.id);
  expect(same).toMatchObject({ status: 'failed', revision: 1, retry_of: failed.id });
  const { code, stdout } = await project.run(['runs', 'retry', failed.id, '--revision', 'latest', '--json']);
  const run = JSON.parse(stdout);
  expect([code, run.status, run.revision, run.retry_of]).toEqual([0, 'completed', 2, same.id]);
  expect(run.steps.map(({ reused }) => reused)).toEqual([true, true, true, false, false]);
  expect(counts('s1', 's2', 's3', 's4', 's5')).toEqual([1, 1, 1, 3, 1]);
  expect((await retry(failed.id)).body).toMatchObject({ status: 409, detail: expect.stringContaining(run.id) });
});

test('a file is retried from its mended text, and the command shows what is reused', async () => {
  const text = (fail) => steps('mend', mcp('m1', 'effect'), mcp('m2', 'effect', { fail }));
  const { id } = await api.run(text(9));
  await project.write('mend.json', text(0));
  const { code, stderr } = await project.run(['runs', 'retry', id, '--file', 'mend.json']);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/m1 \(reused\)/)]);
  expect(counts('m1', 'm2')).toEqual([1, 2]);
});

test('an unknown outcome is made again only once it is named by someone who may approve, under its old key', async () => {
  const runner = await withKey(['run', 'write']);
  const first = await runner.run(
    chain(node('lost', 'effect', { hold: 'lost' }, { timeout: '500ms', on_unknown: 'fail' })),
  );
  expect(first.error.outcome).toBe('unknown');
  ledger.release('lost');
  expect((await retried(first.id)).error.code).toBe('unknown_outcome');
  const receipt = await runner.ok('POST', `/runs/${first.id}/retry`, { from_step: 'lost' });
  expect(Object.keys(receipt)).toEqual(['id', 'status']);
  expect([(await api.settled(receipt.id)).status, counts('lost')]).toEqual(['failed', [1]]);
  await retried(first.id, { from_step: 'lost' });
  expect(ledger.calls('lost').map(({ key }) => key)).toEqual([`${first.id}/lost`, `${first.id}/lost`]);
});

test('a child that failed is retried, and its finished calls are reused', async () => {
  await api.ok('POST', '/workflows', steps('inner', mcp('c1', 'effect'), mcp('c2', 'effect', { fail: 1 })));
  const first = await api.run(steps('outer', { id: 'child', type: 'workflow', workflow_id: 'inner' }));
  const [child] = await api.ok('GET', '/runs?workflow_id=inner');
  expect((await retry(child.id)).body.detail).toContain(first.id);
  expect((await retried(first.id)).status).toBe('completed');
  expect(counts('c1', 'c2')).toEqual([1, 2]);
});

test('of ten retries at once, one starts a run', async () => {
  const gate = { requires_approval: true };
  const { id } = await api.run(chain(node('r1', 'effect', { fail: 1 }), node('r2', 'effect', {}, gate)));
  const replies = await Promise.all(Array.from({ length: 10 }, () => retry(id)));
  expect(replies.filter(({ status }) => status === 409)).toHaveLength(9);
  await api.settled(replies.find(({ status }) => status === 202).body.id);
  expect(counts('r1')).toEqual([2]);
});

test('a step or a revision that does not exist is refused by name', async () => {
  const { id } = await api.run(chain(node('lookup', 'effect', { fail: 9 })));
  expect((await retry(id, { from_step: 'lokup' })).body).toMatchObject({
    status: 422,
    detail: expect.stringContaining('"lookup"'),
  });
  expect((await retry(id, { revision: 2 })).status).toBe(404);
});

test("a renamed child asks before it repeats a call, and its step's retries do not get past a refusal", async () => {
  await api.ok('POST', '/workflows', steps('payer', mcp('p1', 'effect'), mcp('p2', 'effect', { fail: 1 })));
  const outer = (id, more = {}) => steps('shop', { id, type: 'workflow', workflow_id: 'payer', ...more });
  const first = await api.run(outer('pay'));
  const source = JSON.stringify(outer('settle', { retries: 1, retry_delay: 0 }));
  const { id } = await api.ok('POST', `/runs/${first.id}/retry`, { source });
  for (const approved of [false, true]) {
    const item = await vi.waitUntil(async () => {
      const items = await api.ok('GET', '/work-items');
      return items.find(({ prompt }) => prompt.startsWith('An earlier run made this call.'));
    }, 20_000);
    expect(counts('p1')).toEqual([1]);
    await api.ok('POST', `/work-items/${item.id}/complete`, { output: { approved } });
  }
  await expect.poll(async () => (await api.ok('GET', `/runs/${id}`)).status, { timeout: 20_000 }).toBe('completed');
  expect(counts('p1', 'p2')).toEqual([2, 2]);
});
