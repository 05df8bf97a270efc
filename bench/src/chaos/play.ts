import { setTimeout as sleep } from 'node:timers/promises';
import { type Evidence, hasEnded, newStory, readRuns } from './evidence.ts';
import type { Fault } from './faults.ts';
import { Gateways } from './gateways.ts';
import type { Order } from './orders.ts';
import type { Stage } from './stage.ts';
import { attend } from './user.ts';

/** On a slow machine, launches wait rather than pile up. */
const MOST_IN_FLIGHT = 400;

export interface Script {
  readonly orders: readonly Order[];
  readonly faults: readonly Fault[];
  readonly launchesPerSecond: number;
  /** How long runs get to end once the faults are over, and how long the load may stand still before that. */
  readonly patienceMs: number;
  readonly onFault?: (name: string, launched: number) => void;
}

/** Faults are spread over the launches rather than over time, so each strikes under load on any machine. */
export async function play(stage: Stage, script: Script): Promise<Evidence> {
  const { orders, faults, launchesPerSecond, patienceMs, onFault } = script;
  const givenUp = new AbortController();
  const api = new Gateways(stage.cluster, givenUp.signal);
  const stories = orders.map(newStory);
  const users = new Set<Promise<void>>();
  const healing: Promise<unknown>[] = [];
  const mishaps: string[] = [];
  const until = async (isDone: () => boolean | Promise<boolean>) => {
    const deadline = performance.now() + patienceMs;
    while (!(await isDone())) {
      if (performance.now() > deadline) return false;
      await sleep(100);
    }
    return true;
  };

  try {
    for (const [launched, story] of stories.entries()) {
      const fault = faults[healing.length];
      if (fault && launched >= ((healing.length + 1) * orders.length) / (faults.length + 1)) {
        const { over } = await fault.strike(stage);
        onFault?.(fault.name, launched);
        healing.push(over.catch((error: unknown) => mishaps.push(`Could not ${fault.name}: ${String(error)}`)));
      }
      if (!(await until(() => users.size < MOST_IN_FLIGHT))) break;
      const user: Promise<void> = attend(story, api, stage.ledger).finally(() => users.delete(user));
      users.add(user);
      await sleep(1000 / launchesPerSecond);
    }
    await Promise.all(healing);
    const read = () => readRuns(stage.postgres.url, stories);
    // A cancelled run's child may outlive it for a moment.
    if (await until(() => users.size === 0))
      await until(async () => (await read()).every(({ status }) => hasEnded(status)));
    mishaps.push(...stage.cluster.deaths, ...api.errors);
    return { stories, runs: await read(), ledger: stage.ledger.entries(), mishaps };
  } finally {
    givenUp.abort(new Error('Time ran out.'));
    await api.close();
    await Promise.all(users);
  }
}
