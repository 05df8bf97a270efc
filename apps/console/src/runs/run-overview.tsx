import type { Run } from '@belay/client';
import { Link } from 'react-router';
import { CodeBlock } from '../ui/code.tsx';
import { Facts, Section } from '../ui/facts.tsx';
import { Notice } from '../ui/states.tsx';
import { describeUsage, shortId } from './wording.ts';

const runLink = (id: string | null) =>
  id && (
    <Link to={`/runs/${id}`} className="link">
      Run {shortId(id)}
    </Link>
  );

export function RunOverview({ run, onShowStep }: { readonly run: Run; readonly onShowStep: (id: string) => void }) {
  const { error } = run;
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
      {error && (
        <Notice tone="danger" title={title}>
          <p className="line-clamp-12 whitespace-pre-wrap">{error.message}</p>
        </Notice>
      )}
      {run.warning && <Notice tone="warning">{run.warning}</Notice>}
      <Facts
        facts={{
          Workflow:
            run.revision === null ? (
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
          Started: new Date(run.created_at).toLocaleString(),
          Usage: run.usage && describeUsage(run.usage),
          'Retry of': runLink(run.retry_of),
          'Child of': runLink(run.parent_id),
          Id: <span className="font-mono text-xs select-all">{run.id}</span>,
        }}
      />
      {run.status === 'completed' && (
        <Section title="Output">
          <CodeBlock label="Run output" value={run.output} />
        </Section>
      )}
      <Section title="Input">
        <CodeBlock label="Run input" value={run.input} />
      </Section>
    </section>
  );
}
