import type { Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { Command } from './commands.ts';
import type { Signal } from './events.ts';
import type { Interpreter } from './interpreter.ts';
import { childPath } from './paths.ts';
import { HANDOFF_REQUEST, HANDOFF_TARGET } from './plan-index.ts';
import type { Frame, Outcome } from './state.ts';

/**
 * Starts a call that asks an agent to answer the frame's work item. The item stays open, so a person can still answer
 * it. A later handoff cancels one that is under way.
 */
export function handOff(
  interpreter: Interpreter,
  frame: Frame,
  { to, by, request, operation }: Extract<Signal, { type: 'item_handed_off' }>,
): void {
  if (frame.handoff?.answer || frame.handoff?.operation === operation) return;
  interpreter.cancelHandoff(frame);
  const count = (frame.handoff?.count ?? 0) + 1;
  const path = childPath(frame.path, 'handoff', count);
  const locals = Map<string, Json>()
    .set(HANDOFF_TARGET, { kind: 'handoff', agent: to, requires_approval: false })
    .set(HANDOFF_REQUEST, request);
  interpreter.update(frame, { handoff: { count, operation, path, by: `${to}, for ${by}` } });
  interpreter.addFrame({
    block: frame.block,
    role: 'item_handoff',
    path,
    parent: frame.path,
    slot: 0,
    locals,
    progress: null,
  });
}

/**
 * Submits the agent's answer to the work item, as a person's would be. The item's row in the database accepts only the
 * first answer.
 */
export function handleHandoffEnd(
  interpreter: Interpreter,
  _block: unknown,
  frame: Frame,
  _child: Frame,
  outcome: Outcome,
): void {
  if (!outcome.ok || !frame.handoff) return;
  const answered = { ...frame, handoff: { ...frame.handoff, answer: { output: outcome.value } } };
  interpreter.update(frame, { handoff: answered.handoff, working: true });
  interpreter.commands.push(...handoffAnswerCommands(answered));
}

export function handoffAnswerCommands({ path, item, handoff }: Frame): Command[] {
  return handoff?.answer && item !== undefined
    ? [{ type: 'answer_item', path, item, output: handoff.answer.output, by: handoff.by }]
    : [];
}
