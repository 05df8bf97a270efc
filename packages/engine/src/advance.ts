import type { Plan } from '@belay/workflow-model';
import { BLOCKS } from './blocks/index.ts';
import type { Command } from './commands.ts';
import type { RunEvent, Signal } from './events.ts';
import { handOff } from './item-handoff.ts';
import { DEADLINE_TIMER } from './paths.ts';
import { takePermit } from './permits.ts';
import type { RunRecord } from './records.ts';
import { inherit } from './retry/recall.ts';
import { type Frame, framesInOrder, hasEnded, type RunState, type RunStatus } from './state.ts';
import { type FrameSignal, Turn } from './turn.ts';

/** After this many the engine yields, so that an endless loop of assignments holds up nobody else. */
const MOST_TRANSITIONS = 256;

export interface Advance {
  readonly state: RunState;
  readonly commands: readonly Command[];
  readonly records: readonly RunRecord[];
}

/** Pure: it reads no clock, changes none of its arguments, and ignores an event that no longer applies. */
export function advance(plan: Plan, state: RunState, event: RunEvent): Advance {
  if (hasEnded(state.status)) return { state, commands: [], records: [] };
  const turn = new Turn(BLOCKS, plan, state, event.at);
  apply(turn, event);
  work(turn);
  checkSize(turn, null);
  setStatus(turn, statusOf(turn.state));
  return { state: turn.state, commands: turn.commands, records: turn.records };
}

function apply(turn: Turn, event: RunEvent): void {
  switch (event.type) {
    case 'started':
      if (turn.state.status !== 'queued') return;
      turn.state.limits = event.limits;
      turn.state.semantics = event.semantics ?? 1;
      if (event.launch) turn.state.launch = event.launch;
      if (event.earlier) inherit(turn, event.earlier);
      return start(turn);
    case 'continued':
      return;
    case 'cancel_requested':
      return turn.end({ status: 'cancelled', output: null, error: null });
    case 'upgraded':
      turn.state.semantics = event.semantics;
      return signalAll(turn, event);
    case 'quarantined':
      turn.state.quarantine = event.since;
      return signalAll(turn, event);
    case 'released':
      if (turn.state.quarantine === null || turn.state.quarantine > event.since) return;
      turn.state.quarantine = null;
      return signalAll(turn, event);
    case 'worker_lost':
      return signalAll(turn, event);
    case 'timer_fired':
      return event.path === DEADLINE_TIMER ? expire(turn) : signal(turn, event.path, event);
    case 'call_prepared':
    case 'call_ended':
    case 'call_asked':
    case 'call_posted':
    case 'call_held_up':
    case 'remote_ended':
    case 'remote_waiting':
    case 'item_handed_off':
    case 'item_answered':
      return signal(turn, event.path, event);
  }
}

function start(turn: Turn): void {
  const { root, timeoutMs } = turn.plan;
  setStatus(turn, 'running');
  turn.spawn(root, { path: '', parent: null, slot: 0 });
  if (timeoutMs === undefined) return;
  turn.state.deadline = turn.now + timeoutMs;
  turn.commands.push({ type: 'set_timer', path: DEADLINE_TIMER, at: turn.state.deadline });
}

function expire(turn: Turn): void {
  const { deadline } = turn.state;
  if (deadline === null || deadline > turn.now) return;
  const message = `The run did not end within the workflow's timeout of ${(turn.plan.timeoutMs ?? 0) / 1000} seconds.`;
  turn.endWithFailure({ code: 'timed_out', message, step: null });
}

function signalAll(turn: Turn, event: FrameSignal): void {
  for (const { path } of framesInOrder(turn.state)) signal(turn, path, event);
}

function signal(turn: Turn, path: string, event: FrameSignal | Extract<Signal, { type: 'item_handed_off' }>): void {
  const frame = turn.state.frames.get(path);
  if (!frame?.progress) return;
  if (event.type === 'timer_fired' && (frame.wakeAt === undefined || frame.wakeAt > turn.now)) return;
  if (event.type === 'item_handed_off') return frame.item === event.item ? handOff(turn, frame, event) : undefined;
  if (event.type === 'item_answered') {
    if (frame.item !== event.item) return;
    turn.closeItem(frame, 'completed', event.by);
  }
  turn.dispatch(frame, (module, block) => module.signalled?.(turn, block, frame, event));
}

function work(turn: Turn): void {
  const { state } = turn;
  for (let done = 0; state.agenda.size > 0 && !state.ending; done++) {
    if (done === MOST_TRANSITIONS) {
      turn.commands.push({ type: 'continue' });
      return;
    }
    const frame = state.frames.get(state.agenda.first(''));
    state.agenda = state.agenda.shift();
    if (frame?.progress) turn.dispatch(frame, (module, block) => module.resume?.(turn, block, frame));
    else if (frame && takePermit(turn, frame)) enter(turn, frame);
  }
}

function enter(turn: Turn, frame: Frame): void {
  const { state } = turn;
  const step = turn.blockOf(frame).step ?? null;
  if (++state.activations > state.limits.activations) {
    const message = `The run passed ${state.limits.activations} activations (limits.activations). Look for a cycle that never ends.`;
    return turn.endWithFailure({ code: 'limit_exceeded', message, step });
  }
  turn.dispatch(frame, (module, block) => {
    if (!module.showsInput) turn.begin(frame, null);
    module.enter(turn, block, frame);
  });
  checkSize(turn, step);
}

function checkSize(turn: Turn, step: string | null): void {
  const { bytes, limits } = turn.state;
  if (bytes <= limits.runBytes) return;
  const message = `The run's values passed ${limits.runBytes} bytes (limits.run_size).`;
  turn.endWithFailure({ code: 'limit_exceeded', message, step });
}

function statusOf({ status, ending, frames, agenda, working }: RunState): RunStatus {
  if (ending) {
    if (frames.size === 0) return ending.status;
    return ending.status === 'cancelled' ? 'cancelling' : 'running';
  }
  if (status === 'queued') return status;
  return agenda.size === 0 && working === 0 ? 'waiting' : 'running';
}

function setStatus(turn: Turn, status: RunStatus): void {
  if (status === turn.state.status) return;
  turn.state.status = status;
  turn.records.push({ type: 'run_status', at: turn.now, status });
}
