/**
 * Waits for an event. The events stay in the database, and the frame asks its worker to look for the next one: when it
 * starts, when it hears that one was sent, and once more when its time is up. It is `working` while it looks, so a run
 * is `waiting` only if there was nothing to take.
 */

import {
  describeEvent,
  type EventAddress,
  type EventBlock,
  isEventFor,
  readEventAddress,
  soleWaits,
  weigh,
} from '@belay/workflow-model';
import { Map } from 'immutable';
import type { LookForEvent } from '../commands.ts';
import type { FoundEvent } from '../events.ts';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { memoize } from '../plan-index.ts';
import { endWithReuse, takenKey } from '../retry/apply-reuse.ts';
import { digestOf } from '../retry/earlier-step.ts';
import type { Frame, RunState } from '../state.ts';
import { wakeTime } from './wait.ts';

interface EventProgress extends EventAddress {
  readonly until: number | null;
  /** Counts its looks. Only the answer to the latest is heeded. */
  readonly look: number;
  readonly isSole: boolean;
  readonly isShownWaiting?: true;
  readonly isTimeUp?: true;
}

const soleWaitsOf = memoize(soleWaits);
const cursorKey = ({ name, key }: EventAddress) => JSON.stringify([name, key]);

export const event: BlockModule<EventBlock, EventProgress> = {
  showsInput: true,

  enter(interpreter, block, frame) {
    const name = interpreter.compute(frame, block.name);
    const address = readEventAddress(name, block.key && interpreter.compute(frame, block.key), 'bad_event');
    const wakeAt = wakeTime(interpreter, block, frame);
    const input = { ...address, ...(wakeAt !== undefined && { until: new Date(wakeAt).toISOString() }) };
    interpreter.begin(frame, input, undefined, address);
    if (reuse(interpreter, frame, address)) return;
    interpreter.update(frame, { wakeAt });
    const isSole = soleWaitsOf(interpreter.plan).has(block);
    look(interpreter, frame, { ...address, until: wakeAt ?? null, look: 0, isSole });
  },

  signalled(interpreter, _block, frame, signal) {
    const { progress } = frame;
    if (signal.type === 'event_sent' && isEventFor(progress, signal)) look(interpreter, frame, progress);
    else if (signal.type === 'event_looked_up' && signal.look === progress.look && frame.working)
      handleAnswer(interpreter, frame, signal.found);
    else if (signal.type === 'timer_fired') {
      // An event may have been sent in time, and the news of it be still on its way.
      interpreter.update(frame, { wakeAt: undefined });
      look(interpreter, frame, { ...progress, isTimeUp: true });
    }
  },

  outstanding: (_block, { path, progress, working }, state) =>
    working ? lookCommand(path, progress, state) : undefined,
};

function look(interpreter: Interpreter, frame: Frame, before: EventProgress): void {
  const progress = { ...before, look: before.look + 1 };
  interpreter.update(frame, { progress, working: true });
  interpreter.commands.push(lookCommand(frame.path, progress, interpreter.state));
}

function lookCommand(path: string, progress: EventProgress, { events }: RunState): LookForEvent {
  const { name, key, isSole } = progress;
  return {
    type: 'look_for_event',
    path,
    look: progress.look,
    name,
    key,
    isSole,
    after: events?.get(cursorKey(progress)) ?? 0,
  };
}

function handleAnswer(interpreter: Interpreter, frame: Frame<EventProgress>, found: FoundEvent | null): void {
  const { state } = interpreter;
  const { progress } = frame;
  // An event that was sent too late is left for a later wait, however late the worker is.
  if (found && (progress.until === null || found.sentAt <= progress.until)) {
    note(interpreter, cursorKey(progress), Math.max(found.number, state.events?.get(cursorKey(progress)) ?? 0));
    if (!take(interpreter, frame, found.number)) return look(interpreter, frame, progress);
    state.bytes += weigh(found.data);
    return interpreter.succeed(frame, found.data);
  }
  if (progress.isTimeUp) return interpreter.fail(frame, 'timed_out', `Nobody sent ${describeEvent(progress)} in time.`);
  interpreter.update(frame, { progress: { ...progress, isShownWaiting: true }, working: false });
  if (!progress.isShownWaiting)
    interpreter.record(frame, { type: 'event_awaited', name: progress.name, key: progress.key });
}

/** False if another of the run's steps has taken the event. */
function take(interpreter: Interpreter, frame: Frame, number: number): boolean {
  if (interpreter.state.events?.has(takenKey(number))) return false;
  note(interpreter, takenKey(number), number);
  interpreter.update(frame, { eventNumber: number });
  return true;
}

function note({ state }: Interpreter, key: string, number: number): void {
  state.events = (state.events ?? Map<string, number>()).set(key, number);
}

/**
 * A retry reuses the event that the step took before, even if it is told to do the step again: it would only find the
 * same event, or find it removed. A timeout is reused as that of any wait is.
 */
function reuse(interpreter: Interpreter, frame: Frame, address: EventAddress): boolean {
  const earlier = interpreter.state.earlier.get(frame.path);
  if (!earlier?.end || earlier.digest !== digestOf(address)) return false;
  const { end, again } = earlier;
  if ('value' in end ? end.eventNumber === undefined || !take(interpreter, frame, end.eventNumber) : again)
    return false;
  endWithReuse(interpreter, frame, end);
  return true;
}
