import { BelayError, type CallBlock, describeType, findEnvSlots, isJsonObject } from '@belay/workflow-model';
import { takeAnswer } from '../calls/answers.ts';
import { askForApproval, type Call, prepare, send, takeResult, takeSetback } from '../calls/attempts.ts';
import type { CallProgress } from '../calls/call-progress.ts';
import type { CallOutcome } from '../events.ts';
import type { Failure } from '../state.ts';
import type { BlockModule, FrameSignal } from '../turn.ts';

const UNTRIED = {
  phase: 'preparing',
  approved: false,
  attempt: 1,
  ticket: null,
  repeatable: false,
  doubt: null,
  errors: 0,
  unsent: 0,
  breaks: 0,
} as const;

export const call: BlockModule<CallBlock, CallProgress> = {
  showsInput: true,

  enter(turn, block, frame) {
    const values = turn.compute(frame, block.arguments);
    if (!isJsonObject(values)) {
      throw new BelayError(
        'bad_arguments',
        `A call's arguments must be an object, and these are ${describeType(values)}.`,
      );
    }
    const envSlots = turn.plan.env.length > 0 ? findEnvSlots(block.arguments, turn.scope(frame)) : [];
    turn.begin(frame, values);
    const started = { turn, block, frame, progress: { ...UNTRIED, arguments: values, envSlots } };
    if (block.options.requiresApproval) askForApproval(started);
    else prepare(started);
  },

  signalled(turn, block, frame, signal) {
    const current = { turn, block, frame, progress: frame.progress };
    if (frame.progress.phase === 'aborting') whileAborting(current, signal);
    else whileWanted(current, signal);
  },

  windDown(turn, _block, frame) {
    const { phase } = frame.progress;
    if (phase === 'preparing' || phase === 'sent') turn.commands.push({ type: 'abort_call', path: frame.path });
    if (phase !== 'sent') return false;
    const wakeAt = turn.now + turn.state.limits.cancelGraceMs;
    turn.update(frame, { progress: { ...frame.progress, phase: 'aborting' }, wakeAt });
    return true;
  },

  cancelError: (block, { phase, doubt }) => (phase === 'unknown' || doubt !== null ? cancelledInDoubt(block) : null),

  outstanding(block, { path, progress: { phase } }) {
    if (phase === 'preparing') return { type: 'prepare_call', path, target: block.target };
    return phase === 'sent' || phase === 'aborting' ? 'in_flight' : undefined;
  },
};

function whileWanted(current: Call, signal: FrameSignal): void {
  const { phase } = current.progress;
  switch (signal.type) {
    case 'call_prepared':
      if (phase === 'preparing') send(current, signal.ticket, signal.policy);
      return;
    case 'call_ended':
      return takeOutcome(current, signal.ticket, signal.outcome);
    case 'timer_fired':
      return prepare(current);
    case 'item_answered':
      return takeAnswer(current, signal.output, signal.by);
    case 'worker_lost':
      if (phase === 'sent')
        takeSetback(current, { kind: 'worker_lost', message: 'The worker stopped during the call.' });
      return;
  }
}

function takeOutcome(current: Call, ticket: string | null, outcome: CallOutcome): void {
  const { turn, frame, progress } = current;
  const { phase } = progress;
  const latest = ticket === progress.ticket;
  if (outcome.kind === 'result') {
    // A result counts whichever attempt it comes from, and stops any later one.
    if (phase === 'preparing' || (phase === 'sent' && !latest))
      turn.commands.push({ type: 'abort_call', path: frame.path });
    turn.closeItem(frame, 'completed');
    takeResult(current, outcome.value);
  } else if (ticket === null ? phase === 'preparing' : latest && phase === 'sent') {
    takeSetback(current, outcome);
  } else if (ticket !== null && latest && phase === 'unknown' && !isUncertain(outcome)) {
    // The worker that made the call was slow, not dead, and has said what happened.
    turn.closeItem(frame, 'completed');
    takeSetback(current, outcome);
  }
}

/** A cancelled call may still have had its effect, and its step says what is known about that. */
function whileAborting({ turn, block, frame, progress }: Call, signal: FrameSignal): void {
  if (signal.type === 'call_prepared' || signal.type === 'item_answered') return;
  if (signal.type === 'call_ended') {
    const { outcome, ticket } = signal;
    if (outcome.kind === 'result') return turn.drop(frame, { status: 'completed', output: outcome.value, error: null });
    if (ticket !== progress.ticket) return;
    if (!isUncertain(outcome) && progress.doubt === null) {
      return turn.drop(frame, { status: 'cancelled', output: null, error: null });
    }
  }
  turn.drop(frame, { status: 'cancelled', output: null, error: cancelledInDoubt(block) });
}

function cancelledInDoubt({ step }: CallBlock): Failure {
  const message = 'The call was cancelled after it was sent, and may have had its effect.';
  return { code: 'cancelled', message, step, outcome: 'unknown' };
}

function isUncertain(outcome: CallOutcome): boolean {
  return outcome.kind === 'interrupted' || outcome.kind === 'timed_out';
}
