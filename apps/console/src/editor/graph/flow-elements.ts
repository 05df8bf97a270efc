import type { Edge } from '@xyflow/react';
import { ARROW } from '../../diagram/canvas-look.ts';
import type { NodeState } from '../../diagram/node-state.tsx';
import type { Problem } from '../page/use-findings.ts';
import type { Link } from './edits.ts';
import { CARD_SIZE, describeCall, type Graph, isAgentCall, positionsOf } from './graph-document.ts';
import type { CardNode } from './node-card.tsx';

export const idOf = ({ source, target }: Link) => encodeURIComponent(JSON.stringify([source, target]));

export function cardsOf(
  graph: Graph,
  problems: ReadonlyMap<string, readonly Problem[]>,
  states: ReadonlyMap<string, NodeState> | undefined,
  selected: readonly string[],
) {
  const positions = positionsOf(graph);
  return graph.nodes.map((node): CardNode => {
    const own = problems.get(node.id) ?? [];
    const problem = own[0] && { message: own[0].message, isError: own[0].isError, count: own.length };
    const detail = describeCall(node);
    return {
      id: node.id,
      type: 'card',
      position: positions.get(node.id) ?? { x: 0, y: 0 },
      ...CARD_SIZE,
      measured: CARD_SIZE,
      selected: selected.includes(node.id),
      ariaLabel: `${node.id}: ${detail}`,
      data: {
        detail,
        problem,
        isAgent: isAgentCall(node),
        isGated: Boolean(node.fields.requires_approval),
        state: states && (states.get(node.id) ?? 'idle'),
      },
    };
  });
}

export function linesOf({ nodes, edges }: Graph, selected: readonly string[]): Edge[] {
  const ids = new Set(nodes.map(({ id }) => id));
  const drawn = edges.filter(({ source, target }) => ids.has(source) && ids.has(target));
  return [...new Map(drawn.map((edge) => [idOf(edge), edge]))].map(([id, { source, target }]) => ({
    id,
    source,
    target,
    selected: selected.includes(id),
    ariaLabel: `${source} leads to ${target}`,
    markerEnd: ARROW,
    style: selected.includes(id) ? { strokeWidth: 2.5 } : { stroke: ARROW.color },
  }));
}
