import { BelayError } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { Idempotency } from './idempotency.ts';

test('a request that an outage cut short frees its key once the database is back, and its repeat finds its effect', async () => {
  const outage = new BelayError('database_unavailable', 'The connection broke.');
  let [row, isLocked, failedUnlocks, attempt] = [null, false, 0, 0];
  // This lock never runs out, so only an unlock lets the repeat through.
  const idempotency = new Idempotency({
    async reserve(_key, fingerprint, operationId) {
      row ??= { fingerprint, operationId, reply: null };
      const acquired = !isLocked;
      isLocked = true;
      return { ...row, acquired, attempt: acquired ? ++attempt : attempt };
    },
    async unlock() {
      if (++failedUnlocks <= 2) throw outage;
      isLocked = false;
    },
    finish: async (_lock, reply) => reply,
  });
  const request = () =>
    idempotency.once({ id: 'ann', namespace: 'default' }, 'key', {
      request: ['launch'],
      carryOut: () => Promise.reject(outage),
      recover: async (id) => id,
    });
  await expect(request()).rejects.toBe(outage);
  expect(await request()).toBe(row.operationId);
});
