import { toYaml } from '@belay/workflow-model';
import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { Navigate, useParams, useSearchParams } from 'react-router';
import { useSession } from '../../api/session.ts';
import { LinkButton } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, ErrorNotice, Loading } from '../../ui/states.tsx';
import { newSubject } from '../addresses.ts';
import { readDraft, slotOf } from '../drafts/stored-drafts.ts';
import { FORMATS } from '../formats.ts';
import { toJsonText } from '../rewrite/rewrite.ts';
import { EditorPage } from './editor-page.tsx';
import { headQuery } from './use-save.ts';

/** `/workflows/new` starts from `?format=`, `?examples=FILE` or `?templates=FILE`, and otherwise from an empty graph. */
export default function OpenWorkflow() {
  const { id = '' } = useParams();
  const [params] = useSearchParams();
  const key = params.get('draft');
  if (id !== 'new' || params.has('saved')) return <Registered key={id} id={id} />;
  if (key !== null) return <Unsaved key={key} draftKey={key} />;
  return <Navigate replace to={`?${new URLSearchParams([...params, ['draft', newSubject().key]]).toString()}`} />;
}

function Registered({ id }: { readonly id: string }) {
  const { client, me } = useSession();
  const { data: head, error, refetch } = useQuery(headQuery(client, id));
  // Once it is open it stays open, even if the workflow is deleted under it.
  const [opening, setOpening] = useState(() => readDraft(slotOf(me.namespace, { id })));
  if (head && !opening) setOpening({ source: head.source, base: { revision: head.revision, source: head.source } });
  if (opening && head !== undefined) return <EditorPage subject={{ id }} opening={opening} head={head} />;
  if (head !== null && !error) return <Loading what="the workflow" />;
  const back = <LinkButton to="/workflows">See the workflows</LinkButton>;
  return (
    <Page title="Workflow">
      <ErrorNotice error={error} onRetry={refetch} />
      {!error && (
        <Empty icon={SearchX} title="There is no such workflow" action={back}>
          It may have been deleted, or belong to another namespace.
        </Empty>
      )}
    </Page>
  );
}

function Unsaved({ draftKey: key }: { readonly draftKey: string }) {
  const { client } = useSession();
  const [params] = useSearchParams();
  const kind = params.has('templates') ? 'templates' : 'examples';
  const file = params.get(kind);
  const format = Object.entries(FORMATS).find(([name]) => name === params.get('format'))?.[1] ?? FORMATS.graph;
  const {
    data: source,
    error,
    refetch,
  } = useQuery({
    queryKey: ['starter', kind, file, format.label],
    queryFn: async () => {
      if (file === null) return format.starter;
      return (file.endsWith('.json') ? toJsonText : toYaml)(await client[kind].get(file));
    },
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (source !== undefined) return <EditorPage subject={{ key }} opening={{ source, base: null }} head={null} />;
  return error ? <ErrorNotice error={error} onRetry={refetch} className="m-8" /> : <Loading what="the workflow" />;
}
