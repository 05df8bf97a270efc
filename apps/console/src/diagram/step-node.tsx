import { Handle, type Node, type NodeProps, Position, useViewportStore } from '@xyflow/react';
import {
  Bot,
  Braces,
  Flag,
  GitFork,
  OctagonX,
  Radio,
  Repeat,
  Scale,
  Search,
  Sparkles,
  Split,
  Timer,
  TriangleAlert,
  UserRound,
  Workflow,
  Wrench,
} from 'lucide-react';
import { createContext, memo, use } from 'react';
import { twMerge } from 'tailwind-merge';
import { NODE_STATES, type NodeState, StateIcon } from './node-state.tsx';
import type { OutlineNode } from './outline.ts';

export const NODE_SIZE = { width: 216, height: 54 };

/** Below this zoom, a node is drawn as a plain block in its state's colour. */
const SMALLEST_READABLE = 0.3;
const FILLS = {
  idle: 'bg-border',
  undone: 'bg-border',
  pending: 'bg-input',
  waiting: 'bg-warning',
  running: 'bg-info',
  completed: 'bg-success/60',
  error: 'bg-danger',
};

const ICONS = {
  tool: Wrench,
  dangerous: TriangleAlert,
  judgement: Scale,
  model: Sparkles,
  agent: Bot,
  search: Search,
  workflow: Workflow,
  person: UserRound,
  event: Radio,
  timer: Timer,
  branch: Split,
  set: Braces,
  loop: Repeat,
  parallel: GitFork,
  fail: OctagonX,
  end: Flag,
};

export interface NodeMarks {
  /** By step id. Without it, no states are drawn. */
  readonly states?: ReadonlyMap<string, NodeState> | undefined;
  /** The state of a node that `states` leaves out. Default: idle. */
  readonly unreached?: NodeState | undefined;
  /** From 0 to 1, by step id. */
  readonly progress?: ReadonlyMap<string, number> | undefined;
  readonly selected?: string | null | undefined;
  /** Must keep its identity between renders, or every node is drawn again. */
  readonly onSelect?: ((node: OutlineNode) => void) | undefined;
}

/** States are passed by context, so that an update does not give React Flow new nodes to measure. */
export const MarksContext = createContext<NodeMarks>({});

export type StepFlowNode = Node<{ step: OutlineNode }, 'step'>;

export function StepNode({ data: { step } }: NodeProps<StepFlowNode>) {
  const { states, unreached = 'idle', progress, selected, onSelect } = use(MarksContext);
  const state = states && (states.get(step.id) ?? unreached);
  const isFar = useViewportStore(({ transform: [, , zoom] }) => zoom < SMALLEST_READABLE);
  return (
    <StepCard
      {...{ step, state, onSelect, isFar }}
      progress={progress?.get(step.id)}
      isSelected={selected === step.id}
    />
  );
}

interface CardProps extends Pick<NodeMarks, 'onSelect'> {
  readonly step: OutlineNode;
  readonly state: NodeState | undefined;
  readonly progress: number | undefined;
  readonly isSelected: boolean;
  readonly isFar: boolean;
}

const StepCard = memo(function StepCard({ step, state, progress, isSelected, isFar, onSelect }: CardProps) {
  const Icon = ICONS[step.kind];
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={false} className="invisible" />
      <button
        type="button"
        data-step={step.id}
        data-state={state}
        title={`${step.id}: ${step.detail}`}
        aria-pressed={isSelected}
        onClick={() => onSelect?.(step)}
        className={twMerge(
          'pointer-events-auto relative flex size-full items-center gap-2.5 overflow-hidden rounded-xl border-[1.5px] bg-card px-2.5 text-left text-foreground shadow-xs',
          state && NODE_STATES[state].border,
          isFar && ['*:hidden', FILLS[state ?? 'pending']],
          isSelected && 'ring-3 ring-primary/35',
        )}
      >
        <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-muted text-muted-foreground">
          <Icon className="size-4" />
        </span>
        <span className="min-w-0 flex-1">
          <span className={`block truncate text-[13px] font-medium ${state === 'idle' ? 'text-muted-foreground' : ''}`}>
            {step.id}
          </span>
          <span className="block truncate text-xs text-muted-foreground">{step.detail}</span>
        </span>
        {state && <StateIcon state={state} />}
        {progress !== undefined && (
          <span className="absolute bottom-0 left-0 h-1 bg-info" style={{ width: `${progress * 100}%` }} />
        )}
      </button>
      <Handle type="source" position={Position.Bottom} isConnectable={false} className="invisible" />
    </>
  );
});
