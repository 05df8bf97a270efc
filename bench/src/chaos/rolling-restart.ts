import { setTimeout as sleep } from 'node:timers/promises';
import { type Evidence, newStory, readRuns, type Story } from './evidence.ts';
import { Gateways } from './gateways.ts';
import type { Order } from './orders.ts';
import type { Stage } from './stage.ts';
import { attend } from './user.ts';

const USERS = 12;
const PATIENCE_MS = 60_000;

/** Replaces every process with SIGTERM, while users launch one order after another until that is done. */
export async function rollingRestart(stage: Stage, orders: readonly Order[]): Promise<Evidence> {
  const givenUp = new AbortController();
  const api = new Gateways(stage.cluster, givenUp.signal);
  const stories: Story[] = [];
  const waiting = orders.values();
  const replaced = new AbortController();
  const user = async () => {
    for (const order of waiting) {
      const story = newStory(order);
      stories.push(story);
      await attend(story, api, stage.ledger);
      if (replaced.signal.aborted) return;
    }
  };
  const users = Promise.all(Array.from({ length: USERS }, user));
  try {
    await stage.cluster.replaceAll().finally(() => replaced.abort());
    const ranOut = stories.length === orders.length ? ['The load ended before the restart did.'] : [];
    await Promise.race([users, sleep(PATIENCE_MS, undefined, { ref: false })]);
    const mishaps = [...ranOut, ...stage.cluster.deaths, ...api.errors];
    return {
      stories,
      runs: await readRuns(stage.postgres.url, stories),
      ledger: stage.ledger.entries(),
      spoiled: [],
      mishaps,
    };
  } finally {
    givenUp.abort(new Error('Time ran out.'));
    await api.close();
    await users;
  }
}
