import { BelayError, type CallBlock, describeType, findEnvSlots, isJsonObject } from '@belay/workflow-model';
import { abort, cancelledWithUnknownOutcome, handleSignalWhileAborting } from '../calls/aborting.ts';
import { handleAnswer } from '../calls/answers.ts';
import { askAboutOutcome, askForInput, handleFailedAttempt, prepare, prepareGated } from '../calls/attempts.ts';
import { type Call, type CallState, UNTRIED } from '../calls/call-state.ts';
import { claimFailedChild, noteFailedChild } from '../calls/failed-children.ts';
import { expireApproval, raiseItem } from '../calls/gates.ts';
import { handleOutcome } from '../calls/outcomes.ts';
import { handleQuarantine, handleRelease, releaseAnswerCommand } from '../calls/quarantine.ts';
import { readRuleCommand } from '../calls/reconcile.ts';
import { cancelRemote, handleRemoteEnd, handleRemoteWaiting, isTimeUp, stopRemote } from '../calls/remote.ts';
import {
  handlePosted,
  postCommand,
  prepareCommand,
  sendCommand,
  stopAttempt,
  withAnnotation,
} from '../calls/sending.ts';
import { chooseTarget } from '../calls/targets.ts';
import { noteIfUnsettled } from '../calls/unsettled.ts';
import { handleProbeEnd, handleRule, handleWaitOver } from '../calls/verdicts.ts';
import type { BlockModule, FrameSignal } from '../interpreter.ts';
import { handleHandoffEnd } from '../item-handoff.ts';
import { sendJudged } from '../policies/send-judged.ts';
import { decideCallReuse, endWithReuse, type Reused } from '../retry/apply-reuse.ts';
import { noteEffect, noteFailure, undoableOf } from '../undo/duties.ts';
import { settleAfter, settleRemoteEnd, startSettling } from '../undo/settling.ts';
import { enterDuty, escalateUndo, NOT_UNDONE, noteChildUndone } from '../undo/undoing.ts';
import { markLastAttemptUnknown } from '../version-1.ts';

/** A probe never reuses an earlier run's answer. A pool's worker checks its annotation before it sends it. */
const AS_PROBE = { isProbe: true, annotatedSafe: true } as const;
const NO_CHILDREN: readonly string[] = [];

export const call: BlockModule<CallBlock, CallState> = {
  showsInput: true,

  enter(interpreter, block, frame) {
    if (frame.duty && frame.role !== 'probe') return enterDuty(interpreter, block, frame, frame.duty);
    const { target, isGated, ...chosen } = chooseTarget(block, interpreter.scope(frame));
    const values = block.shown
      ? interpreter.bounded(frame, block.arguments)
      : interpreter.compute(frame, block.arguments);
    if (!isJsonObject(values)) {
      throw new BelayError(
        'bad_arguments',
        `A call's arguments must be an object, and these are ${describeType(values)}.`,
      );
    }
    const envSlots = interpreter.plan.env.length > 0 ? findEnvSlots(block.arguments, interpreter.scope(frame)) : [];
    interpreter.begin(frame, block.shown ? interpreter.compute(frame, block.shown) : values, target);
    const reuse = frame.role === 'probe' ? AS_PROBE : decideCallReuse(interpreter, frame, target, values, isGated);
    const failed = block.byModel && claimFailedChild(interpreter, { target, arguments: values });
    if ('end' in reuse) {
      if (block.byModel && reuse.origin && 'code' in reuse.end)
        noteFailedChild(interpreter, { target, arguments: values }, reuse.origin, reuse.end);
      noteReusedEffect(
        { interpreter, block, frame, progress: { ...UNTRIED, target, arguments: values, envSlots } },
        reuse,
      );
      if ('code' in reuse.end) noteIfUnsettled(interpreter, frame.path, { target, arguments: values }, reuse.end);
      return endWithReuse(interpreter, frame, reuse.end);
    }
    const undoable = block.compensate && { undoable: undoableOf(interpreter, block, frame) };
    const retried = failed && !('origin' in reuse && reuse.origin) && { origin: failed };
    const started = {
      interpreter,
      block,
      frame,
      progress: { ...UNTRIED, target, arguments: values, envSlots, ...chosen, ...reuse, ...undoable, ...retried },
    };
    if (isGated) prepareGated(started);
    else prepare(started);
  },

  signalled(interpreter, block, frame, signal) {
    const current = { interpreter, block, frame, progress: frame.progress };
    if ('round' in signal && signal.round !== frame.progress.errors) return;
    if ('outcome' in signal && signal.outcome.usage) interpreter.addUsage(frame, signal.outcome.usage);
    if ('outcome' in signal && !frame.role) noteChildUndone(interpreter, signal.outcome);
    if (signal.type === 'worker_lost' && frame.progress.posting) return;
    if (signal.type === 'call_posted') handlePosted(current, signal);
    else if (frame.progress.phase === 'aborting') handleSignalWhileAborting(current, signal);
    else handleSignal(current, signal);
  },

  childEnded(interpreter, block, frame, child, outcome) {
    if (child.role === 'probe') handleProbeEnd({ interpreter, block, frame, progress: frame.progress }, outcome);
    else handleHandoffEnd(interpreter, block, frame, child, outcome);
  },

  children: ({ reconciling }) => (reconciling?.probe === undefined ? NO_CHILDREN : [reconciling.probe]),

  outlive: (interpreter, block, frame) => startSettling({ interpreter, block, frame, progress: frame.progress }),

  holdFailure(interpreter, block, frame, error) {
    const current = { interpreter, block, frame, progress: frame.progress };
    const isInDoubt = frame.progress.settling !== undefined && frame.progress.undoable !== undefined;
    if (frame.role === 'undo' && error.code !== NOT_UNDONE) escalateUndo(current, error);
    else if (isInDoubt) askAboutOutcome(current, error.message);
    else return false;
    return true;
  },

  windDown: (interpreter, block, frame) => abort({ interpreter, block, frame, progress: frame.progress }),

  cancelError: (block, { phase, doubt, typed }) =>
    phase === 'unknown' || phase === 'reconciling' || doubt !== null || (typed && 'result' in typed)
      ? cancelledWithUnknownOutcome(block)
      : null,
  failed(interpreter, frame, error) {
    const { path, progress } = frame;
    const block = interpreter.blockOf(frame);
    if (block.kind === 'call') noteFailure({ interpreter, block, frame, progress }, error);
    if (block.kind === 'call' && block.byModel && !frame.role) {
      const origin = { path, round: progress.errors, before: progress.origin ?? undefined };
      noteFailedChild(interpreter, progress, origin, error);
    }
    if (!progress.isProbe) noteIfUnsettled(interpreter, path, progress, error);
  },

  outstanding(block, frame, state) {
    const { path, progress } = frame;
    if (progress.remote?.stopping) return cancelRemote(path, progress, state);
    if (progress.phase === 'unknown') return releaseAnswerCommand(frame);
    if (progress.reconciling && !progress.reconciling.rule) return readRuleCommand(path, progress);
    if (progress.phase === 'preparing' || (progress.phase === 'approval' && progress.isJudging))
      return prepareCommand(path, progress, state);
    if (progress.phase !== 'sent' && progress.phase !== 'aborting') return undefined;
    const { posting } = progress;
    if (!posting) return 'in_flight';
    return posting.stored < posting.version
      ? postCommand(sendCommand(path, block, progress), posting, progress)
      : undefined;
  },
};

