import type { Run } from '@belay/client';
import { describeShortening } from '@belay/workflow-model';
import { StateIcon } from '../diagram/node-state.tsx';
import { Badge } from '../ui/badge.tsx';
import { LongList } from '../ui/long-list.tsx';
import { formatDuration, useNow } from '../ui/time.tsx';
import { STATE_OF_STEP } from './node-states.ts';
import type { LiveStep } from './run-history.ts';
import { describeTarget } from './wording.ts';

const BARS = {
  running: 'bg-info',
  waiting: 'bg-warning',
  completed: 'bg-success/70',
  failed: 'bg-danger',
  cancelled: 'bg-input',
};

interface TimelineProps {
  readonly run: Run;
  readonly steps: readonly LiveStep[];
  readonly selected: string | undefined;
  readonly onSelect: (step: LiveStep) => void;
}

export function Timeline({ run, steps, selected, onSelect }: TimelineProps) {
  const tick = useNow(run.ended_at === null ? 500 : null);
  const start = Date.parse(steps[0]?.started_at ?? run.created_at);
  const latest = Date.parse(steps.at(-1)?.ended_at ?? steps.at(-1)?.started_at ?? run.created_at);
  const end = Math.max(run.ended_at === null ? tick : Date.parse(run.ended_at), latest, start + 1);
  const share = (ms: number) => `${(100 * ms) / (end - start)}%`;
  if (steps.length === 0) return <p className="p-16 text-center text-muted-foreground">No step has started.</p>;
  return (
    <LongList label="Timeline" items={steps} rowHeight={38}>
      {(step) => {
        const from = Date.parse(step.started_at);
        const took = Math.max(0, (step.ended_at === null ? end : Date.parse(step.ended_at)) - from);
        return (
          <button
            type="button"
            aria-pressed={step.path === selected}
            onClick={() => onSelect(step)}
            className="grid size-full grid-cols-[minmax(0,3fr)_minmax(0,1fr)_4rem] sm:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_5rem] items-center gap-4 border-b px-5 text-left text-[13px] -outline-offset-2 hover:bg-muted aria-pressed:bg-primary-soft"
          >
            <span className="flex items-center gap-2" style={{ paddingLeft: Math.min(step.depth, 5) * 16 }}>
              <StateIcon state={STATE_OF_STEP[step.status]} />
              <span className="truncate">
                {!step.isPart && <span className="mr-2 font-medium">{step.id}</span>}
                <span className="text-muted-foreground">
                  {describeShortening(step.id, step.path, step.output) ??
                    describeTarget(step) ??
                    step.agent ??
                    (step.isPart && step.path)}
                </span>
              </span>
              {step.reused && <Badge>Reused</Badge>}
              {step.reconciled && <Badge>Reconciled</Badge>}
              {step.undone && <Badge>Undone</Badge>}
              {step.warning && <Badge tone="warning">Warning</Badge>}
              {step.attempts > 1 && <Badge tone="warning">{step.attempts} attempts</Badge>}
            </span>
            <span className="relative h-2">
              <span
                className={`absolute h-full min-w-1 rounded-full ${BARS[step.status]}`}
                style={{ left: share(from - start), width: share(took) }}
              />
            </span>
            <span className="text-right text-xs whitespace-nowrap text-muted-foreground tabular-nums">
              {formatDuration(took)}
            </span>
          </button>
        );
      }}
    </LongList>
  );
}
