import type { Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { Command } from './commands.ts';
import type { Signal } from './events.ts';
import { HANDOFF_REQUEST, HANDOFF_TARGET } from './handoff-block.ts';
import { childPath } from './paths.ts';
import type { Frame, Outcome } from './state.ts';
import type { Turn } from './turn.ts';

/** The item stays open meanwhile. A later handoff takes the place of one that is under way. */
export function handOff(
  turn: Turn,
  frame: Frame,
  { to, by, request, operation }: Extract<Signal, { type: 'item_handed_off' }>,
): void {
  if (frame.handoff?.answer || frame.handoff?.operation === operation) return;
  turn.cancelHandoff(frame);
  const count = (frame.handoff?.count ?? 0) + 1;
  const path = childPath(frame.path, 'handoff', count);
  const locals = Map<string, Json>()
    .set(HANDOFF_TARGET, { kind: 'handoff', agent: to, requires_approval: false })
    .set(HANDOFF_REQUEST, request);
  turn.update(frame, { handoff: { count, operation, path, by: `${to}, for ${by}` } });
  turn.spawn(frame.block < 0 ? frame.block : ~frame.block, { path, parent: frame.path, slot: 0, locals });
}

/** The agent's answer goes through the item's row like anyone's, so that only one answer wins. */
export function takeHandedAnswer(turn: Turn, _block: unknown, frame: Frame, _child: Frame, outcome: Outcome): void {
  if (!outcome.ok || !frame.handoff) return;
  const answered = { ...frame, handoff: { ...frame.handoff, answer: { output: outcome.value } } };
  turn.update(frame, { handoff: answered.handoff, working: true });
  turn.commands.push(...handedAnswer(answered));
}

export function handedAnswer({ path, item, handoff }: Frame): Command[] {
  return handoff?.answer && item !== undefined
    ? [{ type: 'answer_item', path, item, output: handoff.answer.output, by: handoff.by }]
    : [];
}
