import type { RunStatus, RunSummary } from '@belay/client';
import { formatCost } from '@belay/workflow-model';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Activity, Play, SearchX, X } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { Link } from 'react-router';
import { take, workflowsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { useAddress } from '../shell/use-address.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Select } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Ago, Elapsed } from '../ui/time.tsx';
import { describeCall, describeWorkflowId, gatewayCallOf } from './gateway-call.ts';
import { Labels } from './labels.tsx';
import { StatusBadge } from './run-status.tsx';
import { describeQueue, shortId } from './wording.ts';

const StartRunDialog = lazy(async () => ({ default: (await import('./start-run-dialog.tsx')).StartRunDialog }));

const PAGE = 50;
const GROUPS: readonly { id: string; label: string; statuses?: RunStatus[] }[] = [
  { id: '', label: 'All' },
  { id: 'queued', label: 'Queued', statuses: ['queued'] },
  { id: 'running', label: 'Running', statuses: ['running', 'cancelling'] },
  { id: 'waiting', label: 'Waiting', statuses: ['waiting'] },
  { id: 'failed', label: 'Failed', statuses: ['failed'] },
  { id: 'completed', label: 'Completed', statuses: ['completed'] },
  { id: 'cancelled', label: 'Cancelled', statuses: ['cancelled'] },
];
const PERIODS = [
  { id: '', label: 'Any time', hours: 0 },
  { id: 'hour', label: 'Last hour', hours: 1 },
  { id: 'day', label: 'Last 24 hours', hours: 24 },
  { id: 'week', label: 'Last 7 days', hours: 168 },
];

/** The filters are in the address, so a view can be bookmarked: `?status=failed&workflow=ID&since=day&label=order:7`. */
export default function RunList() {
  const { client, can } = useSession();
  const [params, change] = useAddress();
  const [most, setMost] = useState(PAGE);
  const [isStarting, setStarting] = useState(false);
  const group = GROUPS.find(({ id }) => id === params.get('status'));
  const period = PERIODS.find(({ id }) => id === params.get('since'));
  const workflow = params.get('workflow') || undefined;
  const label = params.get('label') || undefined;
  const runs = useQuery({
    queryKey: ['runs', group?.id, period?.id, workflow, label, most],
    queryFn: () => {
      const since = period?.hours ? new Date(Date.now() - period.hours * 3_600_000).toISOString() : undefined;
      const query = { status: group?.statuses, workflow_id: workflow, label, created_after: since };
      return take(client.runs.list({ ...query, limit: Math.min(most + 1, 1000) }), most + 1);
    },
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
  });
  const names = new Map(useQuery(workflowsQuery(client)).data?.map(({ id, name }) => [id, name]));
  const ids = new Set([
    ...names.keys(),
    ...(runs.data ?? []).map((run) => run.workflow_id),
    ...(workflow ? [workflow] : []),
  ]);
  const filter = (changes: Readonly<Record<string, string>>) => {
    setMost(PAGE);
    change(changes, { push: true });
  };
  const start = can('run') && (
    <Button variant="primary" onClick={() => setStarting(true)}>
      <Play /> Start a run
    </Button>
  );
  const nothing =
    group?.id || period?.id || workflow || label ? (
      <Empty
        icon={SearchX}
        title="No run matches"
        action={
          <Button onClick={() => filter({ status: '', workflow: '', since: '', label: '' })}>Clear the filters</Button>
        }
      >
        Try another status, workflow or period.
      </Empty>
    ) : (
      <Empty
        icon={Activity}
        title="Nothing has run yet"
        action={<LinkButton to="/workflows">Go to the workflows</LinkButton>}
      >
        Start a workflow here, with <code>belay run</code> or over the API, and its run shows up as it happens.
      </Empty>
    );
  return (
    <Page title="Runs" description="Every run in this namespace, newest first." actions={start}>
      <div className="mb-4 flex flex-wrap items-center gap-2">
        <Tabs
          label="Status"
          tabs={GROUPS}
          value={group?.id ?? ''}
          onChange={(id) => filter({ status: id })}
          className="mr-auto max-w-full overflow-x-auto"
        />
        {label && (
          <Button aria-label={`Stop filtering by the label ${label}`} onClick={() => filter({ label: '' })}>
            <span className="max-w-48 truncate">{label}</span> <X />
          </Button>
        )}
        <Select
          aria-label="Workflow"
          className="w-48"
          value={workflow ?? ''}
          onChange={({ target }) => filter({ workflow: target.value })}
        >
          <option value="">All workflows</option>
          {[...ids].map((id) => (
            <option key={id} value={id}>
              {names.get(id) ?? describeWorkflowId(id)}
            </option>
          ))}
        </Select>
        <Select
          aria-label="Period"
          className="w-36"
          value={period?.id ?? ''}
          onChange={({ target }) => filter({ since: target.value })}
        >
          {PERIODS.map(({ id, label: text }) => (
            <option key={id} value={id}>
              {text}
            </option>
          ))}
        </Select>
      </div>
      <Loaded query={runs} what="the runs">
        {(found) =>
          found.length === 0 ? (
            nothing
          ) : (
            <>
              <Table
                label="Runs"
                className="max-sm:[&_tr>:nth-child(n+4)]:hidden"
                columns={[
                  'Workflow',
                  'Status',
                  'Started',
                  'Duration',
                  ...(found.some(hasCost) ? ['Cost'] : []),
                  'By',
                  'Run',
                ]}
              >
                {found.slice(0, most).map((run) => (
                  <Row
                    key={run.id}
                    run={run}
                    showsCost={found.some(hasCost)}
                    name={run.revision === null ? undefined : names.get(run.workflow_id)}
                  />
                ))}
              </Table>
              {found.length > most && (
                <Button className="mx-auto mt-4 flex" onClick={() => setMost(most + PAGE)}>
                  Show older runs
                </Button>
              )}
            </>
          )
        }
      </Loaded>
      <Suspense>
        {isStarting && (
          <StartRunDialog
            workflow={workflow && names.has(workflow) ? { workflow_id: workflow } : undefined}
            onClose={() => setStarting(false)}
          />
        )}
      </Suspense>
    </Page>
  );
}

const hasCost = (run: RunSummary) => run.usage?.cost !== undefined;

interface RowProps {
  readonly run: RunSummary;
  readonly name: string | undefined;
  readonly showsCost: boolean;
}

function Row({ run, name, showsCost }: RowProps) {
  const call = gatewayCallOf(run);
  const queued = run.queued_for && describeQueue(run.queued_for);
  const note =
    run.error?.message ??
    queued ??
    (run.undo_of ? 'Undoes a child run' : run.retry_of ? 'A retry' : run.parent_id ? 'A child run' : run.job);
  return (
    <tr className="h-13">
      <td className="w-2/5 max-w-0 min-w-28 sm:min-w-44 py-1!">
        <Link to={`/runs/${run.id}`} className="block truncate font-medium after:absolute after:inset-0">
          {call?.title ?? name ?? run.workflow_id}
        </Link>
        {call && (
          <p className="line-clamp-2 wrap-anywhere text-xs text-muted-foreground">
            {describeCall(call, run.started_by)}
          </p>
        )}
        {note && <p className="truncate text-xs text-muted-foreground">{note}</p>}
        <Labels labels={call?.labels ?? run.labels} most={3} />
      </td>
      <td>
        <StatusBadge status={run.status} />
      </td>
      <td className="text-muted-foreground">
        <Ago at={run.created_at} />
      </td>
      <td className="text-muted-foreground">
        {run.status !== 'queued' && <Elapsed from={run.created_at} to={run.ended_at} />}
      </td>
      {showsCost && (
        <td className="text-muted-foreground tabular-nums">
          {run.usage?.cost !== undefined && formatCost(run.usage.cost)}
        </td>
      )}
      <td className="max-w-40 truncate text-muted-foreground">{run.started_by}</td>
      <td className="font-mono text-xs text-muted-foreground">{shortId(run.id)}</td>
    </tr>
  );
}
