import { expect, test } from 'vitest';
import { Dice } from './dice.ts';
import { generatePlan } from './generate-plan.ts';
import { checkPromises } from './promises.ts';
import { type Crash, MOMENTS, type Story, simulate } from './simulate.ts';
import { SITUATIONS } from './situations.ts';

/** Raise it for a longer search. */
const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 120);

function play(seed: number, crash?: Crash): Story {
  try {
    const story = simulate(generatePlan(new Dice(`plan ${seed}`)), seed, crash);
    checkPromises(story);
    return story;
  } catch (cause) {
    throw new Error(`To see this again: play(${seed}, ${JSON.stringify(crash)})`, { cause });
  }
}

test('a seed tells the same story every time', () => {
  const crash = { commit: 1, moment: 'after sending' } as const;
  expect(play(1, crash)).toEqual(play(1, crash));
});

test('the promises hold when a worker crashes around any commit of any run', { timeout: SEEDS * 1000 }, () => {
  const unseen = new Map(Object.entries(SITUATIONS));
  for (let seed = 0; seed < SEEDS; seed++) {
    const { commits } = play(seed);
    for (let commit = 0; commit < commits; commit++) {
      for (const moment of MOMENTS) {
        const story = play(seed, { commit, moment });
        for (const [name, shows] of unseen) if (shows(story)) unseen.delete(name);
      }
    }
  }
  expect([...unseen.keys()]).toEqual([]);
});
