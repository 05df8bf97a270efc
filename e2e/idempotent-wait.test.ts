import { expect, test } from 'vitest';
import { chain, eventually, node, query, stackForFile } from './stack.ts';

const { api, ledger, database } = await stackForFile();

test('a launch that waits for longer than the lock on its key is not taken over by a repeat', async () => {
  const request = { workflow: chain(node('slow', 'effect', { hold: 'gate' })) };
  const launch = (search: string) => api.ok('POST', `/runs${search}`, request, { 'idempotency-key': 'waiting' });
  const waiting = launch('?wait=50');
  const rows = () => query(database, 'SELECT attempt FROM idempotency_keys WHERE reply IS NOT NULL');
  await eventually(async () => expect(await rows()).toHaveLength(1));
  await query(database, "UPDATE idempotency_keys SET locked_until = '2020-01-01'");
  const { id } = await launch('');
  ledger.release('gate');
  expect(await waiting).toMatchObject({ id, status: 'completed' });
  expect([await rows(), ledger.calls('slow').length]).toEqual([[{ attempt: 1 }], 1]);
});
