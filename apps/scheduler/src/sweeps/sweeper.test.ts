import { BelayError } from '@belay/workflow-model';
import { expect, onTestFinished, test, vi } from 'vitest';
import { skipAhead } from '../../../../packages/store/test/support/clock.ts';
import { openTestStore } from '../../../../packages/store/test/support/test-store.ts';
import { until } from '../../../../packages/store/test/support/until.ts';
import { PoolWatch } from './pool-watch.ts';
import { Sweeper } from './sweeper.ts';

const LEASE_MS = 600_000;
const ignore = () => undefined;

test.each([
  ['a failure', () => Promise.reject(new BelayError('database_unavailable', 'The connection broke.'))],
  ['a long silence', async () => void vi.spyOn(Date, 'now').mockReturnValue(Date.now() + LEASE_MS)],
])(
  'a scheduler gives workers a lease to renew before it takes their runs, at its start and after %s',
  async (_, fault) => {
    const db = await openTestStore();
    onTestFinished(() => db.close().finally(() => vi.restoreAllMocks()));
    let looks = 0;
    let beforeNextLook;
    const hasExpiredLease = async () => {
      const act = beforeNextLook;
      beforeNextLook = undefined;
      await act?.();
      return db.journal.hasExpiredLease(undefined).finally(() => looks++);
    };
    const sweeper = new Sweeper({
      store: { ...db.journal, hasExpiredLease },
      queue: { add: async () => undefined, backlogMs: async () => 0 },
      logger: { info: ignore, warn: ignore },
      pools: new PoolWatch(db.store.pools, null, []),
      leaseMs: LEASE_MS,
    });
    async function expectSparedForALease(lease) {
      const from = looks;
      await until(() => looks > from + 1);
      expect(await db.row(lease)).toMatchObject({ state: 'leased' });
      skipAhead(LEASE_MS);
      await until(async () => (await db.row(lease)).state === 'ready');
    }
    const [first, second] = [await db.leaseRun(), await db.leaseRun()];
    await db.makeDue(first);
    sweeper.start();
    onTestFinished(() => sweeper.stop());
    await expectSparedForALease(first);

    beforeNextLook = () => db.makeDue(second).then(fault);
    await expectSparedForALease(second);
  },
);
