import type { Plan } from '@belay/workflow-model';
import { BLOCKS } from './blocks/index.ts';
import type { Command } from './commands.ts';
import { handoffAnswerCommands } from './item-handoff.ts';
import { DEADLINE_TIMER } from './paths.ts';
import { blockOf } from './plan-index.ts';
import { framesInOrder, type RunState } from './state.ts';

export interface Outstanding {
  /** These never include a `send_call`, because the previous worker may have sent that call already. */
  readonly commands: readonly Command[];
  /** Whether any call was in flight. If so, the worker must give the run a `worker_lost` event. */
  readonly callsInFlight: boolean;
}

/** What a worker must do when it takes a run over. */
export function outstanding(plan: Plan, state: RunState): Outstanding {
  const commands: Command[] = [];
  let callsInFlight = false;
  for (const frame of framesInOrder(state)) {
    const { path, wakeAt, item } = frame;
    if (wakeAt !== undefined) commands.push({ type: 'set_timer', path, at: wakeAt, item });
    commands.push(...handoffAnswerCommands(frame));
    const block = blockOf(plan, frame);
    const pending = frame.progress && BLOCKS[block.kind].outstanding?.(block, frame, state);
    if (pending === 'in_flight') callsInFlight = true;
    else if (pending) commands.push(pending);
  }
  if (!state.ending && state.deadline !== null)
    commands.push({ type: 'set_timer', path: DEADLINE_TIMER, at: state.deadline });
  if (state.agenda.size > 0 && (!state.ending || state.duties)) commands.push({ type: 'continue' });
  return { commands, callsInFlight };
}
