import '@xyflow/react/dist/style.css';
import { isJsonObject, type JsonObject, parseJson } from '@belay/workflow-model';
import { Background, Controls, Panel, ReactFlow, useReactFlow } from '@xyflow/react';
import { MousePointerClick, Network, Trash2 } from 'lucide-react';
import { type DragEvent, type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react';
import { FIT } from '../../diagram/canvas-look.ts';
import type { Point } from '../../diagram/layout.ts';
import type { NodeState } from '../../diagram/node-state.tsx';
import { Button } from '../../ui/button.tsx';
import type { Problem } from '../page/use-findings.ts';
import { type Change, connect, place, remove } from './edits.ts';
import { cardsOf, idOf, linesOf } from './flow-elements.ts';
import { arrange, CARD_SIZE, canConnect, type Graph, ROW_HEIGHT } from './graph-document.ts';
import { NodeCard } from './node-card.tsx';
import { DRAGGED_NODE } from './palette.tsx';

const NODE_TYPES = { card: NodeCard };
const MOST_ALWAYS_DRAWN = 100;
/** A larger graph opens on its first nodes, at a size that can be read. */
const MOST_FITTED = 20;

interface CanvasProps {
  readonly graph: Graph;
  readonly change: Change;
  readonly problems: ReadonlyMap<string, readonly Problem[]>;
  readonly states: ReadonlyMap<string, NodeState> | undefined;
  readonly selected: readonly string[];
  /** The corner of a card to scroll to. Passing a new object triggers the scroll. */
  readonly sought: Point | undefined;
  readonly onSelect: (update: (ids: readonly string[]) => readonly string[]) => void;
  readonly onDrop: (fields: JsonObject, at: Point) => void;
}

const toggled = (changes: readonly { id: string; selected: boolean }[]) => (ids: readonly string[]) =>
  changes.reduce((all, { id, selected }) => [...all.filter((each) => each !== id), ...(selected ? [id] : [])], ids);

export function Canvas({ graph, change, problems, states, selected, sought, onSelect, onDrop }: CanvasProps) {
  const flow = useReactFlow();
  const [frame, bin] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  // A drag reaches the document only when it ends.
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>();
  const [selectedEdges, setSelectedEdges] = useState<readonly string[]>([]);
  // React Flow would otherwise fit the view around the first node that is dropped, and move it from under the pointer.
  const [opensFitted] = useState(graph.nodes.length > 0);
  const resting = useMemo(() => cardsOf(graph, problems, states, selected), [graph, problems, states, selected]);
  const nodes = useMemo(
    () =>
      resting.map((node) =>
        dragged?.has(node.id) ? { ...node, position: dragged.get(node.id) ?? node.position } : node,
      ),
    [resting, dragged],
  );
  const edges = useMemo(() => linesOf(graph, selectedEdges), [graph, selectedEdges]);
  const [opening] = useState(() =>
    resting.length > MOST_FITTED
      ? { ...FIT, minZoom: 0.5, nodes: resting.toSorted((a, b) => a.position.y - b.position.y).slice(0, 6) }
      : FIT,
  );
  const chosenEdges = edges.filter((edge) => edge.selected);
  const hasSelection = selected.length + chosenEdges.length > 0;

  useEffect(() => {
    if (!sought) return;
    const shows = (corner: Point) => holds(frame.current, flow.flowToScreenPosition(corner));
    if (shows(sought) && shows({ x: sought.x + CARD_SIZE.width, y: sought.y + ROW_HEIGHT })) return;
    const zoom = Math.max(flow.getZoom(), 0.7);
    void flow.setCenter(sought.x + CARD_SIZE.width / 2, sought.y + CARD_SIZE.height / 2, { zoom });
  }, [sought, flow, frame]);

  const removeSelection = () => {
    change((now) => remove(now, selected, chosenEdges));
    frame.current?.focus();
  };
  const onKeyDown = ({ key }: KeyboardEvent) =>
    (key === 'Delete' || key === 'Backspace') && hasSelection && removeSelection();
  const drop = (event: DragEvent) => {
    const fields = parseJson(event.dataTransfer.getData(DRAGGED_NODE));
    if (!isJsonObject(fields)) return;
    event.preventDefault();
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    onDrop(fields, { x: x - CARD_SIZE.width / 2, y: y - CARD_SIZE.height / 2 });
  };
  const tidy = () => {
    change((now) => place(now, arrange(now.nodes, now.edges)));
    requestAnimationFrame(() => void flow.fitView(FIT));
  };
  return (
    <div
      ref={frame}
      tabIndex={-1}
      className="relative min-w-0 flex-1 outline-none"
      onKeyDown={onKeyDown}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED_NODE) && event.preventDefault()}
      onDrop={drop}
    >
      <ReactFlow
        aria-label="Canvas"
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        deleteKeyCode={null}
        minZoom={0.1}
        connectionRadius={48}
        fitView={opensFitted}
        fitViewOptions={opening}
        elevateEdgesOnSelect={false}
        onlyRenderVisibleElements={nodes.length > MOST_ALWAYS_DRAWN}
        isValidConnection={({ source, target }) => canConnect(graph, source, target)}
        onConnect={(link) => change((now) => connect(now, link))}
        onReconnect={(old, link) => {
          const kept = graph.edges.find((edge) => idOf(edge) === old.id)?.fields;
          change((now) => connect(remove(now, [], [old]), link, kept));
        }}
        onReconnectEnd={(_event, edge, _end, { toHandle }) => !toHandle && change((now) => remove(now, [], [edge]))}
        onEdgesChange={(changes) => setSelectedEdges(toggled(changes.getByType('select')))}
        onNodesChange={(changes) => {
          if (changes.getByType('select').length > 0) onSelect(toggled(changes.getByType('select')));
          const moves = changes.getByType('position');
          if (moves.length === 0) return;
          const moved = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
          const isUnderWay = moves.some(({ dragging }) => dragging);
          setDragged(isUnderWay ? moved : undefined);
          if (!isUnderWay) change((now) => place(now, moved), `move ${[...moved.keys()].join()}`);
        }}
        onNodeDragStop={(event, _node, moved) => {
          const ids = moved.map(({ id }) => id);
          const at = 'changedTouches' in event ? event.changedTouches[0] : event;
          if (at && holds(bin.current, { x: at.clientX, y: at.clientY }))
            change((now) => remove(now, ids), `move ${ids.join()}`);
        }}
      >
        <Background gap={20} />
        <Controls showInteractive={false} fitViewOptions={FIT} className="overflow-hidden rounded-lg border" />
        <Panel position="top-right" className="flex gap-2">
          {hasSelection && (
            <Button size="sm" onClick={removeSelection}>
              <Trash2 /> Delete
            </Button>
          )}
          <Button size="sm" disabled={nodes.length === 0} onClick={tidy}>
            <Network /> Tidy up
          </Button>
        </Panel>
      </ReactFlow>
      <div
        ref={bin}
        className={`pointer-events-none absolute bottom-12 left-1/2 flex -translate-x-1/2 items-center gap-2 rounded-xl border border-dashed border-danger bg-danger-soft px-5 py-3 text-danger ${dragged ? '' : 'invisible'}`}
      >
        <Trash2 className="size-4" /> Drop here to delete
      </div>
      {nodes.length === 0 && (
        <div className="pointer-events-none absolute inset-0 grid place-content-center justify-items-center gap-1 p-8 text-center">
          <MousePointerClick className="mb-2 size-6 text-muted-foreground" />
          <p className="font-semibold">Drag a tool here to begin</p>
          <p className="max-w-64 text-muted-foreground">
            Then drag from the dot under one node to the dot above the next.
          </p>
        </div>
      )}
    </div>
  );
}

function holds(element: HTMLElement | null, { x, y }: Point): boolean {
  const box = element?.getBoundingClientRect();
  return box !== undefined && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}
