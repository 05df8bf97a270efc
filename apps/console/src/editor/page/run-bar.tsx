import type { Json, Plan } from '@belay/workflow-model';
import { X } from 'lucide-react';
import { useEffect } from 'react';
import { Link } from 'react-router';
import type { NodeState } from '../../diagram/node-state.tsx';
import { markNodes } from '../../runs/node-states.ts';
import { StatusBadge } from '../../runs/run-status.tsx';
import { useLiveRun } from '../../runs/use-live-run.ts';
import { describeDone } from '../../runs/wording.ts';
import { Button } from '../../ui/button.tsx';
import { ErrorNotice } from '../../ui/states.tsx';

/** The run that was last started from the editor, by step id. */
export interface TrialRun {
  readonly states: ReadonlyMap<string, NodeState>;
  readonly outcomes: ReadonlyMap<string, { readonly output: Json; readonly error: string | undefined }>;
}

interface RunBarProps {
  readonly id: string;
  readonly format: Plan['format'];
  readonly isOutdated: boolean;
  readonly onProgress: (run: TrialRun | undefined) => void;
  readonly onClose: () => void;
}

export function RunBar({ id, format, isOutdated, onProgress, onClose }: RunBarProps) {
  const { status, steps, error, reconnect } = useLiveRun(id);
  useEffect(() => {
    const ended = steps.filter((step) => step.status === 'completed' || step.status === 'failed');
    const outcomes = new Map(ended.map((step) => [step.id, { output: step.output, error: step.error?.message }]));
    onProgress({ states: markNodes(format, steps).states, outcomes });
    return () => onProgress(undefined);
  }, [steps, format, onProgress]);
  const failed = status === 'failed' ? steps.findLast((step) => step.error) : undefined;
  const news = failed ? `${failed.id}: ${failed.error?.message}` : describeDone(steps);
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-3 border-b bg-card px-4 text-[13px]">
        <span role="status" aria-label="Run status" className="flex">
          <StatusBadge status={status} />
        </span>
        <p title={news} className="truncate">
          {news}
        </p>
        {isOutdated && <p className="shrink-0 text-muted-foreground">The draft has changed since.</p>}
        <Link to={`/runs/${encodeURIComponent(id)}`} className="link ml-auto shrink-0">
          {status === 'waiting' ? 'Answer it on the run’s page' : 'Open the run'}
        </Link>
        <Button variant="ghost" size="icon" aria-label="Hide the run" className="size-7" onClick={onClose}>
          <X />
        </Button>
      </div>
      <ErrorNotice error={error} onRetry={reconnect} className="rounded-none" />
    </>
  );
}
