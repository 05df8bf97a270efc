import type { CallBlock } from '@belay/workflow-model';
import type { SendCall } from '../commands.ts';
import type { CallProgress } from './call-progress.ts';

export function sendCommand(path: string, { step, options }: CallBlock, progress: CallProgress): SendCall {
  return {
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