/** A retry that reuses a call takes over the duty to undo it. */
function noteReusedEffect(reused: Call, { end, origin }: Reused): void {
  const { interpreter, block, frame } = reused;
  const made = 'value' in end ? end : undefined;
  if (!block.compensate && made?.child?.compensation !== 'possible') return;
  const sent = isJsonObject(made?.edited) ? made.edited : reused.progress.arguments;
  const undoable = undoableOf(interpreter, block, frame);
  const current = { ...reused, progress: { ...reused.progress, arguments: sent, origin, undoable } };
  if ('value' in end) noteEffect(current, end.value, end.child, origin);
  else noteFailure(current, end);
}

function handleSignal(current: Call, signal: Exclude<FrameSignal, { type: 'call_posted' }>): void {
  const { phase, ticket } = current.progress;
  const isSettling = current.progress.settling !== undefined;
  const isJudging = phase === 'approval' && current.progress.isJudging;
  switch (signal.type) {
    case 'event_sent':
    case 'event_looked_up':
    case 'thread_looked_up':
    case 'thread_moved':
    case 'thread_left':
      return;
    case 'call_prepared':
      if (phase === 'preparing' || isJudging) sendJudged(current, signal.ticket, signal.policy);
      return;
    case 'call_ended':
      // The edit could not be judged now. It will be before the call is sent.
      if (isJudging && signal.ticket === null) return raiseItem(current, undefined);
      return handleOutcome(
        { ...current, progress: withAnnotation(current, signal.annotatedSafe) },
        signal.ticket,
        signal.outcome,
      );
    case 'call_held_up':
      return current.interpreter.record(current.frame, { type: 'step_warned', message: signal.message });
    case 'call_asked':
      if (isSettling) return phase === 'sent' ? void stopAttempt(current) : undefined;
      if (phase === 'sent' && signal.ticket === ticket && current.frame.item === undefined)
        askForInput(current, signal.question);
      return;
    case 'remote_ended':
      return (isSettling ? settleRemoteEnd : handleRemoteEnd)(current, signal.outcome);
    case 'remote_waiting':
      return handleRemoteWaiting(current, signal);
    case 'rule_read':
      return handleRule(current, signal);
    case 'timer_fired':
      if (phase === 'approval') return expireApproval(current);
      if (phase === 'reconciling') return handleWaitOver(current);
      return isTimeUp(current) ? void stopRemote(current) : prepare(current);
    case 'item_answered':
      return handleAnswer(current, signal);
    case 'upgraded': {
      const progress = markLastAttemptUnknown(current);
      if (progress && phase === 'sent') stopAttempt({ ...current, progress });
      return;
    }
    case 'quarantined':
      return handleQuarantine(current);
    case 'released':
      return handleRelease(current, signal.by);
    case 'worker_lost':
      if (phase === 'sent')
        (isSettling ? settleAfter : handleFailedAttempt)(current, {
          kind: 'worker_lost',
          message: 'The worker stopped during the call.',
        });
      return;
  }
}
