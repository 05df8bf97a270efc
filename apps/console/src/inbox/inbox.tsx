import type { WorkItem } from '@belay/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { MOST_ITEMS, openItemsQuery, take, workflowsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { describeCall, gatewayCallOf } from '../runs/gateway-call.ts';
import { shortId } from '../runs/wording.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { ItemCard } from './item-card.tsx';

export default function Inbox() {
  const items = useQuery(openItemsQuery(useSession().client));
  return (
    <Page title="Inbox" description="Runs that wait for a decision or an answer." className="max-w-3xl">
      <Loaded query={items} what="the inbox">
        {(open) => <Items open={open} />}
      </Loaded>
    </Page>
  );
}

/** An item keeps its place until the page is left, and new ones come last, so nothing jumps under a finger. */
function Items({ open }: { readonly open: readonly WorkItem[] }) {
  const [listed, setListed] = useState(open);
  const added = open.filter((item) => !listed.some(({ id }) => id === item.id));
  if (added.length > 0) setListed([...listed, ...added]);
  const originOf = useOrigins(listed.length);
  return (
    <div className="space-y-4">
      {listed.map((item) => (
        <ItemCard key={item.id} item={item} isGone={!open.some(({ id }) => id === item.id)} origin={originOf(item)} />
      ))}
      {open.length >= MOST_ITEMS && (
        <p className="text-center text-muted-foreground">More are shown as these are answered.</p>
      )}
      {open.length === 0 && (
        <Empty icon={CheckCheck} title="Nothing needs you">
          Approvals, questions and calls with an unknown outcome show up here as soon as a run reaches one.
        </Empty>
      )}
    </div>
  );
}

/** One request names the workflows of all the runs that may be waiting. It is made again as items arrive. */
function useOrigins(itemCount: number): (item: WorkItem) => ReactNode {
  const { client } = useSession();
  const workflows = useQuery(workflowsQuery(client)).data;
  const { data: runs } = useQuery({
    queryKey: ['runs', 'unended', itemCount],
    queryFn: () => take(client.runs.list({ status: ['waiting', 'running'], limit: 200 }), 200),
    enabled: itemCount > 0,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return ({ run_id: runId, step }) => {
    const run = runs?.find(({ id }) => id === runId);
    const workflow = run?.revision ? workflows?.find(({ id }) => id === run.workflow_id) : undefined;
    const call = run && gatewayCallOf(run);
    const name = workflow?.name ?? run?.workflow_id ?? `Run ${shortId(runId)}`;
    return (
      <>
        <Link to={`/runs/${runId}`} className="link">
          {call ? describeCall(call, run.started_by) : name}
        </Link>
        {call?.noun !== 'task' && ` · ${step}`}
      </>
    );
  };
}
