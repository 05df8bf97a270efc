import { isJsonObject, type Json, type Plan } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { type SendCall } from '../../src/commands.ts';
import { collectForReuse, type EarlierStep, hasEnded, ReplayedRun } from '../../src/index.ts';
import { ERROR, INTERRUPTED, NOT_SENT } from '../outcomes.ts';
import { call, each, flow, plan } from '../plans.ts';
import { start, type World } from '../world.ts';
import { Dice } from './dice.ts';
import { generatePlan } from './generate-plan.ts';

/** Raise it for a longer search. */
const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 200);
const ATTEMPTS = 6;

/** What the tool server knows: a call that had its effect, or may have had it. */
interface Effect {
  readonly attempt: number;
  readonly path: string;
  readonly request: string;
}

/** A call for each order, and a last one. Each revision has other orders, or other ids. */
function payments(dice: Dice): Plan {
  const orders = ['A', 'B', 'C', 'D'].filter(() => dice.chance(0.7));
  const named = (tool: string, values: object) => ({ ...call(tool, values), id: dice.pick([tool, tool, 'renamed']) });
  const prefix = dice.pick(['order', 'order', 'renamed']);
  const steps = orders.map((order, slot) => ({ ...call('pay', { order }), id: `${prefix}${slot}` }));
  return plan(flow('', [...steps, each('all', [1], named('tell', { to: dice.pick([1, 1, 2]) }))]));
}

/** Gives the steps of a generated plan other ids, as an author who mends it might. */
function renamed(original: Plan, dice: Dice): Plan {
  const [from, to] = [dice.pick(['a', 'b', 'c', 'body']), dice.pick(['p', 'q'])];
  return JSON.parse(JSON.stringify(original).replaceAll(`"id":"${from}"`, `"id":"${to}${from}"`));
}

function requestOf(world: World, { path, arguments: values }: SendCall): string {
  return JSON.stringify([world.recorded('step_started').find((step) => step.path === path)?.target, values]);
}

/** Plays a run to its end. Gives the paths whose calls had an effect, and those that someone confirmed. */
function play(world: World, dice: Dice) {
  const [effective, confirmed] = [new Set<string>(), new Set<string>()];
  const endCall = (path: string) => () => {
    const outcome = dice.chance(0.7)
      ? ({ kind: 'result', value: { again: dice.chance(0.3) } } as const)
      : dice.pick([ERROR, ERROR, INTERRUPTED, NOT_SENT]);
    if (outcome !== ERROR && outcome !== NOT_SENT) effective.add(path);
    world.endCall(path, outcome);
  };
  const answer = (path: string, kind: string) => () => {
    const output: Json =
      kind === 'unknown_outcome'
        ? { resolution: dice.pick(['retry', 'result', 'fail']) }
        : { approved: dice.chance(0.6), again: dice.chance(0.3) };
    if (isJsonObject(output) && (output.approved || output.resolution === 'retry')) confirmed.add(path);
    world.answer(path, output);
  };
  for (let move = 0; !hasEnded(world.status); move++) {
    if (move > 200 || dice.chance(0.04)) world.cancel();
    const moves = [...world.inFlight.map(endCall), ...world.openItems.map(({ path, kind }) => answer(path, kind))];
    if (dice.chance(0.04)) {
      for (const path of world.inFlight) effective.add(path);
      world.loseWorker();
    } else if (moves.length === 0 || dice.chance(0.04)) world.pass(3000);
    else if (!hasEnded(world.status)) dice.pick(moves)();
  }
  for (const path of world.inFlight) effective.add(path);
  return { effective, confirmed };
}

/** Retries a run again and again. Returns how many calls were reused, and how many were confirmed and made again. */
function followLine(seed: number): { reused: number; repeated: number } {
  const dice = new Dice(`line ${seed}`);
  const generated = seed % 2 === 0 ? generatePlan(dice) : undefined;
  const effects: Effect[] = [];
  const seen = { reused: 0, repeated: 0 };
  let earlier: EarlierStep[] = [];
  let named: string | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const revision = generated && dice.chance(0.4) ? renamed(generated, dice) : (generated ?? payments(dice));
    const repeatable = dice.chance(0.15);
    const world = start(revision, { earlier, policy: { repeatable } });
    const { effective, confirmed } = play(world, dice);
    const started = world.recorded('step_started');
    const sent = new Map(world.sent.map((command) => [command.path, requestOf(world, command)]));
    for (const [path, request] of sent) {
      const before = effects.filter((effect) => effect.request === request && effect.attempt < attempt);
      // A workflow may ask for one thing twice. Only the occurrences that earlier runs did not get to are new.
      const isTwin = started.some(
        (step) => step.path !== path && JSON.stringify([step.target, step.input]) === request,
      );
      const isRepeat = before.some((effect) => effect.path === path || !isTwin);
      if (isRepeat && !repeatable) {
        expect(confirmed.has(path) || named === path, `seed ${seed}, attempt ${attempt}: ${path}`).toBe(true);
        seen.repeated++;
      }
      if (effective.has(path)) effects.push({ attempt, path, request });
    }
    seen.reused += world.recorded('step_ended').filter(({ reused }) => reused).length;

    const replayed = new ReplayedRun(`run ${attempt}`, revision, {});
    for (const event of world.events) replayed.replay(event);
    // Ids repeat in these plans, and a path without a slash would be read as one.
    const paths = started.map(({ path }) => path).filter((path) => path.includes('/') || !generated);
    const from = paths.length > 0 && dice.chance(0.3) ? dice.pick(paths) : undefined;
    const mayConfirm = dice.chance(0.5);
    named = mayConfirm ? from : undefined;
    earlier = JSON.parse(JSON.stringify(collectForReuse(replayed, earlier, world.error ?? null, { from, mayConfirm })));
  }
  return seen;
}

test('no line of retries makes a call again unless it is repeatable or confirmed', { timeout: SEEDS * 200 }, () => {
  const lines = Array.from({ length: SEEDS }, (_, seed) => followLine(seed));
  expect(lines.filter(({ reused }) => reused > 0).length).toBeGreaterThan(SEEDS / 4);
  expect(lines.filter(({ repeated }) => repeated > 0).length).toBeGreaterThan(SEEDS / 4);
});
