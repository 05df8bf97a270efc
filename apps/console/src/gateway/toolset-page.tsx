import { httpSettings, keyCommand, stdioSettings, type Toolset } from '@belay/client';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { toolsetsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Tool } from '../servers/tool.tsx';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { counted } from '../ui/counted.ts';
import { Section } from '../ui/facts.tsx';
import { Input } from '../ui/fields.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Access, Details, FIRST_ROWS, Missing, Panel, Recent, ShowMore } from './panels.tsx';

const TRANSPORTS = [
  { id: 'http', label: 'HTTP' },
  { id: 'stdio', label: 'Command' },
] as const;

export default function ToolsetPage() {
  const { name = '' } = useParams();
  const toolsets = useQuery(toolsetsQuery(useSession().client));
  return (
    <Details name={name} kind="Toolset">
      <Loaded query={toolsets} what="the toolset">
        {(all) => {
          const toolset = all.find((known) => known.name === name);
          if (!toolset) return <Missing what="toolset" />;
          return (
            <div key={name} className="grid items-start gap-6 lg:grid-cols-2">
              <div className="min-w-0 space-y-6">
                <Access roles={toolset.roles} />
                <Connect toolset={toolset} />
              </div>
              <Recent noun="call" filter={{ label: `toolset:${name}` }} />
              <div className="min-w-0 lg:col-span-2">
                <Tools toolset={toolset} />
              </div>
            </div>
          );
        }}
      </Loaded>
    </Details>
  );
}

function Connect({ toolset: { name, url, roles } }: { readonly toolset: Toolset }) {
  const { me } = useSession();
  const [over, setOver] = useState<'http' | 'stdio'>('http');
  const server = url.slice(0, url.lastIndexOf('/mcp/toolsets/'));
  const settings =
    over === 'http'
      ? httpSettings(name, url)
      : stdioSettings({ command: 'belay', args: ['mcp'], toolset: name, url: server });
  return (
    <Panel title="How to connect">
      <Card className="space-y-4 p-4">
        <Section title="MCP address">
          <CodeBlock label="MCP address" value={url} />
        </Section>
        <Section title="An admin makes a key">
          <CodeBlock label="Command that makes a key" value={keyCommand(roles, me.namespace)} />
        </Section>
        <Section title="The assistant's settings">
          <Tabs label="Transport" tabs={TRANSPORTS} value={over} onChange={setOver} />
          <CodeBlock label="Assistant's settings" value={settings} />
          <p className="text-xs text-muted-foreground">
            {over === 'http' ? (
              'Put the key in place of KEY.'
            ) : (
              <>
                Put the key in BELAY_API_KEY. If the assistant cannot find belay, run{' '}
                <code>belay mcp --toolset {name} --print-config</code> on its machine for the full paths.
              </>
            )}
          </p>
        </Section>
      </Card>
    </Panel>
  );
}

/** They are asked for apart from the rest of the page, since a server that hangs holds them up for seconds. */
function Tools({ toolset: { name, tools: patterns, search: isSearched } }: { readonly toolset: Toolset }) {
  const { client, can } = useSession();
  const contents = useQuery({
    queryKey: ['toolsets', name],
    queryFn: async () => (await client.toolsets.list({ name, details: true }))[0]?.details ?? { tools: [], down: [] },
    staleTime: 10_000,
    refetchInterval: ({ state }) => (state.data?.down.length ? 5000 : false),
  });
  const [search, setSearch] = useState('');
  const [most, setMost] = useState(FIRST_ROWS);
  const words = search.toLowerCase().split(/\s+/);
  const box = (
    <Input
      type="search"
      aria-label="Search the tools"
      placeholder="Search the tools"
      className="sm:w-52"
      value={search}
      onChange={({ target }) => {
        setSearch(target.value);
        setMost(FIRST_ROWS);
      }}
    />
  );
  const note = (
    <>
      <span className="font-mono text-xs wrap-anywhere">{patterns.join(', ')}</span>
      {isSearched && <span className="block">An assistant reaches them through find_tools and call_tool.</span>}
    </>
  );
  return (
    <Panel title="Tools" note={note} action={box}>
      <Loaded query={contents} what="the tools">
        {({ tools, down }) => {
          const found = tools.filter((tool) => {
            const text = `${tool.name} ${tool.qualified_name} ${tool.description ?? ''}`.toLowerCase();
            return words.every((word) => text.includes(word));
          });
          return (
            <>
              {down.length > 0 && (
                <Notice tone="warning" title={`Down or not answering: ${down.join(', ')}`}>
                  {down.length === 1 ? 'Its' : 'Their'} tools are left out, and the others work.{' '}
                  {can('read') && (
                    <Link to="/servers" className="underline underline-offset-2">
                      See why
                    </Link>
                  )}
                </Notice>
              )}
              <Card className="overflow-hidden">
                <p role="status" className="px-4 py-2.5 text-xs text-muted-foreground">
                  {found.length < tools.length && `${found.length} of `}
                  {counted(tools.length, 'tool')}
                </p>
                {found.slice(0, most).map((tool) => (
                  <Tool key={tool.name} tool={tool}>
                    {tool.requires_approval && <Badge tone="warning">Needs approval</Badge>}
                    {tool.has_policy && <Badge tone="info">Policy</Badge>}
                  </Tool>
                ))}
              </Card>
              <ShowMore shown={most} of={found.length} onShow={setMost} />
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
