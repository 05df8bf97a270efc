import { Meter, MOST_EXPRESSION_WORK, type Plan } from '@belay/workflow-model';
import { BLOCKS } from './blocks/index.ts';
import type { Command } from './commands.ts';
import type { RunEvent, Signal } from './events.ts';
import { type FrameSignal, Interpreter } from './interpreter.ts';
import { handOff } from './item-handoff.ts';
import { DEADLINE_TIMER } from './paths.ts';
import { takePermit } from './permits.ts';
import { START_STEP } from './policies/start-step.ts';
import type { Denial, RunRecord } from './records.ts';
import { loadEarlierSteps } from './retry/apply-reuse.ts';
import { type Frame, framesInOrder, hasEnded, type RunState, type RunStatus } from './state.ts';
import {
  compensationOf,
  handleLateOutcome,
  hasDutiesLeft,
  reasonToUndo,
  skipUndoing,
  startNextDuty,
  stopSettling,
  takeOver,
} from './undo/undoing.ts';

/**
 * The most frames that one event may move on. After that the engine issues `continue`, so that an endless loop of
 * assignments cannot block the worker's other runs.
 */
const MOST_TRANSITIONS = 256;
/** It does the same once the event's expressions have done this much work. */
const MOST_WORK = MOST_EXPRESSION_WORK / 10;

export interface Advance {
  readonly state: RunState;
  readonly commands: readonly Command[];
  readonly records: readonly RunRecord[];
  readonly denials?: readonly Denial[] | undefined;
}

/**
 * Takes a run's state and one event. Returns the next state, the commands for the worker to carry out, and the records
 * for the run's history. It is pure: it reads no clock and changes none of its arguments. An event that no longer
 * applies is ignored.
 */
export function advance(plan: Plan, state: RunState, event: RunEvent): Advance {
  if (hasEnded(state.status)) return { state, commands: [], records: [] };
  const interpreter = new Interpreter(BLOCKS, plan, state, event.at);
  apply(interpreter, event);
  work(interpreter);
  checkSize(interpreter, null);
  if (interpreter.state.duties && interpreter.state.ending) {
    if (interpreter.state.ending.status === 'completed' && !state.ending) stopSettling(interpreter);
    startNextDuty(interpreter);
    work(interpreter);
  }
  setStatus(
    interpreter,
    statusOf(interpreter.state),
    state.ending ? undefined : reasonToUndo(interpreter.state, event),
  );
  const { commands, records, denials } = interpreter;
  return { state: interpreter.state, commands, records, denials };
}

function apply(interpreter: Interpreter, event: RunEvent): void {
  switch (event.type) {
    case 'started':
      if (interpreter.state.status !== 'queued') return;
      interpreter.state.limits = event.limits;
      interpreter.state.semantics = event.semantics ?? 1;
      if (event.launch) interpreter.state.launch = event.launch;
      if (event.undo) return takeOver(interpreter, event.undo);
      if (event.earlier) loadEarlierSteps(interpreter, event.earlier);
      return start(interpreter, event.isHeld);
    case 'continued':
      return;
    case 'cancel_requested':
      if (event.compensate === false) skipUndoing(interpreter);
      return interpreter.end({ status: 'cancelled', output: null, error: null });
    case 'upgraded': {
      // Only version 1 left calls in a state that must be read differently (see version-1.ts).
      const wasVersion1 = interpreter.state.semantics === 1;
      interpreter.state.semantics = event.semantics;
      return wasVersion1 ? signalAll(interpreter, event) : undefined;
    }
    case 'quarantined':
      interpreter.state.quarantine = event.since;
      return signalAll(interpreter, event);
    case 'released':
      if (interpreter.state.quarantine === null || interpreter.state.quarantine > event.since) return;
      interpreter.state.quarantine = null;
      return signalAll(interpreter, event);
    case 'worker_lost':
    case 'event_sent':
      return signalAll(interpreter, event);
    case 'timer_fired':
      return event.path === DEADLINE_TIMER ? expire(interpreter) : signal(interpreter, event.path, event);
    case 'call_ended':
      if (interpreter.state.doubtful && !interpreter.state.frames.has(event.path))
        return handleLateOutcome(interpreter, event);
      return signal(interpreter, event.path, event);
    case 'call_prepared':
    case 'call_asked':
    case 'rule_read':
    case 'call_posted':
    case 'call_held_up':
    case 'remote_ended':
    case 'remote_waiting':
    case 'item_handed_off':
    case 'event_looked_up':
    case 'thread_looked_up':
    case 'thread_moved':
    case 'thread_left':
    case 'item_answered':
      return signal(interpreter, event.path, event);
  }
}

