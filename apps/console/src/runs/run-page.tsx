import type { Run } from '@belay/client';
import { UNDO_SUFFIX } from '@belay/workflow-model';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Ban, RotateCcw, SearchX } from 'lucide-react';
import { lazy, Suspense, useCallback, useEffect, useMemo, useState } from 'react';
import { useParams } from 'react-router';
import { openItemsQuery } from '../api/queries.ts';
import { isRefusal } from '../api/query-client.ts';
import { useSession } from '../api/session.ts';
import { nodeOfStep } from '../diagram/outline.ts';
import { ItemCard } from '../inbox/item-card.tsx';
import { useAddress } from '../shell/use-address.ts';
import { Breadcrumb } from '../ui/breadcrumb.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, ErrorNotice, Loaded, Loading, Notice } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Ago, Elapsed } from '../ui/time.tsx';
import { AwaitedEvents } from './awaited-events.tsx';
import { CallView } from './call-view.tsx';
import { gatewayCallOf } from './gateway-call.ts';
import { Log } from './log.tsx';
import { markNodes } from './node-states.ts';
import { CancelDialog, RetryDialog } from './run-actions.tsx';
import { isFinal, type LiveStep } from './run-history.ts';
import { QueueNotice, RunOverview } from './run-overview.tsx';
import { StatusBadge } from './run-status.tsx';
import { StepPanel } from './step-panel.tsx';
import { Streams } from './streams.tsx';
import { Team } from './team.tsx';
import { hasTeam } from './team-rows.ts';
import { Timeline } from './timeline.tsx';
import { useLiveRun } from './use-live-run.ts';
import { describeDone } from './wording.ts';

const PlanDiagram = lazy(async () => ({ default: (await import('../diagram/plan-diagram.tsx')).PlanDiagram }));

const VIEWS = [
  { id: 'graph', label: 'Graph' },
  { id: 'timeline', label: 'Timeline' },
  { id: 'log', label: 'Log' },
  { id: 'source', label: 'Source' },
] as const;

const TEAM_VIEWS = [VIEWS[0], { id: 'team', label: 'Team' }, ...VIEWS.slice(1)] as const;

/** A call through the gateway has no source, and its graph would be one node. */
const CALL_VIEWS = [
  { id: 'call', label: 'Call' },
  { id: 'timeline', label: 'Timeline' },
  { id: 'log', label: 'Log' },
] as const;

export default function RunPage() {
  const { id = '' } = useParams();
  const { client } = useSession();
  const query = useQuery({ queryKey: ['run', id], queryFn: () => client.runs.get(id) });
  if (query.data) return <RunView key={id} run={query.data} />;
  if (!query.error) return <Loading what="the run" />;
  return (
    <Page title="Run">
      {isRefusal(query.error, 404) ? (
        <Empty icon={SearchX} title="There is no such run" action={<LinkButton to="/runs">See the runs</LinkButton>}>
          It may belong to another namespace, or be older than runs are kept.
        </Empty>
      ) : (
        <ErrorNotice error={query.error} onRetry={query.refetch} />
      )}
    </Page>
  );
}

