import { useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { take } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { ErrorNotice, Loaded, Loading } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import type { Base } from '../drafts/stored-drafts.ts';
import { headQuery } from '../page/use-save.ts';
import { DiffView } from './diff-view.tsx';

/** Stands for the draft among the revisions' numbers. */
const DRAFT = -1;

interface RevisionsProps {
  readonly id: string;
  readonly head: Base;
  /** The draft. */
  readonly source: string;
  readonly onRestore: (source: string) => void;
}

export function Revisions({ id, head, source, onRestore }: RevisionsProps) {
  const { client } = useSession();
  const list = useQuery({
    queryKey: ['workflow-revisions', id, head.revision],
    queryFn: async () => (await take(client.workflows.revisions(id))).toReversed(),
  });
  // Opening the list is a good moment to learn of a revision that someone else has saved.
  useQuery(headQuery(client, id));
  const newest = source === head.source ? head.revision : DRAFT;
  const [choice, setChoice] = useState<{ shown: number; against: number }>();
  const withPrevious = (shown: number) => ({ shown, against: shown === DRAFT ? head.revision : shown - 1 });
  const { shown, against } = choice && (choice.shown !== DRAFT || newest === DRAFT) ? choice : withPrevious(newest);
  const isDraft = shown === DRAFT;
  const [before, after] = [useSource(id, against), useSource(id, isDraft ? 0 : shown)];
  const text = isDraft ? source : after.data;
  const entry = (revision: number, title: ReactNode, detail: ReactNode) => (
    <button
      key={revision}
      type="button"
      aria-pressed={revision === shown}
      onClick={() => setChoice(withPrevious(revision))}
      className="block w-full rounded-lg px-3 py-2 text-left hover:bg-muted aria-pressed:bg-primary-soft"
    >
      <span className="flex items-center justify-between font-medium">{title}</span>
      <span className="block truncate text-xs text-muted-foreground">{detail}</span>
    </button>
  );
  return (
    <div className="flex min-h-0 flex-1 max-lg:flex-col">
      <section
        aria-label="Revisions"
        className="shrink-0 space-y-0.5 overflow-auto bg-card p-2 max-lg:max-h-36 max-lg:border-b lg:w-56 lg:border-r"
      >
        {newest === DRAFT && entry(DRAFT, 'Your draft', 'In this browser only')}
        <Loaded query={list} what="the revisions">
          {(all) =>
            all.map(({ revision, created_by: by, created_at: at }) =>
              entry(
                revision,
                <>
                  Revision {revision} {revision === head.revision && <Badge tone="success">Current</Badge>}
                </>,
                <>
                  <Ago at={at} /> by {by}
                </>,
              ),
            )
          }
        </Loaded>
      </section>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-card">
        <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
          <h2 className="font-semibold">{isDraft ? 'Your draft' : `Revision ${shown}`}</h2>
          <span className="text-muted-foreground">compared with</span>
          <Select
            aria-label="Compared with"
            className="w-40"
            value={against}
            onChange={({ target }) => setChoice({ shown, against: Number(target.value) })}
          >
            {list.data?.map(({ revision }) => (
              <option key={revision} value={revision}>
                Revision {revision}
              </option>
            ))}
            <option value={0}>Nothing</option>
          </Select>
          {text !== undefined && (isDraft || text !== source) && (
            <Button
              className="ml-auto"
              onClick={() => {
                setChoice(undefined);
                onRestore(isDraft ? head.source : text);
              }}
            >
              <History /> {isDraft ? 'Discard the draft' : 'Make this my draft'}
            </Button>
          )}
        </div>
        <ErrorNotice error={before.error ?? after.error} className="m-4" />
        <div className="min-h-0 flex-1">
          {before.data !== undefined && text !== undefined ? (
            <DiffView before={before.data} after={text} />
          ) : (
            !before.error && !after.error && <Loading what="the revision" />
          )}
        </div>
      </div>
    </div>
  );
}

/** Revision 0 is the empty text before the first. */
function useSource(id: string, revision: number) {
  const { client } = useSession();
  return useQuery({
    queryKey: ['workflow-source', id, revision],
    queryFn: async () => (revision === 0 ? '' : (await client.workflows.get(id, revision)).source),
    staleTime: Number.POSITIVE_INFINITY,
  });
}
