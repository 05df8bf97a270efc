import type { JsonObject, Plan, ToolCatalog } from '@belay/workflow-model';
import { ReactFlowProvider } from '@xyflow/react';
import { FileWarning } from 'lucide-react';
import { useCallback, useMemo, useState } from 'react';
import type { Point } from '../../diagram/layout.ts';
import { Button } from '../../ui/button.tsx';
import { Empty, Notice } from '../../ui/states.tsx';
import type { Draft } from '../drafts/draft.ts';
import { ProblemList } from '../page/problem-list.tsx';
import type { TrialRun } from '../page/run-bar.tsx';
import type { Problem } from '../page/use-findings.ts';
import { rewrite } from '../rewrite/rewrite.ts';
import { Canvas } from './canvas.tsx';
import { addNode, type Change, connect, freeId, freePlace } from './edits.ts';
import { type Graph, positionsOf, readGraph, wordOf, writeGraph } from './graph-document.ts';
import { NodePanel } from './node-panel.tsx';
import { Palette } from './palette.tsx';
import { WorkflowPanel } from './workflow-panel.tsx';

/** With more nodes, every keystroke and every layout would freeze the page. */
const MOST_NODES = 1000;

interface GraphEditorProps {
  readonly draft: Draft;
  readonly source: string;
  readonly plan: Plan | undefined;
  readonly tools: { readonly catalog: ToolCatalog | undefined; readonly error: unknown };
  readonly problems: readonly Problem[];
  readonly advice: readonly Problem[];
  readonly run: TrialRun | undefined;
  readonly onShowSource: (at?: Problem) => void;
}

export default function GraphEditor(props: GraphEditorProps) {
  const graph = useMemo(() => readGraph(props.source), [props.source]);
  if (!graph || graph.nodes.length > MOST_NODES) {
    const action = <Button onClick={() => props.onShowSource(props.problems[0])}>Open the source</Button>;
    return (
      <div className="flex-1 p-8">
        <Empty icon={FileWarning} title="This graph cannot be drawn" action={action}>
          {graph
            ? `It has more than ${MOST_NODES} nodes.`
            : (props.problems[0]?.message ?? 'Each node needs an id of its own.')}
        </Empty>
      </div>
    );
  }
  return (
    <ReactFlowProvider>
      <Workbench {...props} graph={graph} />
    </ReactFlowProvider>
  );
}

function Workbench({
  draft,
  source,
  plan,
  graph,
  tools,
  problems,
  advice,
  run,
  onShowSource,
}: GraphEditorProps & { graph: Graph }) {
  const [chosen, setChosen] = useState<readonly string[]>([]);
  const [loss, setLoss] = useState<{ source: string; comments: readonly string[] }>();
  const [sought, setSought] = useState<Point>();
  const selected = useMemo(() => chosen.filter((id) => graph.nodes.some((node) => node.id === id)), [chosen, graph]);
  const node = selected.length === 1 ? graph.nodes.find(({ id }) => id === selected[0]) : undefined;
  const byNode = useMemo(() => Map.groupBy(problems, (problem) => nodeOf(graph, problem) ?? ''), [graph, problems]);

  // It reads the draft afresh, since one gesture may make two changes between renders.
  const change = useCallback<Change>(
    (edit, gesture) => {
      const text = draft.get().source;
      const before = readGraph(text);
      if (!before) return;
      const { source: next, lostComments } = rewrite(text, before.top, writeGraph(edit(before)));
      draft.edit(next, lostComments.length > 0 ? undefined : gesture);
      if (lostComments.length > 0) setLoss({ source: next, comments: lostComments });
    },
    [draft],
  );
  const add = useCallback(
    (fields: JsonObject, at?: Point, after?: string) =>
      change((now) => {
        const id = freeId(now, wordOf(fields.id) || wordOf(fields.tool) || 'agent_task');
        const position = at ?? freePlace(now, after);
        setChosen([id]);
        if (!at) setSought(position);
        const added = addNode(now, id, fields, position);
        return after === undefined ? added : connect(added, { source: after, target: id });
      }),
    [change],
  );
  const addNext = useCallback((fields: JsonObject) => add(fields, undefined, node?.id), [add, node?.id]);

  const show = (problem: Problem) => {
    const id = nodeOf(graph, problem);
    if (id === undefined) return onShowSource(problem);
    setChosen([id]);
    setSought(positionsOf(graph).get(id));
  };
  return (
    // Where three columns do not fit, the canvas comes first, then the form, then the tools.
    <div className="flex min-h-0 flex-1 max-wide:flex-col max-wide:overflow-y-auto">
      <Palette {...tools} onAdd={addNext} />
      <div className="flex min-w-0 flex-1 flex-col max-wide:min-h-[55dvh]">
        {loss?.comments.some((comment) => !source.includes(comment) || loss.source === source) && (
          <Notice
            tone="warning"
            title="A change removed these comments from the source"
            className="rounded-none"
            action={
              <Button
                size="sm"
                className="text-foreground"
                onClick={loss.source === source ? draft.undo : () => setLoss(undefined)}
              >
                {loss.source === source ? 'Undo the change' : 'Dismiss'}
              </Button>
            }
          >
            <p className="line-clamp-4 font-mono text-xs whitespace-pre-wrap">{loss.comments.join('\n')}</p>
          </Notice>
        )}
        <div className="flex min-h-0 flex-1">
          <Canvas
            {...{ graph, change, selected, sought }}
            problems={byNode}
            states={run?.states}
            onSelect={setChosen}
            onDrop={add}
          />
        </div>
        {graph.nodes.length > 0 && <ProblemList problems={problems} advice={advice} onShow={show} />}
      </div>
      <section
        aria-label={node ? 'Node' : 'Workflow'}
        className="relative shrink-0 overflow-auto bg-card max-wide:border-y wide:w-80 wide:border-l"
      >
        {node ? (
          <NodePanel
            // A node keeps its index when it is renamed, and its form keeps the focus.
            key={`${graph.nodes.indexOf(node)} of ${graph.nodes.length}`}
            {...{ graph, plan, node, run, change }}
            catalog={tools.catalog}
            problems={byNode.get(node.id) ?? []}
            onSelect={(id) => setChosen(id === undefined ? [] : [id])}
            onDuplicate={() => add(node.fields)}
          />
        ) : (
          <WorkflowPanel graph={graph} change={change} />
        )}
      </section>
    </div>
  );
}

/** A faulty edge counts against the node that it leads to. */
function nodeOf({ nodes, edges }: Graph, { path }: Problem): string | undefined {
  const [, list, index] = /^(nodes|edges)\[(\d+)\]/.exec(path) ?? [];
  if (list !== 'edges') return nodes[Number(index)]?.id;
  return nodes.find(({ id }) => id === edges[Number(index)]?.target)?.id;
}
