/**
 * Takes a thread for the flow around it. The line of steps that want a thread is in the database. The frame asks its
 * worker to join that line, and looks again when it hears that the line has moved. However the flow ends, a frame with no
 * parent stays behind until the worker has left the line, so the run cannot end, or crash, without that being done.
 */

import { asText, BelayError, isJsonObject, type ThreadBlock, threadNameFault } from '@belay/workflow-model';
import type { LeaveThread, TakeThread } from '../commands.ts';
import type { ThreadAnswer } from '../events.ts';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { present } from '../plan-index.ts';
import type { Frame } from '../state.ts';

type ThreadProgress = { readonly command: TakeThread | LeaveThread; readonly isAsking: boolean };

/** A retry finds a step's earlier place in a thread by this digest. */
export const THREAD_DIGEST = 'thread';

export const thread: BlockModule<ThreadBlock, ThreadProgress> = {
  showsInput: true,
  enter(interpreter, block, frame) {
    const given = interpreter.compute(frame, block.name);
    interpreter.begin(frame, { thread: given });
    if (given === null) return interpreter.succeed(frame, null);
    const fault = threadNameFault(given);
    if (fault) throw new BelayError('bad_thread', fault);
    const flow = present(interpreter.parentOf(frame), `flow around ${frame.path}`);
    interpreter.update(flow, { thread: { block: frame.block } });
    const earlierKey = keyOfEarlierAttempt(interpreter, frame);
    const name = asText(given);
    ask(interpreter, frame, { type: 'take_thread', path: frame.path, holder: flow.path, name, look: 1, earlierKey });
  },
  signalled(interpreter, _block, frame, signal) {
    const { command, isAsking } = frame.progress;
    if (command.type === 'leave_thread') {
      if (signal.type === 'thread_left') interpreter.remove(frame);
    } else if (signal.type === 'thread_moved') ask(interpreter, frame, { ...command, look: command.look + 1 });
    else if (signal.type === 'thread_looked_up' && signal.look === command.look && isAsking)
      handleAnswer(interpreter, frame, command, signal.answer);
  },
  outstanding: (_block, { progress }) => (progress.isAsking ? progress.command : undefined),
};

function ask(interpreter: Interpreter, frame: Frame, command: TakeThread): void {
  interpreter.update(frame, { progress: { command, isAsking: true }, working: true });
  interpreter.commands.push(command);
}

function handleAnswer(interpreter: Interpreter, frame: Frame, command: TakeThread, answer: ThreadAnswer): void {
  if (answer.kind === 'taken') return interpreter.succeed(frame, answer.thread);
  const held = `the thread ${JSON.stringify(command.name)}, which the run ${answer.heldBy} has`;
  if (answer.kind === 'deadlock')
    return interpreter.fail(
      frame,
      'deadlock',
      `The step needs ${held}. That run's step cannot end before this one does.`,
    );
  // Behind a step of its own run, that step decides whether the run is running or waiting.
  interpreter.update(frame, { progress: { command, isAsking: false }, working: !answer.isBehindOwnRun });
  interpreter.record(frame, { type: 'step_warned', message: `Waiting for ${held}.` });
}

/** In a retry: the key under which this step added to its thread, if it did. A step that is to be done again has none. */
function keyOfEarlierAttempt({ state }: Interpreter, { path }: Frame): string | undefined {
  const { end, again, isStale } = state.earlier.get(path) ?? {};
  const taken = end && 'value' in end && !again && !isStale ? end.value : null;
  return isJsonObject(taken) && typeof taken.key === 'string' ? taken.key : undefined;
}
