import { Play, Redo2, Undo2 } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, useSyncExternalStore } from 'react';
import { isRefusal } from '../../api/query-client.ts';
import { useSession } from '../../api/session.ts';
import { StartRunDialog } from '../../runs/start-run-dialog.tsx';
import { useAddress } from '../../shell/use-address.ts';
import { WorkflowThreadsLink } from '../../threads/thread-links.tsx';
import { Badge } from '../../ui/badge.tsx';
import { Breadcrumb } from '../../ui/breadcrumb.tsx';
import { Button } from '../../ui/button.tsx';
import { ErrorNotice, Loading, Notice } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { Subject } from '../addresses.ts';
import { Draft } from '../drafts/draft.ts';
import { type Base, type StoredDraft, slotOf } from '../drafts/stored-drafts.ts';
import { ImportButton } from '../import-button.tsx';
import { Revisions } from '../revisions/revisions.tsx';
import { ConflictNotice } from './conflict-notice.tsx';
import { ExportButton } from './export-button.tsx';
import { RunBar, type TrialRun } from './run-bar.tsx';
import { useCatalog } from './use-catalog.ts';
import { type Problem, textOf, useFindings } from './use-findings.ts';
import { isConflict, useSave } from './use-save.ts';
import { useShortcuts } from './use-shortcuts.ts';

const GraphEditor = lazy(() => import('../graph/graph-editor.tsx'));
const SourceEditor = lazy(() => import('../source/source-editor.tsx'));

const VIEWS = [
  { id: 'graph', label: 'Graph' },
  { id: 'source', label: 'Source' },
  { id: 'revisions', label: 'Revisions' },
] as const;

interface EditorPageProps {
  readonly subject: Subject;
  /** What to start from if no draft is stored. */
  readonly opening: StoredDraft;
  /** The registry's current revision. Null for a workflow that is new, or has been deleted. */
  readonly head: Base | null;
}

