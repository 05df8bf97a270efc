import type { Run } from '@belay/client';
import { describeBudget } from '@belay/workflow-model';
import { Link, useSearchParams } from 'react-router';
import { useSession } from '../api/session.ts';
import { CodeBlock } from '../ui/code.tsx';
import { Facts, Section } from '../ui/facts.tsx';
import { Notice } from '../ui/states.tsx';
import type { GatewayCall } from './gateway-call.ts';
import { Labels } from './labels.tsx';
import { describeQueue, describeUsage, shortId } from './wording.ts';

const runLink = (id: string | null) =>
  id && (
    <Link to={`/runs/${id}`} className="link">
      Run {shortId(id)}
    </Link>
  );

export function QueueNotice({ queue }: { readonly queue: NonNullable<Run['queued_for']> }) {
  return (
    <Notice tone="info" title="Queued">
      <p>{describeQueue(queue)}. It starts when its turn comes.</p>
      {queue.held_by?.map((id) => (
        <p key={id}>Under way: {runLink(id)}</p>
      ))}
    </Notice>
  );
}

/** Its page shows nothing to a key without the run scope. */
function Origin({ call: { name, page } }: { readonly call: GatewayCall }) {
  if (!useSession().can('run')) return name;
  return (
    <Link to={page} className="link">
      {name}
    </Link>
  );
}

interface OverviewProps {
  readonly run: Run;
  /** If the run is one, its input, output and error are shown beside the overview. */
  readonly call: GatewayCall | undefined;
  readonly onShowStep: (id: string) => void;
}

export function RunOverview({ run, call, onShowStep }: OverviewProps) {
  const { error } = run;
  const labels = call?.labels ?? run.labels;
  const [params] = useSearchParams();
  const failedAt = error?.step;
  const title = failedAt ? (
    <>
      Failed at{' '}
      <button type="button" className="underline underline-offset-2" onClick={() => onShowStep(failedAt)}>
        {failedAt}
      </button>
    </>
  ) : (
    'Failed'
  );
  return (
    <section aria-label="Run" className="space-y-4">
      <h2 className="font-semibold">Overview</h2>
      {params.has('duplicate') && (
        <Notice tone="info" title="No new run started">
          Your launch was a duplicate. This earlier run has the same idempotency key, and its input counts.
        </Notice>
      )}
      {run.undo_reason && (
        <Notice tone="warning" title="Why it is being undone">
          <p className="line-clamp-12 whitespace-pre-wrap">{run.undo_reason}</p>
        </Notice>
      )}
      {error && !call && (
        <Notice tone="danger" title={title}>
          <p className="line-clamp-12 whitespace-pre-wrap">{error.message}</p>
        </Notice>
      )}
      {run.compensation?.status === 'completed' && (
        <Notice tone="info" title="Undone">
          Each compensation of this run was made.
        </Notice>
      )}
      {run.compensation?.status === 'failed' && (
        <Notice tone="danger" title="Not fully undone">
          Some of this run's effects may still be in place. The timeline marks the steps that were undone.
        </Notice>
      )}
      {run.warning && <Notice tone="warning">{run.warning}</Notice>}
      <Facts
        facts={{
          ...(call && {
            [call.kind]: <Origin call={call} />,
            Tool: call.noun === 'call' && call.title,
            Caller: run.started_by,
          }),
          Workflow: call ? null : run.revision === null ? (
            `${run.workflow_id}, sent with the run`
          ) : (
            <>
              <Link to={`/workflows/${encodeURIComponent(run.workflow_id)}`} className="link">
                {run.workflow_id}
              </Link>
              , revision {run.revision}
            </>
          ),
          Job: run.job,
          Labels: Object.keys(labels).length > 0 ? <Labels labels={labels} /> : null,
          [run.status === 'queued' ? 'Queued' : 'Started']: new Date(run.created_at).toLocaleString(),
          Usage: run.usage && describeUsage(run.usage),
          Budget: run.budget && describeBudget(run.budget),
          'Retry of': run.undo_of ? null : runLink(run.retry_of),
          Undoes: runLink(run.undo_of ?? null),
          'Child of': runLink(run.parent_id),
          Id: <span className="font-mono text-xs select-all">{run.id}</span>,
        }}
      />
      {run.status === 'completed' && !call && (
        <Section title="Output">
          <CodeBlock label="Run output" value={run.output} />
        </Section>
      )}
      {!call && (
        <Section title="Input">
          <CodeBlock label="Run input" value={run.input} />
        </Section>
      )}
    </section>
  );
}
