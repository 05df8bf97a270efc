import { evaluate, type FlowBlock, isTruthy, type Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import { childPath } from '../paths.ts';
import { present } from '../plan-index.ts';
import type { Frame } from '../state.ts';
import type { BlockModule, Turn } from '../turn.ts';

interface FlowProgress {
  readonly child: string;
  readonly visits: Map<number, number>;
}

export const flow: BlockModule<FlowBlock, FlowProgress> = {
  enter(turn, block, frame) {
    moveTo(turn, block, frame, Map(), block.nodes.length > 0 ? 0 : null, null);
  },

  childEnded(turn, block, frame, child, outcome) {
    const node = present(block.nodes[child.slot], `node ${child.slot}`);
    const { visits } = frame.progress;
    if (outcome.ok) {
      const scope = turn.scope(frame, outcome.value);
      const taken = node.next.find(({ when }) => when === undefined || isTruthy(evaluate(when, scope)));
      return moveTo(turn, block, frame, visits, taken?.to ?? null, outcome.value);
    }
    const { code, message, step } = outcome.failure;
    const handler = node.onError?.find((candidate) => candidate.code === undefined || candidate.code === code);
    if (!handler) return turn.settle(frame, outcome);
    if (handler.variable !== undefined) {
      const { outcome: unknown } = outcome.failure;
      turn.assign(frame, handler.variable, { step, message, class: code, ...(unknown && { outcome: unknown }) });
    }
    moveTo(turn, block, frame, visits, handler.to, null);
  },

  children: (progress) => [progress.child],
};

function moveTo(
  turn: Turn,
  block: FlowBlock,
  frame: Frame,
  visits: Map<number, number>,
  to: number | null,
  last: Json,
) {
  if (to === null) return turn.succeed(frame, last);
  const next = present(block.nodes[to], `node ${to}`).block;
  const visit = visits.get(to, 0) + 1;
  const path = childPath(frame.path, next.id, visit);
  turn.update(frame, { progress: { child: path, visits: visits.set(to, visit) } satisfies FlowProgress });
  turn.spawn(next, { path, parent: frame.path, slot: to });
}
