import { type Plan, UNDO_SUFFIX } from '@belay/workflow-model';
import type { NodeState } from '../diagram/node-state.tsx';
import { nodeOfStep } from '../diagram/outline.ts';
import type { LiveStep } from './run-history.ts';

export const STATE_OF_STEP = {
  running: 'running',
  waiting: 'waiting',
  completed: 'completed',
  failed: 'error',
  cancelled: 'idle',
} as const;

/** A node shows what needs a person, else what is under way, else how its latest visit ended. */
export function markNodes(format: Plan['format'], steps: readonly LiveStep[]) {
  const states = new Map<string, NodeState>();
  const progress = new Map<string, number>();
  for (const step of steps) {
    const node = nodeOfStep(format, step.id);
    const isOpen = step.ended_at === null;
    const shown = states.get(node);
    if (shown === 'waiting' || (!isOpen && (step.isPart || shown === 'running'))) continue;
    // A probe that has ended says nothing of how its step did.
    if (!isOpen && step.id.endsWith(':probe')) continue;
    const isUndone = step.status === 'completed' && step.id.endsWith(UNDO_SUFFIX);
    states.set(node, isUndone ? 'undone' : STATE_OF_STEP[step.status]);
    if (isOpen && step.progress?.total) progress.set(node, Math.min(1, step.progress.progress / step.progress.total));
  }
  return { states, progress };
}
