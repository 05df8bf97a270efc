// The parts that a toolset's page and an agent's page share.
import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { keysQuery, take } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { StatusBadge } from '../runs/run-status.tsx';
import { shortId } from '../runs/wording.ts';
import { Badge } from '../ui/badge.tsx';
import { Breadcrumb } from '../ui/breadcrumb.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Ago } from '../ui/time.tsx';

export const FIRST_ROWS = 25;
const RECENT = 10;
const MOST_KEYS = 20;

type RoleList = readonly string[] | null | undefined;

export function Details({ name, kind, children }: Readonly<{ name: string; kind: string; children: ReactNode }>) {
  return (
    <div className="mx-auto max-w-6xl space-y-6 px-4 py-6 md:px-8 md:py-8">
      <Breadcrumb section="Gateway" to="/gateway" title={name}>
        <Badge>{kind}</Badge>
      </Breadcrumb>
      {children}
    </div>
  );
}

export function Missing({ what }: { readonly what: string }) {
  return (
    <Empty
      icon={SearchX}
      title={`There is no such ${what} for this key`}
      action={<LinkButton to="/gateway">See the toolsets and agents</LinkButton>}
    >
      It may have been removed, belong to another namespace, or need a scope or a role that this key lacks.
    </Empty>
  );
}

interface PanelProps {
  readonly title: string;
  readonly note?: ReactNode;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function Panel({ title, note, action, children }: PanelProps) {
  return (
    <section aria-label={title} className="min-w-0 space-y-3">
      <header className="flex flex-wrap items-end justify-between gap-2">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {note && <p className="text-[13px] text-muted-foreground">{note}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

/** It stays in place once all are shown, so that the keyboard's focus is not lost. */
export function ShowMore({
  shown,
  of,
  onShow,
}: Readonly<{ shown: number; of: number; onShow: (most: number) => void }>) {
  if (of <= FIRST_ROWS) return null;
  return (
    <Button className="mx-auto flex" onClick={() => onShow(shown < of ? shown + 100 : FIRST_ROWS)}>
      {shown < of ? `Show more (${(of - shown).toLocaleString('en')} left)` : 'Show fewer'}
    </Button>
  );
}

export function Roles({ roles }: { readonly roles: RoleList }) {
  if (!roles) return <span className="text-muted-foreground">None needed</span>;
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role} tone="primary" className="max-w-full">
          <span className="truncate">{role}</span>
        </Badge>
      ))}
    </span>
  );
}

const hasRole = (held: readonly string[], roles: RoleList) => roles?.some((role) => held.includes(role)) ?? true;

export function Access({ roles }: { readonly roles: RoleList }) {
  const { me, can } = useSession();
  return (
    <Panel title="Who may use it">
      <Card className="space-y-3 p-4">
        <Facts
          facts={{
            Namespace: me.namespace,
            Scope: 'run',
            Roles: <Roles roles={roles} />,
            Keys: can('admin') && <Keys roles={roles} />,
          }}
        />
        {!hasRole(me.roles, roles) && (
          <p className="text-[13px] text-muted-foreground">
            You see it as an admin. To call it, a key needs one of these roles, and yours has none of them.
          </p>
        )}
      </Card>
    </Panel>
  );
}

function Keys({ roles }: { readonly roles: RoleList }) {
  const { client, me } = useSession();
  return (
    <Loaded query={useQuery(keysQuery(client))} what="the keys">
      {(all) => {
        const fitting = all
          .filter(({ namespace }) => namespace === me.namespace)
          .filter(
            (key) => hasRole(key.roles, roles) && key.scopes.some((scope) => scope === 'run' || scope === 'admin'),
          );
        // The first admin key is not in the list. It has no role.
        const first = !roles && me.namespace === 'default' ? ['admin'] : [];
        const names = [...new Set([...first, ...fitting.map(({ name }) => name)])];
        const more = names.length > MOST_KEYS ? ` and ${names.length - MOST_KEYS} more` : '';
        return (
          <>
            {names.slice(0, MOST_KEYS).join(', ') || 'None has been made yet'}
            {more}.{' '}
            <Link to="/keys" className="link">
              Manage keys
            </Link>
          </>
        );
      }}
    </Loaded>
  );
}

interface RecentProps {
  readonly noun: 'call' | 'task' | 'run';
  readonly note?: string | undefined;
  /** As the Runs page has it in its address. */
  readonly filter: { readonly label?: string; readonly workflow?: string };
}

export function Recent({ noun, note, filter }: RecentProps) {
  const { client, can } = useSession();
  const runs = useQuery({
    queryKey: ['runs', 'recent', filter],
    queryFn: () => take(client.runs.list({ label: filter.label, workflow_id: filter.workflow, limit: RECENT }), RECENT),
    // Any run may have the label `toolset`, but only a call has `tool` beside it.
    select: (found) => found.filter(({ labels }) => noun !== 'call' || 'tool' in labels),
    enabled: can('read'),
    refetchInterval: 3000,
  });
  const title = `Recent ${noun}s`;
  if (!can('read'))
    return (
      <Panel title={title}>
        <Notice tone="info">Seeing {noun}s needs a key with the read scope.</Notice>
      </Panel>
    );
  const all = (
    <Link to={`/runs?${new URLSearchParams(filter)}`} className="link text-[13px]">
      See all in Runs
    </Link>
  );
  const isCall = noun === 'call';
  return (
    <Panel title={title} note={note} action={all}>
      <Loaded query={runs} what={`the ${noun}s`}>
        {(found) =>
          found.length === 0 ? (
            <Card className="p-4 text-muted-foreground">There have been no {noun}s, or none is still kept.</Card>
          ) : (
            <Table label={title} columns={[isCall ? 'Tool and caller' : 'Caller', 'Status', 'Started']}>
              {found.map(({ id, labels, started_by: by, status, created_at: at }) => (
                <tr key={id}>
                  <td className="w-full max-w-0 py-1.5!">
                    <Link to={`/runs/${id}`} className="block truncate font-medium after:absolute after:inset-0">
                      {isCall ? (labels.tool ?? `Run ${shortId(id)}`) : by}
                    </Link>
                    <p className="truncate text-xs text-muted-foreground">{isCall ? by : `Run ${shortId(id)}`}</p>
                  </td>
                  <td>
                    <StatusBadge status={status} />
                  </td>
                  <td className="text-muted-foreground max-sm:pl-0! max-sm:text-xs">
                    <Ago at={at} />
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </Panel>
  );
}
