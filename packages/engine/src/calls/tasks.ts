import type { CallOutcome } from '../events.ts';
import type { Call } from './call.ts';
import type { CallProgress } from './call-progress.ts';

type Pending = Extract<CallOutcome, { kind: 'pending' }>;

/** With the task's id recorded, nothing is in doubt, and any worker can look at it again. */
export function attach({ turn, block, progress }: Call, { state }: Pending): CallProgress {
  const { timeoutMs } = block.options;
  const deadline = progress.task?.deadline ?? (timeoutMs === undefined ? null : turn.now + timeoutMs);
  return { ...progress, doubt: null, resume: { state, answer: null }, task: { deadline, misses: 0 } };
}

/** The run holds no worker until the next look. */
export function takePending(call: Call, outcome: Pending): void {
  const { turn, frame } = call;
  const progress = attach(call, outcome);
  const wakeAt = Math.min(turn.now + outcome.afterMs, progress.task?.deadline ?? Number.POSITIVE_INFINITY);
  turn.update(frame, { progress: { ...progress, phase: 'remote' }, working: true, wakeAt });
}

export function isTimeUp({ turn, progress: { task, phase } }: Call): boolean {
  return task ? task.deadline !== null && task.deadline <= turn.now : phase === 'remote';
}
