import type { CallBlock } from '@belay/workflow-model';
import type { PrepareCall, SendCall } from '../commands.ts';
import type { RunState } from '../state.ts';
import type { CallProgress } from './call-progress.ts';
import { isStepUnsettled } from './unsettled.ts';

export function prepareCommand(path: string, progress: CallProgress, state: RunState): PrepareCall {
  const { target, typed } = progress;
  const isRepeat = mayRepeat(progress) || isStepUnsettled(state, path, progress);
  return { type: 'prepare_call', path, target, ...(isRepeat && { isRepeat }), ...(typed && { typed }) };
}

function mayRepeat({ doubt, madeBefore, fallback }: CallProgress): boolean {
  return doubt !== null || madeBefore !== undefined || fallback !== undefined;
}

export function sendCommand(path: string, { step, options }: CallBlock, progress: CallProgress): SendCall {
  const { posting, doubt } = progress;
  const needsAnnotation = posting && doubt !== null && (posting.repeatable ?? options.repeatable) === undefined;
  return {
    ...(needsAnnotation && { needsAnnotation }),
    type: 'send_call',
    path,
    step,
    ticket: progress.ticket ?? '',
    arguments: progress.arguments,
    envSlots: progress.envSlots,
    timeoutMs: options.timeoutMs,
    attempt: progress.attempt,
    round: progress.errors,
    resume: progress.resume,
    origin: progress.origin ?? undefined,
  };
}