function start(interpreter: Interpreter, isHeld = false): void {
  const { root, timeoutMs } = interpreter.plan;
  setStatus(interpreter, 'running');
  if (isHeld)
    interpreter.addFrame({ block: 0, role: 'start', path: START_STEP, parent: null, slot: 0, progress: null });
  else interpreter.spawn(root, { path: '', parent: null, slot: 0 });
  if (timeoutMs === undefined) return;
  interpreter.state.deadline = interpreter.now + timeoutMs;
  interpreter.commands.push({ type: 'set_timer', path: DEADLINE_TIMER, at: interpreter.state.deadline });
}

function expire(interpreter: Interpreter): void {
  const { deadline } = interpreter.state;
  if (deadline === null || deadline > interpreter.now) return;
  const message = `The run did not end within the workflow's timeout of ${(interpreter.plan.timeoutMs ?? 0) / 1000} seconds.`;
  interpreter.endWithFailure({ code: 'timed_out', message, step: null });
}

function signalAll(interpreter: Interpreter, event: FrameSignal): void {
  for (const { path } of framesInOrder(interpreter.state)) signal(interpreter, path, event);
}

function signal(
  interpreter: Interpreter,
  path: string,
  event: FrameSignal | Extract<Signal, { type: 'item_handed_off' }>,
): void {
  const frame = interpreter.state.frames.get(path);
  if (!frame?.progress) return;
  if (event.type === 'timer_fired' && (frame.wakeAt === undefined || frame.wakeAt > interpreter.now)) return;
  if (event.type === 'item_handed_off')
    return frame.item === event.item ? handOff(interpreter, frame, event) : undefined;
  if (event.type === 'item_answered') {
    if (frame.item !== event.item) return;
    if (!event.staysOpen) interpreter.closeItem(frame, 'completed', event.by);
  }
  interpreter.dispatch(frame, (module, block) => module.signalled?.(interpreter, block, frame, event));
}

/** Enters or resumes the frames on the agenda, which is the queue of those that have something to do. */
function work(interpreter: Interpreter): void {
  const { state } = interpreter;
  for (let done = 0, spent = 0; state.agenda.size > 0 && (!state.ending || state.duties); done++) {
    spent += interpreter.meter.used;
    interpreter.meter = new Meter();
    if (done === MOST_TRANSITIONS || spent > MOST_WORK) {
      interpreter.commands.push({ type: 'continue' });
      return;
    }
    const frame = state.frames.get(state.agenda.first(''));
    state.agenda = state.agenda.shift();
    if (frame?.progress) interpreter.dispatch(frame, (module, block) => module.resume?.(interpreter, block, frame));
    else if (frame && takePermit(interpreter, frame)) enter(interpreter, frame);
  }
}

function enter(interpreter: Interpreter, frame: Frame): void {
  const { state } = interpreter;
  const step = interpreter.blockOf(frame).step ?? null;
  // What starts once the run's end is decided is part of undoing it, which no limit stops.
  if (!state.ending && ++state.activations > state.limits.activations) {
    const message = `The run passed ${state.limits.activations} activations (limits.activations). Look for a cycle that never ends.`;
    return interpreter.endWithFailure({ code: 'limit_exceeded', message, step });
  }
  interpreter.dispatch(frame, (module, block) => {
    if (!module.showsInput) interpreter.begin(frame, null);
    module.enter(interpreter, block, frame);
  });
  checkSize(interpreter, step);
}

function checkSize(interpreter: Interpreter, step: string | null): void {
  const { bytes, limits } = interpreter.state;
  if (bytes <= limits.runBytes) return;
  const message = `The run's values passed ${limits.runBytes} bytes (limits.run_size).`;
  interpreter.endWithFailure({ code: 'limit_exceeded', message, step });
}

function statusOf(state: RunState): RunStatus {
  const { status, ending, frames, agenda, working } = state;
  if (ending) {
    if (frames.size === 0 && !hasDutiesLeft(state)) return ending.status;
    if (state.duties && agenda.size === 0 && working === 0) return 'waiting';
    return ending.status === 'cancelled' ? 'cancelling' : 'running';
  }
  if (status === 'queued') return status;
  return agenda.size === 0 && working === 0 ? 'waiting' : 'running';
}

function setStatus(interpreter: Interpreter, status: RunStatus, undoReason?: string): void {
  const undoing = undoReason && !hasEnded(status) ? { reason: undoReason, step: interpreter.state.steps } : undefined;
  if (status === interpreter.state.status && !undoing) return;
  interpreter.state.status = status;
  const compensation = compensationOf(interpreter.state);
  const verdict = (compensation === 'completed' || compensation === 'failed') && { compensation };
  interpreter.records.push({
    type: 'run_status',
    at: interpreter.now,
    status,
    ...verdict,
    ...(undoing && { undoing }),
  });
}
