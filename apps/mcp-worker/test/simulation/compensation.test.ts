import type { CallOutcome } from '@belay/engine';
import { expect, test, vi } from 'vitest';
import { ERROR, INTERRUPTED, NOT_SENT, TIMED_OUT } from '../../../../packages/engine/test/outcomes.ts';
import { call, each, flow, graph, plan } from '../../../../packages/engine/test/plans.ts';
import { Dice } from '../../../../packages/engine/test/simulation/dice.ts';
import { CRASHES, type Crash } from './crashes.ts';
import { checkJournal } from './promises.ts';
import { simulate } from './simulate.ts';
import type { Arrival } from './tool-server.ts';

// These go through the global timers, which the simulation's event loop replaces.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
  setImmediate: () => new Promise((resolve) => setImmediate(resolve)),
}));

const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 120) / 10;
/** No request takes effect later than this after it was sent. It is longer than a lease. */
const LONGEST_DELAY_MS = 6000;

/** Each payment and each reversal that reaches it has an effect, whatever its key. Its `book` may refuse. */
class Bank {
  readonly tools = {
    pay: {},
    reverse: {},
    book: { policy: { annotatedSafe: true } },
    list: { policy: { annotatedSafe: true } },
  };
  readonly failuresToPrepare = [NOT_SENT];
  readonly arrivals: Arrival[] = [];
  readonly effects: { key: string; path: string; of: unknown; at: number }[] = [];
  readonly #lost = new Set<string>();

  constructor(
    readonly dice: Dice,
    readonly refuses: boolean,
  ) {}

  receive(arrival: Arrival): { outcome: CallOutcome; afterMs: number } {
    const { dice } = this;
    const { tool, key, path } = arrival;
    const afterMs = dice.between(1, dice.chance(0.1) ? 5000 : 15);
    this.arrivals.push(arrival);
    if (tool === this.tools.book) return { outcome: this.refuses ? ERROR : { kind: 'result', value: null }, afterMs };
    if (tool === this.tools.list) {
      const value = this.effects.filter(({ at }) => at <= Date.now()).map((effect) => effect.key);
      return { outcome: { kind: 'result', value }, afterMs };
    }
    const fate = dice.pick(['answered', 'answered', 'answer lost', 'late', 'request lost']);
    const at = Date.now() + (fate === 'late' ? dice.between(1, LONGEST_DELAY_MS) : 0);
    // A request is lost at most once, which leaves the other repeats for crashes.
    if (fate === 'request lost' && !this.#lost.has(key)) this.#lost.add(key);
    else this.effects.push({ key, path, of: arrival.arguments.of, at });
    return {
      outcome: fate === 'answered' ? { kind: 'result', value: key } : dice.pick([INTERRUPTED, TIMED_OUT]),
      afterMs,
    };
  }
}

function planWith(undoWaitMs: number) {
  const rule = { tool: 'list', arguments: {}, happened: 'key in result', result: '${{ key }}' };
  const of = { kind: 'path', root: { kind: 'variable', name: 'result' }, path: [], missing: 'error' };
  const pay = (id: string) => ({
    ...call('pay', {}, { reconcile: { ...rule, retryAfterMs: LONGEST_DELAY_MS } }),
    id,
    step: id,
    compensate: {
      ...call('reverse', {}, { reconcile: { ...rule, retryAfterMs: undoWaitMs } }),
      arguments: { kind: 'object', fields: [['of', of]] },
    },
  });
  return plan(flow('', [pay('a'), graph('both', [pay('b'), each('all', [1, 2], pay('c'))]), call('book')]));
}

/** Plays each seed with a crash at each of its boundaries. */
async function* stories(undoWaitMs: number) {
  const subject = planWith(undoWaitMs);
  for (let seed = 0; seed < SEEDS; seed++) {
    const dice = new Dice(`faults ${seed}`);
    const play = async (crash?: Crash) => {
      const bank = new Bank(new Dice(`bank ${seed}`), seed % 3 > 0);
      const story = await simulate(subject, seed, crash, bank);
      const payments = bank.effects.filter(({ of }) => of === undefined);
      const reversed = bank.effects.flatMap(({ of }) => (typeof of === 'string' ? [of] : [])).toSorted();
      return { story, payments, reversed, name: `seed ${seed}, ${JSON.stringify(crash)}` };
    };
    const calm = await play();
    yield calm;
    for (const [after, boundary] of calm.story.boundaries.entries())
      yield await play({ after, fault: dice.pick(CRASHES[boundary]) });
  }
}

test('each call has exactly one effect, or none, or one that was undone once', {
  timeout: SEEDS * 10_000,
}, async () => {
  const seen = new Set();
  for await (const { story, payments, reversed, name } of stories(LONGEST_DELAY_MS)) {
    const { records } = story.journal;
    const { status, compensation } = records.at(-1);
    const paths = payments.map(({ path }) => path).toSorted();
    checkJournal(story);
    expect(
      records.filter(({ type }) => type === 'item_opened'),
      name,
    ).toEqual([]);
    expect(paths, name).toEqual(
      status === 'cancelled' ? [...new Set(paths)] : ['a', 'both/all[0]/c', 'both/all[1]/c', 'both/b'],
    );
    expect(reversed, name).toEqual(status === 'completed' ? [] : payments.map(({ key }) => key).toSorted());
    expect(compensation, name).toBe(reversed.length > 0 ? 'completed' : undefined);
    seen.add(status);
  }
  expect(seen).toEqual(new Set(['completed', 'failed', 'cancelled']));
});

test("without the undo's wait, a late reversal is made twice", { timeout: SEEDS * 10_000 }, async () => {
  let repeats = 0;
  for await (const { reversed } of stories(0)) if ((repeats = reversed.length - new Set(reversed).size) > 0) break;
  expect(repeats).toBeGreaterThan(0);
});
