import { BelayError } from '@belay/workflow-model';
import { expect, onTestFinished, test } from 'vitest';
import { skipAhead } from '../../../../packages/store/test/support/clock.ts';
import { openTestStore } from '../../../../packages/store/test/support/test-store.ts';
import { until } from '../../../../packages/store/test/support/until.ts';
import { PoolWatch } from './pool-watch.ts';
import { Sweeper } from './sweeper.ts';

const OUTAGE = new BelayError('database_unavailable', 'The connection broke.');

test('after an outage, workers get half a lease to renew before their runs are taken', async () => {
  const db = await openTestStore();
  onTestFinished(() => db.close());
  const lease = await db.leaseRun();
  await db.makeDue(lease);
  let sweeps = 0;
  const ignore = () => undefined;
  const sweeper = new Sweeper({
    store: { sweep: (request) => (++sweeps <= 2 ? Promise.reject(OUTAGE) : db.journal.sweep(request)) },
    queue: { add: async () => undefined, backlogMs: async () => 0 },
    logger: { info: ignore, warn: ignore },
    pools: new PoolWatch(db.store.pools, null, []),
    leaseMs: 600_000,
  });
  sweeper.start();
  onTestFinished(() => sweeper.stop());

  await until(() => sweeps > 5);
  expect(await db.row(lease)).toMatchObject({ state: 'leased' });
  skipAhead(300_000);
  await until(async () => (await db.row(lease)).state === 'ready');
});
