import type { WorkflowSummary } from '@belay/client';
import { useQuery } from '@tanstack/react-query';
import { Play, Plus, Trash2, Workflow } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { workflowsQuery } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, LinkButton } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/confirm-dialog.tsx';
import { Input } from '../../ui/fields.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, ErrorNotice, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Ago } from '../../ui/time.tsx';
import { addressOf, newSubject } from '../addresses.ts';
import { listDrafts, removeDraft, slotOf, writeDraft } from '../drafts/stored-drafts.ts';
import { FORMATS } from '../formats.ts';
import { ImportButton } from '../import-button.tsx';
import { Blanks, Samples } from './starting-points.tsx';

const StartRunDialog = lazy(async () => ({
  default: (await import('../../runs/start-run-dialog.tsx')).StartRunDialog,
}));
const DraftList = lazy(() => import('./draft-list.tsx'));

const MOST_ROWS = 100;

export default function WorkflowList() {
  const { client, me, can } = useSession();
  const navigate = useNavigate();
  const workflows = useQuery(workflowsQuery(client));
  const [drafts, setDrafts] = useState(() => listDrafts(me.namespace));
  const [search, setSearch] = useState('');
  const [importError, setImportError] = useState<unknown>();
  const [asking, setAsking] = useState<{ to: 'run' | 'delete'; workflow: WorkflowSummary }>();
  const close = () => setAsking(undefined);
  const open = (source: string) => {
    const subject = newSubject();
    writeDraft(slotOf(me.namespace, subject), { source, base: null });
    void navigate(addressOf(subject));
  };
  const discard = (slot: string) => {
    removeDraft(slot);
    setDrafts(listDrafts(me.namespace));
  };
  const found = workflows.data?.filter(({ id, name, description }) =>
    `${id} ${name} ${description ?? ''}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const actions = (
    <>
      <Input
        type="search"
        aria-label="Search the workflows"
        placeholder="Search"
        className="w-48"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <ImportButton onText={open} onError={setImportError} />
      <LinkButton to="/workflows/new" variant="primary">
        <Plus /> New graph
      </LinkButton>
    </>
  );
  const row = (workflow: WorkflowSummary) => (
    <tr key={workflow.id}>
      <td className="w-full max-w-0 min-w-48">
        <Link to={addressOf(workflow)} className="block truncate font-medium after:absolute after:inset-0">
          {workflow.name}
        </Link>
        <p className="truncate text-xs text-muted-foreground">{workflow.description ?? workflow.id}</p>
      </td>
      <td>
        <Badge>{FORMATS[workflow.format].label}</Badge>
      </td>
      <td className="tabular-nums">{workflow.revision}</td>
      <td className="text-muted-foreground">
        <Ago at={workflow.updated_at} />
      </td>
      <td>
        <div className="relative flex">
          {can('run') && (
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Run ${workflow.name}`}
              onClick={() => setAsking({ to: 'run', workflow })}
            >
              <Play />
            </Button>
          )}
          {can('write') && (
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Delete ${workflow.name}`}
              onClick={() => setAsking({ to: 'delete', workflow })}
            >
              <Trash2 />
            </Button>
          )}
        </div>
      </td>
    </tr>
  );
  return (
    <Page title="Workflows" description="Build one, or open one to change and run it." actions={actions}>
      <div className="space-y-8">
        <ErrorNotice error={importError} />
        <Loaded query={workflows} what="the workflows">
          {(all) =>
            found?.length ? (
              <div>
                <Table
                  label="Workflows"
                  className="max-sm:[&_tr>:nth-child(n+2):not(:last-child)]:hidden"
                  columns={['Name', 'Format', 'Revision', 'Changed', '']}
                >
                  {found.slice(0, MOST_ROWS).map(row)}
                </Table>
                {found.length > MOST_ROWS && (
                  <p className="mt-2 text-muted-foreground">Search to see the other {found.length - MOST_ROWS}.</p>
                )}
              </div>
            ) : (
              <Empty icon={Workflow} title={all.length > 0 ? 'No workflow matches' : 'No workflows yet'}>
                {all.length > 0 ? 'Try another search.' : 'Start from scratch, a template or an example below.'}
              </Empty>
            )
          }
        </Loaded>
        <Suspense>{drafts.length > 0 && <DraftList drafts={drafts} onDiscard={discard} />}</Suspense>
        <Blanks />
        <Samples kind="templates" title="Templates" />
        <Samples kind="examples" title="Examples" />
      </div>
      <Suspense>
        {asking?.to === 'run' && <StartRunDialog workflow={{ workflow_id: asking.workflow.id }} onClose={close} />}
      </Suspense>
      {asking?.to === 'delete' && (
        <ConfirmDialog
          title={`Delete ${asking.workflow.name}?`}
          description="No new run of it can be started. Those under way go on."
          confirm="Delete"
          onClose={close}
          action={() =>
            client.workflows
              .delete(asking.workflow.id, { ifRevision: asking.workflow.revision })
              .finally(() => workflows.refetch())
          }
        />
      )}
    </Page>
  );
}
