import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { Bot, CircleAlert, ShieldCheck, TriangleAlert, Wrench } from 'lucide-react';
import { memo } from 'react';
import { twMerge } from 'tailwind-merge';
import { NODE_STATES, type NodeState, StateIcon } from '../../diagram/node-state.tsx';
import { TONES } from '../../ui/badge.tsx';

export type CardNode = Node<
  {
    detail: string;
    isAgent: boolean;
    isGated: boolean;
    state: NodeState | undefined;
    problem: { readonly message: string; readonly isError: boolean; readonly count: number } | undefined;
  },
  'card'
>;

const HANDLE = 'size-3! border-2! after:absolute after:-inset-2 hover:bg-primary!';

export const NodeCard = memo(function NodeCard({ id, data, selected }: NodeProps<CardNode>) {
  const { detail, isAgent, isGated, state, problem } = data;
  const Icon = isAgent ? Bot : Wrench;
  const Alert = problem?.isError ? CircleAlert : TriangleAlert;
  return (
    <>
      <div
        data-step={id}
        data-state={state}
        className={twMerge(
          'flex size-full items-center gap-2.5 rounded-xl border-[1.5px] bg-card px-2.5 text-foreground shadow-xs outline-offset-4 outline-primary [:focus-visible>&]:outline-2',
          selected && 'border-primary ring-3 ring-primary/25',
          state && state !== 'idle' && NODE_STATES[state].border,
          problem?.isError && 'border-danger',
        )}
      >
        <span
          className={`grid size-8 shrink-0 place-items-center rounded-lg ${TONES[state === 'completed' ? 'success' : 'neutral']}`}
        >
          <Icon className="size-4" />
        </span>
        <span className="min-w-0 flex-1">
          <span className="block truncate text-[13px] font-medium">{id}</span>
          <span className="block truncate text-xs text-muted-foreground">{detail}</span>
        </span>
        {isGated && <ShieldCheck role="img" aria-label="Needs approval" className="size-4 shrink-0 text-warning" />}
        {state && <StateIcon state={state} />}
      </div>
      {problem && (
        <p
          className={`pointer-events-none absolute inset-x-0 top-full mt-2 flex gap-1.5 rounded-md px-2 py-1 text-[11px]/3.5 ${TONES[problem.isError ? 'danger' : 'warning']}`}
        >
          <Alert className="mt-px size-3 shrink-0" />
          <span className="line-clamp-2 flex-1 wrap-anywhere">{problem.message}</span>
          {problem.count > 1 && <span className="font-semibold">+{problem.count - 1}</span>}
        </p>
      )}
      <Handle type="target" position={Position.Top} className={HANDLE} />
      <Handle type="source" position={Position.Bottom} className={HANDLE} />
    </>
  );
});