export function EditorPage({ subject, opening, head }: EditorPageProps) {
  const { me, can } = useSession();
  const [draft] = useState(() => new Draft(slotOf(me.namespace, subject), opening));
  const { source, base, past, future, isKept } = useSyncExternalStore(draft.subscribe, draft.get);
  const [params, change] = useAddress();
  const tools = useCatalog();
  const { plan, problems, advice, isStale } = useFindings(source, tools.catalog);
  const save = useSave(subject, draft);
  const [importError, setImportError] = useState<unknown>();
  const [imports, setImports] = useState(0);
  const [spot, setSpot] = useState<Problem>();
  const [isStarting, setStarting] = useState(false);
  const [ranSource, setRanSource] = useState(source);
  const [run, setRun] = useState<TrialRun>();

  const views = VIEWS.filter(({ id }) => (id === 'graph' ? plan?.format === 'graph' : id === 'source' || head));
  const view = (views.find(({ id }) => id === params.get('view')) ?? views[0])?.id ?? 'source';
  const runId = params.get('run');
  const name = plan?.name || subject.id || 'Untitled';
  const isSaved = source === head?.source;
  const isBehind = head !== null && base !== null && head.revision > base.revision;
  const isRefused = head !== null && base !== null && head.revision !== base.revision && isConflict(save.error);
  const isInConflict = isRefused || (isBehind && source !== base.source && !isSaved);
  const isInvalid = isRefusal(save.error, 422) && problems.some(({ isError }) => isError);
  const submit = () => {
    if (can('write') && !isSaved && !save.isPending) save.mutate(head ? base?.revision : undefined);
  };

  // If there are no unsaved changes, switch to the newer revision that someone else has saved.
  useEffect(() => {
    if (isBehind && !isInConflict) draft.rebase(head, head.source);
  }, [draft, head, isBehind, isInConflict]);
  const { reset, isPending } = save;
  useEffect(() => (isPending ? undefined : draft.subscribe(() => reset())), [draft, reset, isPending]);
  useShortcuts({ undo: draft.undo, redo: draft.redo, save: submit });

  return (
    <div className="flex h-full min-h-120 flex-col">
      <header className="flex min-h-14 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-card px-4 py-2">
        <div className="min-w-0 flex-1 basis-64">
          <Breadcrumb section="Workflows" to="/workflows" title={name}>
            <Badge role="status" aria-label="Saving" tone={isSaved ? 'neutral' : 'warning'}>
              {isSaved ? `Revision ${head.revision}` : head ? 'Unsaved changes' : 'Not saved yet'}
            </Badge>
          </Breadcrumb>
        </div>
        {views.length > 1 && <Tabs label="View" tabs={views} value={view} onChange={(id) => change({ view: id })} />}
        {subject.id !== undefined && <WorkflowThreadsLink id={subject.id} />}
        <div className="flex">
          <Button variant="ghost" size="icon" aria-label="Undo" disabled={past.length === 0} onClick={draft.undo}>
            <Undo2 />
          </Button>
          <Button variant="ghost" size="icon" aria-label="Redo" disabled={future.length === 0} onClick={draft.redo}>
            <Redo2 />
          </Button>
          <ImportButton
            compact
            onError={setImportError}
            onText={(text) => {
              setImportError(undefined);
              setImports(imports + 1);
              setSpot(undefined);
              draft.edit(text);
            }}
          />
          <ExportButton name={subject.id ?? plan?.id ?? 'workflow'} source={source} />
        </div>
        {can('run') && can('write') && (
          <Button onClick={() => setStarting(true)}>
            <Play /> {isSaved ? 'Run' : 'Run draft'}
          </Button>
        )}
        {can('write') ? (
          <Button variant="primary" busy={save.isPending} disabled={isSaved} onClick={submit}>
            Save
          </Button>
        ) : (
          <Badge>This key cannot save</Badge>
        )}
      </header>
      <div className="max-h-48 shrink-0 overflow-auto *:not-[dialog]:rounded-none">
        {isInvalid && <Notice tone="danger">It was not saved. Mend the errors first; your draft is kept.</Notice>}
        <ErrorNotice error={importError ?? (isRefused || isInvalid ? null : save.error)} />
        {save.data?.warnings.map(
          (warning) =>
            warning.code === 'folder_workflow' && (
              <Notice key={warning.code} tone="info">
                {textOf({ ...warning, isError: false })}
              </Notice>
            ),
        )}
        {!isKept && (
          <Notice tone="warning">
            This browser would not store the draft. Save or export it before you close the tab.
          </Notice>
        )}
        {subject.id !== undefined && !head && (
          <Notice tone="warning">This workflow has been deleted. Saving your draft registers it again.</Notice>
        )}
        {isInConflict && (
          <ConflictNotice {...{ draft, source, base, head }} onSaveOver={() => save.mutate(head.revision)} />
        )}
      </div>
      {runId && (
        <RunBar
          key={runId}
          id={runId}
          format={plan?.format ?? 'graph'}
          isOutdated={ranSource !== source}
          onProgress={setRun}
          onClose={() => change({ run: undefined })}
        />
      )}
      <Suspense key={imports} fallback={<Loading what="the editor" />}>
        {view === 'graph' && (
          <GraphEditor
            {...{ draft, source, plan, tools, problems, advice, run }}
            onShowSource={(at) => {
              setSpot(at);
              change({ view: 'source' });
            }}
          />
        )}
        {view === 'source' && (
          <SourceEditor {...{ draft, source, plan, isStale, problems, advice, run, spot }} catalog={tools.catalog} />
        )}
        {view === 'revisions' && subject.id !== undefined && head && (
          <Revisions id={subject.id} {...{ head, source }} onRestore={(text) => draft.rebase(head, text)} />
        )}
      </Suspense>
      {isStarting && (
        <StartRunDialog
          workflow={isSaved && subject.id !== undefined ? { workflow_id: subject.id } : { source }}
          onClose={() => setStarting(false)}
          onStarted={(id) => {
            setStarting(false);
            setRanSource(source);
            change({ run: id });
          }}
        />
      )}
    </div>
  );
}
