import type { CallOutcome } from '@belay/engine';
import { expect, test, vi } from 'vitest';
import { INTERRUPTED, NOT_SENT, TIMED_OUT } from '../../../../packages/engine/test/outcomes.ts';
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

const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 120) / 6;
/** No request takes effect later than this after it was sent. It is longer than a lease. */
const LONGEST_DELAY_MS = 6000;

/** Stores keys, and ignores them: each request that reaches it has an effect. */
class Bank {
  readonly tools = { pay: {}, list: { policy: { annotatedSafe: true }, repeatable: true } };
  readonly failuresToPrepare = [NOT_SENT];
  readonly arrivals: Arrival[] = [];
  readonly effects: { key: string; path: string; at: number }[] = [];
  readonly #lost = new Set<string>();

  constructor(readonly dice: Dice) {}

  receive(arrival: Arrival): { outcome: CallOutcome; afterMs: number } {
    const { dice } = this;
    const { tool, key, path } = arrival;
    const afterMs = dice.between(1, dice.chance(0.1) ? 5000 : 15);
    this.arrivals.push(arrival);
    if (tool === this.tools.list) {
      const value = this.effects.filter(({ at }) => at <= Date.now()).map((effect) => effect.key);
      return { outcome: dice.chance(0.05) ? INTERRUPTED : { kind: 'result', value }, afterMs };
    }
    const fate = dice.pick(['answered', 'answered', 'answer lost', 'late', 'request lost']);
    // A request is lost at most once, which leaves the other repeats for crashes.
    if (fate === 'request lost' && !this.#lost.has(key)) this.#lost.add(key);
    else this.effects.push({ key, path, at: Date.now() + (fate === 'late' ? dice.between(1, LONGEST_DELAY_MS) : 0) });
    return {
      outcome: fate === 'answered' ? { kind: 'result', value: key } : dice.pick([INTERRUPTED, TIMED_OUT]),
      afterMs,
    };
  }
}

function planWith(retryAfterMs: number) {
  const reconcile = { tool: 'list', arguments: {}, happened: 'key in result', result: '${{ key }}', retryAfterMs };
  const pay = (id: string) => ({ ...call('pay', {}, { reconcile }), id, step: id });
  return plan(flow('', [pay('a'), graph('both', [pay('b'), each('all', [1, 2], pay('c'))])]));
}

/** Plays each seed with a crash at each of its boundaries. */
async function* stories(retryAfterMs: number) {
  const subject = planWith(retryAfterMs);
  for (let seed = 0; seed < SEEDS; seed++) {
    const dice = new Dice(`faults ${seed}`);
    const play = async (crash?: Crash) => {
      const bank = new Bank(new Dice(`bank ${seed}`));
      const story = await simulate(subject, seed, crash, bank);
      const status = story.journal.records.at(-1)?.status;
      const effects = bank.effects.map(({ path }) => path).toSorted();
      return { story, status, effects, name: `seed ${seed}, ${JSON.stringify(crash)}` };
    };
    const calm = await play();
    yield calm;
    for (const [after, boundary] of calm.story.boundaries.entries())
      yield await play({ after, fault: dice.pick(CRASHES[boundary]) });
  }
}

test('each reconciled call has exactly one effect, and nobody is asked', { timeout: SEEDS * 6000 }, async () => {
  const seen = new Set();
  for await (const { story, status, effects, name } of stories(LONGEST_DELAY_MS)) {
    const { records } = story.journal;
    checkJournal(story);
    expect(
      records.filter(({ type }) => type === 'item_opened'),
      name,
    ).toEqual([]);
    const all = ['a', 'both/all[0]/c', 'both/all[1]/c', 'both/b'];
    expect(effects, name).toEqual(status === 'cancelled' ? [...new Set(effects)] : all);
    seen.add(status);
    for (const record of records) if (record.type === 'step_probed') seen.add(record.verdict);
  }
  expect(seen).toEqual(new Set(['completed', 'cancelled', 'happened', 'not_found', 'did_not_happen']));
});

test('without the wait, a late request has a second effect', { timeout: SEEDS * 6000 }, async () => {
  let repeats = 0;
  for await (const { effects } of stories(0)) if ((repeats = effects.length - new Set(effects).size) > 0) break;
  expect(repeats).toBeGreaterThan(0);
});
