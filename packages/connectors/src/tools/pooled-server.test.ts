import { expect, test } from 'vitest';
import { pooledServer } from './pooled-server.ts';

test('an agent is offered the last list of tools while their pool cannot be asked', async () => {
  const down = { status: 'down', message: 'No worker answered.' };
  const up = (name) => ({ status: 'up', tools: [{ name }] });
  const listings = [down, up('old'), up('new'), down, down];
  const server = pooledServer(
    'crm',
    { pool: 'eu', tools: new Map() },
    { admits: (namespace) => namespace === 'default' },
    { listTools: async () => listings.shift() },
  );
  const offer = (namespace = 'default') => server.offer({ namespace });
  expect([await offer(), await offer(), await offer(), await offer(), await offer('other')]).toMatchObject([
    { kind: 'not_sent', message: expect.stringContaining('"eu"') },
    { tools: [{ name: 'old' }] },
    { tools: [{ name: 'new' }] },
    { tools: [{ name: 'new' }] },
    { kind: 'not_sent' },
  ]);
});
