import '@xyflow/react/dist/style.css';
import type { Plan } from '@belay/workflow-model';
import {
  Background,
  BaseEdge,
  ControlButton,
  Controls,
  type Edge,
  type EdgeProps,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { LocateFixed } from 'lucide-react';
import { memo, use, useMemo } from 'react';
import { ARROW, FIT } from './canvas-look.ts';
import { layOut, type Point } from './layout.ts';
import { type Outline, outlinePlan } from './outline.ts';
import { MarksContext, NODE_SIZE, type NodeMarks, type StepFlowNode, StepNode } from './step-node.tsx';

/** Laying out more would hold the page up for many seconds. */
const MOST_DRAWN = { nodes: 1000, edges: 3000 };
/** A larger graph opens on its first steps, at a size that can be read. */
const MOST_FITTED = 30;
const FIRST_SCREEN = 1000;
const ERROR_ARROW = { ...ARROW, color: '#d9727a' };

type RoutedEdge = Edge<{ route: readonly Point[] }, 'routed'>;

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { routed: Routed };

interface PlanDiagramProps extends NodeMarks {
  readonly plan: Plan;
  /** For a guide: the one job to draw. */
  readonly job?: string | null | undefined;
}

/** A plan of any format, laid out automatically. It fills its parent, which must have a height. */
export function PlanDiagram({ plan, job, ...marks }: PlanDiagramProps) {
  const outline = useMemo(() => outlinePlan(plan, job), [plan, job]);
  // While the user types, the viewport is kept until the number of nodes or edges changes.
  const shape = useMemo(() => JSON.stringify([outline.nodes.length, outline.edges.length]), [outline]);
  const { nodes, edges } = outline;
  if (nodes.length === 0 || nodes.length > MOST_DRAWN.nodes || edges.length > MOST_DRAWN.edges) {
    return (
      <p className="grid h-full place-items-center p-8 text-center text-muted-foreground">
        {nodes.length === 0
          ? 'There are no steps to draw.'
          : `With ${nodes.length} steps and ${edges.length} links, this is too large to draw.`}
      </p>
    );
  }
  return (
    <MarksContext value={marks}>
      <Canvas key={shape} outline={outline} />
    </MarksContext>
  );
}

const Canvas = memo(function Canvas({ outline }: { readonly outline: Outline }) {
  const { nodes, edges } = useMemo(() => draw(outline), [outline]);
  const isLarge = nodes.length > MOST_FITTED;
  const first = isLarge ? nodes.filter(({ position }) => position.y < FIRST_SCREEN) : undefined;
  return (
    <ReactFlow
      aria-label="Diagram of the steps"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      onlyRenderVisibleElements={isLarge}
      minZoom={0.05}
      fitView
      fitViewOptions={{ ...FIT, nodes: first, minZoom: isLarge ? 0.6 : 0.2 }}
    >
      <Background gap={20} />
      <Controls showInteractive={false} fitViewOptions={FIT} className="overflow-hidden rounded-lg border">
        {isLarge && <FindActive />}
      </Controls>
    </ReactFlow>
  );
});

/** Goes to a step that needs a person, else to one that has failed, else to one that is running. */
function FindActive() {
  const { fitView } = useReactFlow();
  const marked = [...(use(MarksContext).states ?? [])];
  const [id] = ['waiting', 'error', 'running'].flatMap(
    (wanted) => marked.find(([, state]) => state === wanted)?.[0] ?? [],
  );
  if (id === undefined) return null;
  const label = 'Go to the current step';
  return (
    <ControlButton title={label} aria-label={label} onClick={() => void fitView({ nodes: [{ id }], maxZoom: 0.8 })}>
      <LocateFixed className="fill-none!" />
    </ControlButton>
  );
}

function draw({ nodes, edges }: Outline): { nodes: StepFlowNode[]; edges: RoutedEdge[] } {
  const { positions, routes } = layOut(
    nodes.map(({ id }) => id),
    edges,
    NODE_SIZE,
  );
  return {
    nodes: nodes.map((step) => ({
      id: step.id,
      type: 'step',
      position: positions.get(step.id) ?? { x: 0, y: 0 },
      ...NODE_SIZE,
      data: { step },
    })),
    edges: edges.map(({ source, target, onError }, index) => ({
      id: `edge ${index}`,
      type: 'routed',
      source,
      target,
      ariaLabel: `${source} leads to ${target}${onError ? ' if it fails' : ''}`,
      data: { route: routes[index] ?? [] },
      markerEnd: onError ? ERROR_ARROW : ARROW,
      style: onError
        ? { stroke: ERROR_ARROW.color, strokeDasharray: '4 4' }
        : { stroke: ARROW.color, strokeOpacity: 0.7 },
    })),
  };
}

/** A curve that bends at each inner point of the route. */
function Routed({ data, markerEnd, style }: EdgeProps<RoutedEdge>) {
  const route = data?.route ?? [];
  const path = route.map(({ x, y }, index) => {
    const next = route[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return <BaseEdge path={path.join('')} markerEnd={markerEnd} style={style} interactionWidth={0} />;
}
