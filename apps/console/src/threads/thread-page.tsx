import type { Thread } from '@belay/client';
import { useInfiniteQuery, useQueryClient } from '@tanstack/react-query';
import { MessagesSquare, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { isRefusal } from '../api/query-client.ts';
import { useSession } from '../api/session.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { counted } from '../ui/counted.ts';
import { Section } from '../ui/facts.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';

/** Longer text goes in a block that shows its start, and the rest on request. */
const LONGEST_PROSE = 5000;

export default function ThreadPage() {
  const { id = '' } = useParams();
  const { client, can } = useSession();
  const [navigate, queries] = [useNavigate(), useQueryClient()];
  const [isDeleting, setDeleting] = useState(false);
  const pages = useInfiniteQuery({
    queryKey: ['thread', id],
    queryFn: ({ pageParam }) => client.threads.get(id, { after: pageParam }),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => next,
    gcTime: 0,
  });
  if (isRefusal(pages.error, 404))
    return (
      <Page title="Thread">
        <Empty icon={MessagesSquare} title="No such thread" action={<LinkButton to="/threads">All threads</LinkButton>}>
          It has been deleted, or no step has added to it yet.
        </Empty>
      </Page>
    );
  const thread = pages.data?.pages.at(-1);
  const list = `/threads?workflow=${encodeURIComponent(thread?.workflow_id ?? '')}`;
  const remove = async () => {
    await client.threads.delete(id);
    queries.removeQueries({ queryKey: ['threads'] });
    await navigate(list);
  };
  return (
    <Page
      title={thread?.name ?? 'Thread'}
      description={thread && `A thread of ${thread.workflow_id}, with ${counted(thread.exchanges, 'exchange')}.`}
      className="max-w-4xl"
      actions={
        thread && (
          <>
            <LinkButton to={list}>This workflow's threads</LinkButton>
            {can('write') && (
              <Button variant="danger" onClick={() => setDeleting(true)}>
                <Trash2 /> Delete
              </Button>
            )}
          </>
        )
      }
    >
      {thread?.held_by && (
        <Notice tone="info" className="mb-4">
          <Link to={`/runs/${thread.held_by}`} className="underline underline-offset-2">
            A run
          </Link>{' '}
          is using the thread. Its messages are added when its step succeeds.
        </Notice>
      )}
      <Loaded query={pages} what="the thread">
        {(loaded) => (
          <Card>
            <ol aria-label="Messages" className="divide-y">
              {loaded.pages
                .flatMap(({ messages }) => messages)
                .map((message, index) => (
                  <Message key={index} message={message} />
                ))}
            </ol>
          </Card>
        )}
      </Loaded>
      {pages.hasNextPage && (
        <Button className="mx-auto mt-4 flex" busy={pages.isFetching} onClick={() => void pages.fetchNextPage()}>
          Show later messages
        </Button>
      )}
      {isDeleting && (
        <ConfirmDialog
          title="Delete this thread?"
          description="The next step that names it starts a new conversation. The runs keep their own steps."
          confirm="Delete the thread"
          action={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </Page>
  );
}

function Message({ message }: { readonly message: Thread['messages'][number] }) {
  const { role, agent, tool, content, tool_calls: calls = [], run_id: runId, at } = message;
  const speaker = tool === undefined ? (agent ?? 'User') : `Result of ${tool}`;
  return (
    <li className="space-y-1.5 px-4 py-3">
      <div className="flex gap-3 text-xs text-muted-foreground">
        <h2 className="mr-auto font-semibold text-foreground wrap-anywhere">{speaker}</h2>
        {role === 'user' && (
          <>
            <Ago at={at} />
            <Link to={`/runs/${runId}`} className="underline underline-offset-2">
              Open the run
            </Link>
          </>
        )}
      </div>
      {role === 'tool' || content.length > LONGEST_PROSE ? (
        <CodeBlock label={speaker} value={content} />
      ) : (
        content && <p className="whitespace-pre-wrap wrap-anywhere">{content}</p>
      )}
      {calls.map((call, index) => (
        <Section key={index} title={`Calls ${call.name}`}>
          <CodeBlock label={`Arguments of ${call.name}`} value={call.arguments} />
        </Section>
      ))}
    </li>
  );
}
