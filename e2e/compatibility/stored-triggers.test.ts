import { createHmac } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { projectForTest, query, startEmbedded, steps } from '../stack.ts';

const HOOK = 'a-secret-that-signs-deliveries';
/** What 0.1.0 made of the delivery id "d1" for the workflow "orders". */
const RUN = 'b82e18bc-388d-5b81-9aec-6e1621b48b45';

test('a delivery that 0.1.0 took starts no second run, under its own id or another', async () => {
  const { project, database } = await projectForTest({ env: { HOOK }, settings: { workflows: ['orders.json'] } });
  await query(database, await readFile(new URL('stored/0.1.0/database.sql', import.meta.url), 'utf8'));
  await query(database, 'DELETE FROM runs');
  await query(
    database,
    `INSERT INTO runs (id, namespace, workflow_id, plan_hash, semantics, input, started_by, status, state, ended_at)
     VALUES ($1, 'default', 'orders', 'none', 1, $2, 'webhook trigger', 'completed', 'ended', now())`,
    RUN,
    '{"order":"é1"}',
  );
  const triggers = [{ webhook: { secret: '${env:HOOK}' } }];
  await project.write('orders.json', { ...steps('orders', { id: 'done', type: 'end' }), triggers });
  const { api } = await startEmbedded(project);
  const deliver = async (body: string, id: string) => {
    const signature = `sha256=${createHmac('sha256', HOOK).update(body).digest('hex')}`;
    return (await api.ok('POST', '/hooks/orders', body, { 'x-hub-signature-256': signature, 'x-github-delivery': id }))
      .id;
  };

  expect([await deliver('{"again": true}', 'd1'), await deliver('{ "order": "é1" }', 'd2')]).toEqual([RUN, RUN]);
  const next = await deliver('{ "order": "é2" }', 'd3');
  expect(await query(database, 'SELECT id FROM runs WHERE id <> $1', RUN)).toEqual([{ id: next }]);
});
