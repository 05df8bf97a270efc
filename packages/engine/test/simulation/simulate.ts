import { isJsonObject, type Json, type Plan } from '@belay/workflow-model';
import { type Signal } from '../../src/events.ts';
import { hasEnded } from '../../src/index.ts';
import { type ItemRequest } from '../../src/records.ts';
import { START } from '../world.ts';
import { Dice } from './dice.ts';
import { Journal } from './journal.ts';
import { type Arrival, ToolServer } from './tool-server.ts';
import { type Surroundings, Worker } from './worker.ts';

export const MOMENTS = ['before the commit', 'before sending', 'after sending'] as const;
const MOST_MOVES = 5000;

export interface Crash {
  /** Counted from 0. */
  readonly commit: number;
  readonly moment: (typeof MOMENTS)[number];
}

export interface Story {
  readonly journal: Journal;
  readonly arrivals: readonly Arrival[];
  readonly commits: number;
  readonly snapshotsCompared: number;
}

/** Plays a run to its end. Up to the crash, a seed always tells the same story; after it, more crashes may follow. */
export function simulate(plan: Plan, seed: number, crash?: Crash): Story {
  const dice = new Dice(`world ${seed}`);
  const journal = new Journal();
  const world: Surroundings = { plan, dice, journal, server: new ToolServer(dice), now: START };
  const cancelAt = dice.chance(0.2) ? dice.between(0, 25) : -1;
  const underway: Signal[] = [];
  let [epoch, commits, snapshotsCompared] = [1, 0, 0];
  let worker = new Worker(world, epoch);

  function commit(): void {
    const planned = commits++ === crash?.commit ? crash.moment : undefined;
    const moment = planned ?? (epoch > 1 && dice.chance(0.05) ? dice.pick(MOMENTS) : undefined);
    if (moment !== 'before the commit') worker.commit();
    if (moment === undefined || moment === 'after sending') worker.sendCalls();
    if (moment === undefined) return;
    for (const word of worker.lastWords())
      dice.pick([journal.inbox, underway, underway, [], []] as Signal[][]).push(word);
    worker = new Worker(world, ++epoch);
    if (worker.hasTwin) snapshotsCompared++;
  }

  function moves(): (() => unknown)[] {
    const answers = [...journal.openItems.values()].map(({ item, path, ...request }) => () => {
      journal.openItems.delete(item);
      journal.inbox.push({ type: 'item_answered', path, item, output: answerTo(request, dice), by: 'ada' });
    });
    const deliveries = underway.map((_, place) => () => journal.inbox.push(...underway.splice(place, 1)));
    return [...worker.moves(), ...answers, ...deliveries, ...(worker.hasUncommitted ? [commit] : [])];
  }

  for (let move = 0; !isOver(journal); move++) {
    if (move === MOST_MOVES) throw new Error('The run does not end.');
    if (move === cancelAt) journal.inbox.push({ type: 'cancel_requested', by: 'ada' });
    world.now++;
    const possible = moves();
    if ((possible.length === 0 || dice.chance(0.08)) && worker.fireNextTimer()) continue;
    if (possible.length === 0) throw new Error('The run is stuck: it has not ended, and waits for nothing.');
    dice.pick(possible)();
  }
  return { journal, arrivals: world.server.arrivals, commits, snapshotsCompared };
}

function isOver({ records }: Journal): boolean {
  return records.some((record) => record.type === 'run_status' && hasEnded(record.status));
}

function answerTo({ kind, data }: ItemRequest, dice: Dice): Json {
  if (kind === 'unknown_outcome') return { resolution: dice.pick(['retry', 'retry', 'result', 'fail']) };
  if (kind === 'input') return { again: dice.chance(0.4) };
  const approved = dice.chance(0.85);
  return isJsonObject(data) && dice.chance(0.3)
    ? { approved, arguments: { edited: dice.between(0, 999) } }
    : { approved };
}
