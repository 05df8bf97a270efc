import { apply, variable } from '../../../expressions/build.ts';

/** A step's result is the variable named by its slug. These start with a space, which no slug does. */
export const RUN = {
  /** What the tools' names were resolved to. */
  tools: ' tools',
  /** The slugs of the jobs begun so far, in order. */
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

export const RESULTS_SO_FAR = apply('pick_in_order', { kind: 'variables' }, variable(RUN.slugs));
