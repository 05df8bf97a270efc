import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { MessagesSquare } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { take } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { useAddress } from '../shell/use-address.ts';
import { Badge } from '../ui/badge.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Input } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Ago } from '../ui/time.tsx';

const PAGE = 50;

/** The filters are in the address: `?workflow=helpdesk&name=ada`. */
export default function ThreadList() {
  const { client } = useSession();
  const [params, change] = useAddress();
  const [most, setMost] = useState(PAGE);
  const [workflow, name] = ['workflow', 'name'].map((filter) => params.get(filter) || undefined);
  const threads = useQuery({
    queryKey: ['threads', workflow, name, most],
    queryFn: () => take(client.threads.list({ workflow_id: workflow, name, limit: PAGE + 1 }), most + 1),
    placeholderData: keepPreviousData,
  });
  const actions = (
    <>
      <Input
        type="search"
        aria-label="Find a thread by its whole name"
        placeholder="Whole name"
        className="w-52"
        defaultValue={name}
        onChange={({ target }) => change({ name: target.value })}
      />
      {workflow && <LinkButton to="/threads">All threads</LinkButton>}
    </>
  );
  return (
    <Page
      key={workflow}
      title={workflow ? `Threads of ${workflow}` : 'Threads'}
      description="The conversations that steps continue, the most recently used first."
      actions={actions}
    >
      <Loaded query={threads} what="the threads">
        {(found) =>
          found.length === 0 ? (
            <Empty icon={MessagesSquare} title={name ? 'No thread has that name' : 'There are no threads'}>
              A thread begins when a step with <code>thread</code> succeeds.
            </Empty>
          ) : (
            <>
              <Table label="Threads" columns={['Name', 'Workflow', 'Exchanges', 'Last used']}>
                {found.slice(0, most).map((thread) => (
                  <tr key={thread.id}>
                    <td className="space-x-2 wrap-anywhere">
                      <Link to={`/threads/${thread.id}`} className="font-medium after:absolute after:inset-0">
                        {thread.name}
                      </Link>
                      {thread.held_by && <Badge tone="info">In use</Badge>}
                    </td>
                    <td className="space-x-2 wrap-anywhere">
                      <span>{thread.workflow_id}</span>
                      {!thread.registered && <Badge>Not registered</Badge>}
                    </td>
                    <td className="tabular-nums">{thread.exchanges}</td>
                    <td className="text-muted-foreground">
                      <Ago at={thread.updated_at} />
                    </td>
                  </tr>
                ))}
              </Table>
              {found.length > most && (
                <Button className="mx-auto mt-4 flex" onClick={() => setMost(most + PAGE)}>
                  Show older threads
                </Button>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
