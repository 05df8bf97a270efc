import { isJsonObject } from '@belay/workflow-model';
import { useQuery } from '@tanstack/react-query';
import { MessagesSquare } from 'lucide-react';
import { take } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import type { LiveStep } from '../runs/run-history.ts';
import { LinkButton } from '../ui/button.tsx';

/** It shows only once the workflow has a thread. */
export function WorkflowThreadsLink({ id }: { readonly id: string }) {
  const { client } = useSession();
  const { data } = useQuery({
    queryKey: ['threads', 'first', id],
    queryFn: () => take(client.threads.list({ workflow_id: id, limit: 1 }), 1),
  });
  if (!data?.length) return null;
  return (
    <LinkButton variant="ghost" to={`/threads?workflow=${encodeURIComponent(id)}`}>
      <MessagesSquare /> Threads
    </LinkButton>
  );
}

/** A step takes its thread in a part named `thread`. That lies inside the step, or beside a turn or call of it. */
export function StepThreadLink({ step, visits }: { readonly step: LiveStep; readonly visits: readonly LiveStep[] }) {
  const taken = visits.find(({ path, isPart }) => {
    if (!isPart || !path.endsWith('/thread')) return false;
    return path.startsWith(`${step.path}/`) || step.path.startsWith(path.slice(0, -'thread'.length));
  })?.output;
  if (!isJsonObject(taken) || typeof taken.id !== 'string') return null;
  return (
    <LinkButton to={`/threads/${taken.id}`}>
      <MessagesSquare /> Open the thread
    </LinkButton>
  );
}