function RunView({ run }: { readonly run: Run }) {
  const { client, can } = useSession();
  const queries = useQueryClient();
  const live = useLiveRun(run.id);
  const [params, select] = useAddress();
  const [node, path] = [params.get('step'), params.get('path') ?? undefined];
  const [asking, setAsking] = useState<{ about: 'cancel' } | { about: 'retry'; from?: LiveStep }>();
  const hasEnded = isFinal(run.status);
  const isUndoing = !hasEnded && live.steps.some(({ id }) => id.endsWith(UNDO_SUFFIX));
  const workflow = useQuery({
    queryKey: ['run-workflow', run.id],
    queryFn: () => client.runs.workflow(run.id),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const items = useQuery({ ...openItemsQuery(client, run.id), enabled: !hasEnded });
  useEffect(() => {
    void queries.invalidateQueries({ queryKey: ['run', run.id] });
    void queries.invalidateQueries({ queryKey: ['work-items'] });
  }, [queries, run.id, live.status, live.itemChanges, isUndoing]);

  const call = gatewayCallOf(run);
  const views = call ? CALL_VIEWS : hasTeam(live.steps) ? TEAM_VIEWS : VIEWS;
  const view = (views.find(({ id }) => id === params.get('view')) ?? views[0]).id;
  const format = workflow.data?.plan.format ?? 'graph';
  const name = call?.title ?? workflow.data?.plan.name ?? run.workflow_id;
  const marks = useMemo(() => markNodes(format, live.steps), [format, live.steps]);
  const selectNode = useCallback(
    ({ id }: { id: string }) => select({ step: nodeOfStep(format, id), path: undefined }),
    [select, format],
  );
  const selectStep = (step: LiveStep) => select({ step: nodeOfStep(format, step.id), path: step.path });
  const isQueued = run.status === 'queued';
  // A retry's result would not reach the caller of a toolset, and the server refuses to retry an A2A task.
  const isRetryable = !call && !run.workflow_id.startsWith('a2a/');
  const mayRetry =
    isRetryable && hasEnded && can('run') && (run.revision !== null || can('write')) && run.parent_id === null;

  return (
    <div className="flex flex-col lg:h-full">
      <header className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b bg-card px-5 py-3">
        <div className="min-w-0 flex-1 basis-64">
          <Breadcrumb section="Runs" to="/runs" title={name}>
            <span role="status" aria-label="Run status" className="flex">
              <StatusBadge status={run.status} />
            </span>
          </Breadcrumb>
          <p className="mt-0.5 text-xs text-muted-foreground">
            {isQueued ? 'Queued' : 'Started'} <Ago at={run.created_at} /> by {run.started_by}
            {!isQueued && (
              <>
                {' · '}
                <Elapsed from={run.created_at} to={run.ended_at} />
                {!call && ` · ${describeDone(live.steps)}`}
              </>
            )}
          </p>
        </div>
        <Tabs label="View" tabs={views} value={view} onChange={(id) => select({ view: id })} />
        {!hasEnded && can('run') && (
          <Button
            disabled={run.status === 'cancelling' && !can('approve')}
            onClick={() => setAsking({ about: 'cancel' })}
          >
            <Ban /> Cancel
          </Button>
        )}
        {mayRetry && run.status !== 'completed' && (
          <Button variant="primary" onClick={() => setAsking({ about: 'retry' })}>
            <RotateCcw /> Retry
          </Button>
        )}
      </header>
      <ErrorNotice error={live.error} onRetry={live.reconnect} className="rounded-none px-5" />
      {live.isLost && !live.error && (
        <Notice tone="warning" className="rounded-none px-5">
          The connection to Belay was lost. Trying again…
        </Notice>
      )}
      {isUndoing && (
        <Notice tone="info" className="rounded-none px-5">
          This run will not complete. Its steps are being undone, latest first.
        </Notice>
      )}
      <div className="grid min-h-0 flex-1 grid-cols-1 lg:grid-cols-[minmax(0,1fr)_25rem] lg:grid-rows-1">
        <div role="tabpanel" aria-label={view} className={`min-h-0 lg:h-auto ${view === 'call' ? '' : 'h-[60dvh]'}`}>
          {view === 'call' && call && <CallView run={run} call={call} step={live.steps[0]} />}
          {view === 'timeline' && <Timeline run={run} steps={live.steps} selected={path} onSelect={selectStep} />}
          {view === 'team' && <Team runId={run.id} steps={live.steps} selected={path} onSelect={selectStep} />}
          {view === 'log' && <Log lines={live.log} onSelect={selectStep} />}
          {(view === 'graph' || view === 'source') && (
            <Loaded query={workflow} what="the workflow">
              {({ plan, source }) =>
                view === 'source' ? (
                  <div className="h-full overflow-auto p-5 [&_pre]:max-h-none">
                    <CodeBlock label="The workflow as it ran" value={source} />
                  </div>
                ) : (
                  <Suspense fallback={<Loading what="the graph" />}>
                    <PlanDiagram
                      plan={plan}
                      job={run.job}
                      {...marks}
                      unreached={hasEnded || isUndoing ? 'idle' : 'pending'}
                      selected={node}
                      onSelect={selectNode}
                    />
                  </Suspense>
                )
              }
            </Loaded>
          )}
        </div>
        {/* In one column, what needs a person comes before the view, and the details after it. */}
        <div className="relative overflow-y-auto bg-card max-lg:contents lg:border-l">
          <div className="space-y-5 bg-card p-5 empty:hidden max-lg:order-first max-lg:border-b lg:pb-0">
            {run.queued_for && <QueueNotice queue={run.queued_for} />}
            {!hasEnded &&
              items.data?.map((item) => (
                <ItemCard key={item.id} item={item} className="border-warning/50 p-4 sm:p-4" />
              ))}
            {!hasEnded && <AwaitedEvents steps={live.steps} />}
            <Streams steps={live.steps} />
          </div>
          <div className="bg-card p-5 max-lg:border-t">
            {node === null ? (
              <RunOverview run={run} call={call} onShowStep={(id) => selectNode({ id })} />
            ) : (
              <StepPanel
                key={node}
                name={node}
                visits={live.steps.filter(({ id }) => nodeOfStep(format, id) === node)}
                path={path}
                onSelect={selectStep}
                onRetry={mayRetry ? (from) => setAsking({ about: 'retry', from }) : undefined}
                onClose={() => select({ step: undefined, path: undefined })}
              />
            )}
          </div>{' '}
        </div>
      </div>
      {asking?.about === 'cancel' && <CancelDialog run={run} call={call} onClose={() => setAsking(undefined)} />}
      {asking?.about === 'retry' && <RetryDialog run={run} from={asking.from} onClose={() => setAsking(undefined)} />}
    </div>
  );
}
