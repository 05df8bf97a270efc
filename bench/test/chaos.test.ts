import { afterAll, expect, test } from 'vitest';
import { planFaults } from '../src/chaos/faults.ts';
import { breachesOf, judge } from '../src/chaos/judge.ts';
import { planOrders } from '../src/chaos/orders.ts';
import { play } from '../src/chaos/play.ts';
import { rollingRestart } from '../src/chaos/rolling-restart.ts';
import { openStage } from '../src/chaos/stage.ts';

/** Its gateway is killed early, so the wait for the requests that it held overlaps the other faults. */
const SEED = 32;
const stage = await openStage(['gateway', 'scheduler', 'worker', 'pool worker']);
afterAll(stage.close);

test('a rolling restart of every process under load makes no unknown outcome', { timeout: 180_000 }, async () => {
  const verdict = judge(await rollingRestart(stage, planOrders(0, 10_000)), 'gentle');
  expect(breachesOf(verdict)).toEqual([]);
});

test('the promises hold through one fault of every kind', { timeout: 240_000 }, async () => {
  await stage.cluster.add('worker');
  const script = { seed: SEED, orders: planOrders(SEED, 240), faults: planFaults(SEED, 1), launchesPerSecond: 25 };
  expect(breachesOf(judge(await play(stage, { ...script, patienceMs: 60_000 })))).toEqual([]);
});
