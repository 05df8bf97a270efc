import { formatCost } from '@belay/workflow-model';
import { useQuery } from '@tanstack/react-query';
import { Bot, Info, Sparkles, Workflow, Wrench } from 'lucide-react';
import { useMemo } from 'react';
import { Link } from 'react-router';
import { useSession } from '../api/session.ts';
import { StateIcon } from '../diagram/node-state.tsx';
import { LongList } from '../ui/long-list.tsx';
import { STATE_OF_STEP } from './node-states.ts';
import type { LiveStep } from './run-history.ts';
import { detailOf, type TeamRow, teamRows, titleOf } from './team-rows.ts';
import { describeUsage, shortId } from './wording.ts';

const ICONS = { agent: Bot, turn: Sparkles, tool: Wrench, workflow: Workflow, note: Info };
const LONGEST_LINE = 300;
const CHILD_POLL_MS = 2000;

interface TeamProps {
  readonly runId: string;
  readonly steps: readonly LiveStep[];
  readonly selected: string | undefined;
  readonly onSelect: (step: LiveStep) => void;
}

/** Who asked whom, as a tree. */
export function Team({ runId, steps, selected, onSelect }: TeamProps) {
  const rows = useMemo(() => teamRows(steps), [steps]);
  const children = useChildren(runId, rows);
  return (
    <LongList label="Team" items={rows} rowHeight={52}>
      {(row) => {
        const { step, kind, depth, usage } = row;
        const Icon = ICONS[kind];
        const isWriting = step.text !== '' && step.ended_at === null;
        const child = children.get(step.path);
        const isWaiting = step.ended_at === null && child?.status === 'waiting';
        return (
          <div className="flex size-full">
            <button
              type="button"
              aria-pressed={step.path === selected}
              onClick={() => onSelect(step)}
              className="flex min-w-0 flex-1 items-center gap-2 px-3 text-left text-[13px] -outline-offset-2 hover:bg-muted aria-pressed:bg-primary-soft sm:px-5"
            >
              {Array.from({ length: depth }, (_, level) => (
                <span key={level} className="ml-2 h-full shrink-0 border-l border-input sm:w-2" />
              ))}
              <StateIcon state={STATE_OF_STEP[isWaiting ? 'waiting' : step.status]} />
              <span className="min-w-0 flex-1">
                <span className="flex items-center gap-1.5">
                  <Icon
                    className={`size-3.5 shrink-0 ${kind === 'agent' ? 'text-primary' : 'text-muted-foreground'}`}
                  />
                  <span className={`truncate ${kind === 'agent' ? 'font-semibold' : ''}`}>{titleOf(row)}</span>
                </span>
                {isWriting ? (
                  <span className="flex justify-end overflow-hidden text-xs whitespace-nowrap text-primary">
                    <span className="grow">{step.text.slice(-LONGEST_LINE)}</span>
                  </span>
                ) : (
                  <span className={`block truncate text-xs ${step.error ? 'text-danger' : 'text-muted-foreground'}`}>
                    {(step.error?.message ?? (isWaiting ? `Waiting: ${detailOf(row)}` : detailOf(row))).slice(
                      0,
                      LONGEST_LINE,
                    )}
                  </span>
                )}
              </span>
              {usage && (
                <span title={describeUsage(usage)} className="text-right text-xs text-muted-foreground tabular-nums">
                  <span className="block">
                    {(usage.input_tokens + usage.output_tokens).toLocaleString('en')} tokens
                  </span>
                  {usage.cost !== undefined && <span className="block">cost {formatCost(usage.cost)}</span>}
                </span>
              )}
            </button>
            {child && (
              <Link to={`/runs/${child.id}`} className="link shrink-0 self-center px-3 text-xs sm:pr-5">
                Run {shortId(child.id)}
              </Link>
            )}
          </div>
        );
      }}
    </LongList>
  );
}

/** The child runs, by their steps' paths. A run's updates do not say when a child waits, so that is polled. */
function useChildren(runId: string, rows: readonly TeamRow[]) {
  const { client } = useSession();
  const calls = rows.filter(({ kind }) => kind === 'workflow');
  const open = calls.filter(({ step }) => step.ended_at === null).length;
  const { data } = useQuery({
    queryKey: ['run', runId, 'children', calls.length, open],
    queryFn: () => client.runs.get(runId),
    enabled: calls.length > 0,
    placeholderData: (previous) => previous,
    refetchInterval: open > 0 && CHILD_POLL_MS,
  });
  return new Map(data?.steps.map(({ path, child }) => [path, child]));
}
