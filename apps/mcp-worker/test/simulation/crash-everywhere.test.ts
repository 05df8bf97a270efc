import type { Plan } from '@belay/workflow-model';
import { expect, test, vi } from 'vitest';
import { Dice } from '../../../../packages/engine/test/simulation/dice.ts';
import { generatePlan } from '../../../../packages/engine/test/simulation/generate-plan.ts';
import { CRASHES, type Crash } from './crashes.ts';
import { checkPromises } from './promises.ts';
import { type Story, simulate } from './simulate.ts';
import { SITUATIONS } from './situations.ts';

// These go through the global timers, which the simulation's event loop replaces.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
  setImmediate: () => new Promise((resolve) => setImmediate(resolve)),
}));

/** Raise it for a longer search. */
const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 120);

const planOf = (seed: number) => generatePlan(new Dice(`plan ${seed}`));

async function play(seed: number, crash?: Crash, plan: Plan = planOf(seed)): Promise<Story> {
  try {
    const story = await simulate(plan, seed, crash);
    checkPromises(story);
    return story;
  } catch (cause) {
    throw new Error(`To see this again: play(${seed}, ${JSON.stringify(crash)})`, { cause });
  }
}

test('a seed tells the same story every time', async () => {
  const crash = { after: 1, fault: 'is paused' } as const;
  const story = await play(1, crash);
  expect(story.crashes).not.toEqual([]);
  expect(await play(1, crash)).toEqual(story);
});

test('the promises hold when a worker crashes around any commit or call', { timeout: SEEDS * 1000 }, async () => {
  const unseen = new Map(Object.entries(SITUATIONS));
  for (let seed = 0; seed < SEEDS; seed++) {
    const plan = planOf(seed);
    const dice = new Dice(`faults ${seed}`);
    const { boundaries } = await play(seed, undefined, plan);
    for (const [after, boundary] of boundaries.entries()) {
      const story = await play(seed, { after, fault: dice.pick(CRASHES[boundary]) }, plan);
      for (const [name, shows] of unseen) if (shows(story)) unseen.delete(name);
    }
  }
  expect([...unseen.keys()]).toEqual([]);
});
