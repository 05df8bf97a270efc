import { ApiError, type AuditEntry } from '@belay/client';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { ChevronRight, Download, ScrollText, Search } from 'lucide-react';
import { useState } from 'react';
import { take } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { useAddress } from '../shell/use-address.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { download } from '../ui/download.ts';
import { Field, Input } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, ErrorNotice, Loaded } from '../ui/states.tsx';

const PAGE = 50;
const FILTERS = [
  { name: 'actor', label: 'Actor', type: 'text' },
  { name: 'action', label: 'Action', type: 'text' },
  { name: 'target', label: 'Target', type: 'text' },
  { name: 'since', label: 'From', type: 'date' },
  { name: 'until', label: 'To', type: 'date' },
] as const;

/** The start of a day in the browser's time zone, as the times on the page are. */
function startOf(day: string | undefined, daysLater = 0): string | undefined {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

/** The filters are in the address, so a view can be bookmarked: `?actor=dana&since=2030-01-31`. */
export default function Audit() {
  const { client } = useSession();
  const [params, change] = useAddress();
  const [most, setMost] = useState(PAGE);
  const given = Object.fromEntries(FILTERS.map(({ name }) => [name, params.get(name) || undefined]));
  const query = { ...given, since: startOf(given.since), until: startOf(given.until, 1) };
  const entries = useQuery({
    queryKey: ['audit', query, most],
    queryFn: () => take(client.audit.list({ ...query, limit: Math.min(most + 1, 1000) }), most + 1),
    placeholderData: keepPreviousData,
  });
  const exporting = useMutation({
    mutationFn: async () => download('audit.jsonl', await new Response(await client.audit.export(query)).blob()),
  });
  const filter = (form?: FormData) => {
    const values = FILTERS.map(({ name }) => [name, form?.get(name)] as const);
    setMost(PAGE);
    change(Object.fromEntries(values.map(([name, value]) => [name, typeof value === 'string' ? value.trim() : ''])), {
      push: true,
    });
  };
  const isFiltered = Object.values(given).some(Boolean);
  return (
    <Page
      title="Audit log"
      description="Who answered, cancelled, retried, changed or was denied what, newest first."
      actions={
        <Button disabled={exporting.isPending} onClick={() => exporting.mutate()}>
          <Download /> Export
        </Button>
      }
    >
      <form
        role="search"
        className="mb-4 grid grid-cols-2 items-end gap-x-2 gap-y-3 max-lg:*:nth-3:col-span-2 lg:grid-cols-[repeat(5,minmax(0,1fr))_auto]"
        onSubmit={(event) => {
          event.preventDefault();
          filter(new FormData(event.currentTarget));
        }}
      >
        {FILTERS.map(({ name, label, type }) => (
          <Field key={name} label={label}>
            {(control) => (
              <FilterInput {...control} name={name} type={type} list={`audit-${name}s`} applied={given[name] ?? ''} />
            )}
          </Field>
        ))}
        {(['actor', 'action'] as const).map((name) => (
          <datalist key={name} id={`audit-${name}s`}>
            {[...new Set(entries.data?.map((entry) => entry[name]))].map((value) => (
              <option key={value}>{value}</option>
            ))}
          </datalist>
        ))}
        <div className="flex gap-2 max-lg:col-span-2">
          <Button type="submit">
            <Search /> Filter
          </Button>
          {isFiltered && (
            <Button type="button" variant="ghost" onClick={() => filter()}>
              Clear
            </Button>
          )}
        </div>
      </form>
      {exporting.error && <ErrorNotice error={exporting.error} className="mb-4" />}
      <Loaded query={entries} what="the audit log">
        {(found) =>
          found.length === 0 ? (
            <Empty icon={ScrollText} title={isFiltered ? 'No entry matches' : 'Nothing has been recorded yet'}>
              {isFiltered ? 'A filter must match the whole name or id.' : 'Answers, denials and changes show up here.'}
            </Empty>
          ) : (
            <>
              <Card>
                <ul aria-label="Entries" className="divide-y">
                  {found.slice(0, most).map((entry, index) => (
                    <Entry key={`${index} ${entry.at} ${entry.target}`} entry={entry} />
                  ))}
                </ul>
              </Card>
              {found.length > most && (
                <Button className="mx-auto mt-4 flex" onClick={() => setMost(most + PAGE)}>
                  Show older entries
                </Button>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

/** Follows the address when that changes, as on going back, and keeps the focus meanwhile. */
function FilterInput({ applied, ...rest }: Parameters<typeof Input>[0] & { readonly applied: string }) {
  const [draft, setDraft] = useState({ applied, text: applied });
  if (draft.applied !== applied) setDraft({ applied, text: applied });
  return <Input {...rest} value={draft.text} onChange={({ target }) => setDraft({ applied, text: target.value })} />;
}

function Entry({ entry: { at, actor, action, target, details } }: { readonly entry: AuditEntry }) {
  const [isOpen, setOpen] = useState(false);
  const { approved, tool, name, workflow_id: workflow, run_id: runId } = details;
  const verdict = typeof approved === 'boolean' && (approved ? 'Approved' : 'Rejected');
  const note = [verdict, tool ?? name ?? workflow].filter((part) => typeof part === 'string').join(' · ');
  return (
    <li>
      <details className="group" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="flex cursor-pointer items-center gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-muted/50">
          <ChevronRight className="size-4 shrink-0 text-muted-foreground group-open:rotate-90" />
          <span className="grid min-w-0 flex-1 grid-cols-1 gap-x-2 max-sm:*:wrap-anywhere sm:grid-cols-[12rem_minmax(0,1fr)] sm:*:truncate lg:gap-x-4 lg:grid-cols-[12rem_10rem_minmax(0,1fr)_11rem]">
            <span className="flex flex-wrap justify-between gap-x-3 sm:contents sm:*:truncate">
              <span className="font-medium">{action}</span>
              <bdi>{actor}</bdi>
            </span>
            <bdi className="text-muted-foreground max-lg:text-xs">{note || target}</bdi>
            <time dateTime={at} title={at} className="text-muted-foreground tabular-nums max-lg:text-xs">
              {new Date(at).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' })}
            </time>
          </span>
        </summary>
        {isOpen && (
          <div className="space-y-2 px-3 pb-3">
            <CodeBlock label="Entry" value={{ at, actor, action, target, details }} />
            {typeof runId === 'string' && <RunLink id={runId} />}
          </div>
        )}
      </details>
    </li>
  );
}

/** An entry outlives its run, so the run is looked up first. */
function RunLink({ id }: { readonly id: string }) {
  const { client } = useSession();
  const { data: exists, error } = useQuery({
    queryKey: ['audit', 'run', id],
    queryFn: () =>
      client.runs.get(id, { steps: false }).then(
        () => true,
        (fault: unknown) => {
          if (fault instanceof ApiError && fault.status === 404) return false;
          throw fault;
        },
      ),
  });
  if (error) return <ErrorNotice error={error} />;
  if (exists) return <LinkButton to={`/runs/${id}`}>Open the run</LinkButton>;
  return exists === false && <p className="text-muted-foreground">The run is no longer kept.</p>;
}
