import { apply, variable } from '../../../expressions/build.ts';

/** A step's result is in its `variable`. These start with a space, which no such name does. */
export const RUN = {
  /** What the tools' names were resolved to. */
  tools: ' tools',
  /** The names of the results of the jobs begun so far, in order. */
  slugs: ' slugs',
  latest: ' latest',
  last: ' last',
  loop: ' loop',
} as const;

/** These exist only inside one step. */
export const STEP = {
  item: ' item',
  index: ' index',
  list: ' list',
  result: ' result',
  passed: ' passed',
  answer: ' answer',
  gaps: ' gaps',
  polls: ' polls',
  candidate: ' candidate',
} as const;

/** For a slug that several jobs use, this holds the variable of the step that last gave a result. */
export function lastUserOf(slug: string): string {
  return ` user of ${slug}`;
}

export const RESULTS_SO_FAR = apply('pick_in_order', { kind: 'variables' }, variable(RUN.slugs));
