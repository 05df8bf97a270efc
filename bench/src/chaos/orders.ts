import { chance, pick } from './random.ts';
import { KINDS, LANES } from './workflows.ts';

const LONGEST_CALL_MS = 1200;
const CANCELLED_SHARE = 0.03;
const GIVING_UP_SHARE = 0.05;
const VERDICTS = ['approve', 'approve', 'approve', 'edit', 'refuse'] as const;

/** One run to launch, and what its user will do about it. All of it follows from the seed. */
export interface Order {
  readonly workflow: string;
  readonly input: { readonly name: string; readonly value: number; readonly delay: number; readonly lane: number };
  readonly verdict: (typeof VERDICTS)[number];
  readonly cancelAfterMs: number | null;
  /** Answers an unknown outcome with `fail`. */
  readonly givesUp: boolean;
}

export function planOrders(seed: number, count: number): Order[] {
  return Array.from({ length: count }, (_, n) => {
    const roll = (what: string) => chance(seed, 'order', n, what);
    const workflow = pick(Object.keys(KINDS), roll('workflow'));
    const isCancelled = KINDS[workflow]?.ending === 'cancelled' || roll('cancel') < CANCELLED_SHARE;
    return {
      workflow,
      input: {
        name: `${seed}-${n}`,
        value: n + 1,
        delay: Math.floor(roll('delay') ** 2 * LONGEST_CALL_MS),
        lane: Math.floor(roll('lane') * LANES),
      },
      verdict: pick(VERDICTS, roll('verdict')),
      cancelAfterMs: isCancelled ? roll('when') * LONGEST_CALL_MS : null,
      givesUp: roll('gives up') < GIVING_UP_SHARE,
    };
  });
}
