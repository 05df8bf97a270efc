import type { Grant, Server, ToolDescription } from '@belay/client';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { RefreshCw, ServerOff } from 'lucide-react';
import { useState } from 'react';
import { serversQuery, toolsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { counted } from '../ui/counted.ts';
import { Input } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Connection } from './connection.tsx';
import { Tool } from './tool.tsx';

const HEALTH = {
  up: { label: 'Up', tone: 'success' },
  down: { label: 'Down', tone: 'danger' },
  pending: { label: 'Starting', tone: 'warning' },
  needs_consent: { label: 'Not connected', tone: 'warning' },
} as const;

/** Servers that are down come first, so that another's long list of tools does not hide them. */
const downFirst = (a: { status: string }, b: { status: string }) =>
  Number(b.status === 'down') - Number(a.status === 'down');

export default function Servers() {
  const queries = useQueryClient();
  const { client } = useSession();
  const servers = useQuery(serversQuery(client));
  const { data: grants = [] } = useQuery({
    queryKey: ['servers', null, 'grants'],
    queryFn: () => client.oauth.grants(),
  });
  const [search, setSearch] = useState('');
  const actions = (
    <>
      <Input
        type="search"
        aria-label="Search the tools"
        placeholder="Search the tools"
        className="w-52"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Button onClick={() => void queries.invalidateQueries({ queryKey: ['servers'] })}>
        <RefreshCw className={servers.isFetching ? 'animate-spin' : ''} /> Check again
      </Button>
    </>
  );
  return (
    <Page
      title="Servers"
      description="The MCP servers and HTTP services that workflows may call, as the workers see them now."
      actions={actions}
    >
      <Loaded query={servers} what="the servers">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={ServerOff} title="There are no servers">
              Add one under <code>mcp_servers</code> or <code>services</code> in <code>belay.yaml</code>.
            </Empty>
          ) : (
            <div className="space-y-4">
              {all.toSorted(downFirst).map((server) => (
                <ServerCard
                  key={server.name}
                  server={server}
                  grant={grants.find((grant) => grant.server === server.name)}
                  search={search.trim().toLowerCase()}
                />
              ))}
              {grants
                .filter((grant) => !all.some(({ name }) => name === grant.server))
                .map((grant) => (
                  <Card key={grant.server} role="region" aria-label={grant.server}>
                    <h2 className="truncate px-4 py-3 font-semibold">{grant.server}</h2>
                    <Connection grant={grant} />
                  </Card>
                ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function ServerCard({
  server: { name, status, tool_count: count, error, warnings = [] },
  grant,
  search,
}: {
  readonly server: Server;
  readonly grant: Grant | undefined;
  readonly search: string;
}) {
  const tools = useQuery({ ...toolsQuery(useSession().client, name), enabled: status === 'up' });
  const isUnconnected = status === 'needs_consent' && grant !== undefined;
  const [summary, ...output] = error?.split('\n') ?? [];
  const matches = (tool: ToolDescription) =>
    `${name} ${tool.name} ${tool.description ?? ''}`.toLowerCase().includes(search);
  return (
    <Card role="region" aria-label={name} className="overflow-hidden">
      <header className="flex items-center gap-2.5 px-4 py-3">
        <h2 className="truncate font-semibold">{name}</h2>
        <Badge tone={HEALTH[status].tone}>{HEALTH[status].label}</Badge>
        {count !== null && <span className="ml-auto text-xs text-muted-foreground">{counted(count, 'tool')}</span>}
      </header>
      {grant && <Connection grant={grant} />}
      {warnings.length > 0 && (
        <details className="border-t px-4 py-2 text-[13px]">
          <summary className="font-medium text-warning">{counted(warnings.length, 'operation')} left out</summary>
          <ul className="mt-1.5 space-y-1 text-muted-foreground wrap-anywhere">
            {warnings.map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </details>
      )}
      {status === 'up' ? (
        <Loaded query={tools} what="the tools">
          {(all) =>
            all.some(matches) ? (
              all.filter(matches).map((tool) => <Tool key={tool.name} tool={tool} />)
            ) : (
              <p className="border-t px-4 py-2.5 text-muted-foreground">
                {search ? 'No tool matches.' : 'It offers no tools.'}
              </p>
            )
          }
        </Loaded>
      ) : isUnconnected ? null : (
        <div className="space-y-2 px-4 pb-4 [&_pre]:max-h-44">
          <Notice tone={status === 'down' ? 'danger' : 'warning'}>{summary}</Notice>
          {output.length > 0 && <CodeBlock label={`What ${name} wrote`} value={output.join('\n')} />}
          {status === 'down' && (
            <p className="text-muted-foreground">
              Check that it runs and that its entry in belay.yaml is right, then check again.
            </p>
          )}
        </div>
      )}
    </Card>
  );
}
