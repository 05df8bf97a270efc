import type { Server, ToolDescription } from '@belay/client';
import { isJsonObject, requiredNames } from '@belay/workflow-model';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { ChevronRight, RefreshCw, ServerOff } from 'lucide-react';
import { useState } from 'react';
import { serversQuery, toolsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { shapeOf } from '../schema-form/field-shape.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { counted } from '../ui/counted.ts';
import { Input } from '../ui/fields.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';

const HEALTH = {
  up: { label: 'Up', tone: 'success' },
  down: { label: 'Down', tone: 'danger' },
  pending: { label: 'Starting', tone: 'warning' },
} as const;

/** Servers that are down come first, so that another's long list of tools does not hide them. */
const downFirst = (a: { status: string }, b: { status: string }) =>
  Number(b.status === 'down') - Number(a.status === 'down');

export default function Servers() {
  const queries = useQueryClient();
  const servers = useQuery(serversQuery(useSession().client));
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
                <ServerCard key={server.name} server={server} search={search.trim().toLowerCase()} />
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
  search,
}: {
  readonly server: Server;
  readonly search: string;
}) {
  const tools = useQuery({ ...toolsQuery(useSession().client, name), enabled: status === 'up' });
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
      ) : (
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

function Tool({ tool: { name, description, inputSchema, annotations } }: { readonly tool: ToolDescription }) {
  const fields = Object.entries(isJsonObject(inputSchema.properties) ? inputSchema.properties : {});
  const required = requiredNames(inputSchema);
  return (
    <details className="group border-t">
      <summary className="flex items-center gap-x-3 px-4 py-2 max-sm:flex-wrap -outline-offset-2 hover:bg-muted/50">
        <ChevronRight className="size-4 shrink-0 text-muted-foreground transition-transform group-open:rotate-90" />
        <span className="max-sm:flex-1 sm:max-w-2/3 sm:min-w-44 shrink-0 font-mono text-xs/5.5 font-medium wrap-anywhere lg:min-w-64">
          {name}
        </span>
        <span className="min-w-0 flex-1 truncate text-[13px] text-muted-foreground group-open:whitespace-normal max-sm:order-last max-sm:basis-full max-sm:pl-7">
          {description}
        </span>
        {annotations?.readOnlyHint === true ? (
          <Badge>Read-only</Badge>
        ) : (
          annotations?.idempotentHint === true && <Badge>Idempotent</Badge>
        )}
      </summary>
      <ul className="mx-4 mb-3 space-y-1.5 rounded-lg bg-muted px-3 py-2.5 text-[13px] sm:ml-11">
        {fields.length === 0 && <li className="text-muted-foreground">It takes no arguments.</li>}
        {fields.map(([field, schema]) => (
          <li key={field} className="flex flex-wrap items-baseline gap-x-3 wrap-anywhere">
            <code className="w-41 text-xs font-medium">{field}</code>
            <span className="w-32 text-xs text-muted-foreground">
              {isJsonObject(schema) && typeof schema.type === 'string' ? schema.type : 'any'}
              {required.includes(field) && ', required'}
            </span>
            <span className="flex-1 basis-48">{shapeOf(schema, inputSchema).description}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
