import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@belay/workflow-model';
import { type Evidence, newStory, readRuns } from './evidence.ts';
import type { Fault } from './faults.ts';
import { Gateways } from './gateways.ts';
import type { Order } from './orders.ts';
import type { Stage } from './stage.ts';
import { attend } from './user.ts';

/** On a slow machine, launches wait rather than pile up. */
const MOST_IN_FLIGHT = 400;
const AFTERMATH_MS = 2000;
/** The share of tool calls that a proxy answers with a 5xx after their effect. */
const SPOILED_SHARE = 0.03;

export interface Script {
  readonly seed: number;
  readonly orders: readonly Order[];
  readonly faults: readonly Fault[];
  readonly launchesPerSecond: number;
  /** How long runs get to end once the faults are over, and how long the load may stand still before that. */
  readonly patienceMs: number;
  readonly onFault?: (name: string, launched: number) => void;
}

interface Stalls {
  /** The longest time in which no tool began or ended a call for any run, while there were runs to do. */
  readonly longestStallMs: number;
}

/** Faults are spread over the launches rather than over time, so each strikes under load on any machine. */
export async function play(stage: Stage, script: Script): Promise<Evidence & Stalls> {
  const { orders, faults, launchesPerSecond, patienceMs, onFault } = script;
  Object.assign(stage.proxies, { seed: script.seed, share: SPOILED_SHARE });
  const givenUp = new AbortController();
  const api = new Gateways(stage.cluster, givenUp.signal);
  const stories = orders.map(newStory);
  const users = new Set<Promise<void>>();
  const healing: Promise<unknown>[] = [];
  const mishaps: string[] = [];
  let struck: Promise<unknown> = Promise.resolve();
  let progress = { entries: 0, at: performance.now() };
  let longestStallMs = 0;
  const watching = setInterval(() => {
    const [entries, at] = [stage.ledger.entries().length, performance.now()];
    if (entries > progress.entries || users.size === 0) progress = { entries, at };
    longestStallMs = Math.max(longestStallMs, at - progress.at);
  }, 200);
  const until = async (isDone: () => boolean) => {
    const deadline = performance.now() + patienceMs;
    while (!isDone()) {
      if (performance.now() > deadline) return false;
      await sleep(100);
    }
    return true;
  };

  try {
    for (const [launched, story] of stories.entries()) {
      const fault = faults[healing.length];
      if (fault && launched >= ((healing.length + 1) * orders.length) / (faults.length + 1)) {
        await struck;
        const striking = fault.strike(stage);
        struck = striking.then(() => onFault?.(fault.name, launched)).catch(() => undefined);
        const blame = (error: unknown) => mishaps.push(`Could not ${fault.name}: ${messageOf(error)}`);
        healing.push(striking.then(({ over }) => over).catch(blame));
      }
      if (!(await until(() => users.size < MOST_IN_FLIGHT))) break;
      const user: Promise<void> = attend(story, api, stage.ledger).finally(() => users.delete(user));
      users.add(user);
      await sleep(1000 / launchesPerSecond);
    }
    await Promise.all(healing);
    // A worker that has just woken gets time to do what harm it can.
    await sleep(AFTERMATH_MS);
    await until(() => users.size === 0);
    const runs = await readRuns(stage.postgres.url, stories);
    mishaps.push(...stage.cluster.deaths, ...api.errors);
    return { stories, runs, ledger: stage.ledger.entries(), spoiled: stage.proxies.spoiled, mishaps, longestStallMs };
  } finally {
    clearInterval(watching);
    givenUp.abort(new Error('Time ran out.'));
    await api.close();
    await Promise.all(users);
  }
}
