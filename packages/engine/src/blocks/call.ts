import { BelayError, type CallBlock, describeType, findEnvSlots, isJsonObject } from '@belay/workflow-model';
import { abort, cancelledInDoubt, whileAborting } from '../calls/aborting.ts';
import { takeAnswer } from '../calls/answers.ts';
import { askForApproval, askForInput, prepare, send, takeSetback } from '../calls/attempts.ts';
import type { Call } from '../calls/call.ts';
import type { CallProgress } from '../calls/call-progress.ts';
import { chooseTarget } from '../calls/choose-target.ts';
import { takeOutcome } from '../calls/outcomes.ts';
import { postCommand, stopAttempt, takePosted, withAnnotation } from '../calls/pooled.ts';
import { answerOfRelease, takeQuarantine, takeRelease } from '../calls/quarantine.ts';
import { cancelRemote, stopRemote, takeRemoteEnd, takeRemoteWaiting } from '../calls/remote.ts';
import { prepareCommand, sendCommand } from '../calls/send-command.ts';
import { isTimeUp } from '../calls/tasks.ts';
import { noteFailure } from '../calls/unsettled.ts';
import { takeHandedAnswer } from '../item-handoff.ts';
import { recallCall, reuse } from '../retry/recall.ts';
import type { BlockModule, FrameSignal } from '../turn.ts';
import { doubtLastAttempt } from '../version-1.ts';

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
    const { target, isGated, ...chosen } = chooseTarget(block, turn.scope(frame));
    const values = block.shown ? turn.bounded(frame, block.arguments) : turn.compute(frame, block.arguments);
    if (!isJsonObject(values)) {
      throw new BelayError(
        'bad_arguments',
        `A call's arguments must be an object, and these are ${describeType(values)}.`,
      );
    }
    const envSlots = turn.plan.env.length > 0 ? findEnvSlots(block.arguments, turn.scope(frame)) : [];
    turn.begin(frame, block.shown ? turn.compute(frame, block.shown) : values, target);
    const past = recallCall(turn, frame, target, values, isGated);
    if ('end' in past) {
      if ('code' in past.end) noteFailure(turn, frame.path, { target, arguments: values }, past.end);
      return reuse(turn, frame, past.end);
    }
    const started = {
      turn,
      block,
      frame,
      progress: { ...UNTRIED, target, arguments: values, envSlots, ...chosen, ...past },
    };
    if (isGated) askForApproval(started);
    else prepare(started);
  },

  signalled(turn, block, frame, signal) {
    const current = { turn, block, frame, progress: frame.progress };
    if ('round' in signal && signal.round !== frame.progress.errors) return;
    if ('outcome' in signal && signal.outcome.usage) turn.addUsage(frame, signal.outcome.usage);
    if (signal.type === 'worker_lost' && frame.progress.posting) return;
    if (signal.type === 'call_posted') takePosted(current, signal);
    else if (frame.progress.phase === 'aborting') whileAborting(current, signal);
    else whileWanted(current, signal);
  },

  childEnded: takeHandedAnswer,

  windDown: (turn, block, frame) => abort({ turn, block, frame, progress: frame.progress }),

  cancelError: (block, { phase, doubt, typed }) =>
    phase === 'unknown' || doubt !== null || (typed && 'result' in typed) ? cancelledInDoubt(block) : null,
  failed: (turn, { path, progress }, error) => noteFailure(turn, path, progress, error),

  outstanding(block, frame, state) {
    const { path, progress } = frame;
    if (progress.remote?.stopping) return cancelRemote(path, progress);
    if (progress.phase === 'unknown') return answerOfRelease(frame);
    if (progress.phase === 'preparing') return prepareCommand(path, progress, state);
    if (progress.phase !== 'sent' && progress.phase !== 'aborting') return undefined;
    const { posting } = progress;
    if (!posting) return 'in_flight';
    return posting.stored < posting.version
      ? postCommand(sendCommand(path, block, progress), posting, progress)
      : undefined;
  },
};

function whileWanted(current: Call, signal: Exclude<FrameSignal, { type: 'call_posted' }>): void {
  const { phase, ticket } = current.progress;
  switch (signal.type) {
    case 'call_prepared':
      if (phase === 'preparing') send(current, signal.ticket, signal.policy);
      return;
    case 'call_ended':
      return takeOutcome(
        { ...current, progress: withAnnotation(current, signal.annotatedSafe) },
        signal.ticket,
        signal.outcome,
      );
    case 'call_held_up':
      return current.turn.record(current.frame, { type: 'step_warned', message: signal.message });
    case 'call_asked':
      if (phase === 'sent' && signal.ticket === ticket && current.frame.item === undefined)
        askForInput(current, signal.question);
      return;
    case 'remote_ended':
      return takeRemoteEnd(current, signal.outcome);
    case 'remote_waiting':
      return takeRemoteWaiting(current, signal);
    case 'timer_fired':
      return isTimeUp(current) ? void stopRemote(current) : prepare(current);
    case 'item_answered':
      return takeAnswer(current, signal);
    case 'upgraded': {
      const progress = doubtLastAttempt(current);
      if (progress && phase === 'sent') stopAttempt({ ...current, progress });
      return;
    }
    case 'quarantined':
      return takeQuarantine(current);
    case 'released':
      return takeRelease(current, signal.by);
    case 'worker_lost':
      if (phase === 'sent')
        takeSetback(current, { kind: 'worker_lost', message: 'The worker stopped during the call.' });
      return;
  }
}
