import { type CallBlock, variable } from '@belay/workflow-model';

export const HANDOFF_TARGET = '#to';
export const HANDOFF_REQUEST = '#request';

/** The block of a frame that hands a work item to an agent. No plan holds it: it is a part of the step that waits. */
export function handoffBlock(step: string): CallBlock {
  const target = { kind: 'chosen', choice: variable(HANDOFF_TARGET) } as const;
  return { kind: 'call', id: 'handoff', step, target, arguments: variable(HANDOFF_REQUEST), options: {} };
}
