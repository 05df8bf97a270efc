import type { AgentListing, Toolset } from '@belay/client';
import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { agentsQuery, toolsetsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Badge } from '../ui/badge.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { agentPage, toolsetPage } from './addresses.ts';
import { FIRST_ROWS, Panel, Roles, ShowMore } from './panels.tsx';

const toolsetExample = (namespace: string) => `toolsets:
  support:
    namespace: ${namespace}
    roles: [support] # optional
    tools: ["crm.*", shop.refund, "a2a:billing", "workflow:refund"]`;

const AGENT_EXAMPLE = `a2a_agents:
  billing:
    url: https://billing.internal.example
    expose: { roles: [support] } # or true`;

export default function Gateway() {
  const { can, me } = useSession();
  return (
    <Page title="Gateway" description="The toolsets and agents that Belay serves. Each call to one is a run.">
      {can('run') ? (
        <Directory />
      ) : (
        <Empty icon={KeyRound} title="This key cannot use toolsets or agents">
          They need the run scope, and {me.name} has: {me.scopes.join(', ')}. Ask an admin for another key.
        </Empty>
      )}
    </Page>
  );
}

function Directory() {
  const { client, me } = useSession();
  const toolsets = useQuery(toolsetsQuery(client));
  const agents = useQuery(agentsQuery(client));
  return (
    <div className="space-y-8">
      <Panel title="Toolsets" note="Tools, agents and workflows behind one MCP address.">
        <Loaded query={toolsets} what="the toolsets">
          {(all) =>
            all.length === 0 ? (
              <Example what="toolsets" yaml={toolsetExample(me.namespace)} />
            ) : (
              <Listing label="Toolsets" about="Tools" rows={all.map(toolsetRow)} />
            )
          }
        </Loaded>
      </Panel>
      <Panel title="Agents" note="Exposed A2A agents, and each workflow as an agent.">
        <Loaded query={agents} what="the agents">
          {(all) => (
            <>
              {all.length > 0 && <Listing label="Agents" about="Description" rows={all.map(agentRow)} />}
              {!all.some(({ kind }) => kind === 'agent') && <Example what="exposed agents" yaml={AGENT_EXAMPLE} />}
            </>
          )}
        </Loaded>
      </Panel>
    </div>
  );
}

interface Row {
  readonly to: string;
  readonly name: string;
  readonly badge: ReactNode;
  readonly about: ReactNode;
  readonly roles: readonly string[] | null | undefined;
}

function toolsetRow({ name, search, tools, roles }: Toolset): Row {
  const about = <span className="font-mono text-xs">{tools.join(', ')}</span>;
  return { to: toolsetPage(name), name, badge: search && <Badge>Search</Badge>, about, roles };
}

function agentRow(agent: AgentListing): Row {
  const { name, kind, description, error, roles } = agent;
  const badge = error ? <Badge tone="danger">Down</Badge> : kind === 'workflow' && <Badge>Workflow</Badge>;
  return { to: agentPage(agent), name, badge, about: error ?? description, roles };
}

function Listing({ label, about, rows }: { readonly label: string; readonly about: string; readonly rows: Row[] }) {
  const [most, setMost] = useState(FIRST_ROWS);
  return (
    <>
      <Table
        label={label}
        columns={['Name', about, 'Roles']}
        className="table-fixed max-sm:[&_tr>:nth-child(2)]:hidden sm:[&_th:nth-child(2)]:w-1/2"
      >
        {rows.slice(0, most).map((row) => (
          <tr key={row.to}>
            <td>
              <span className="flex flex-wrap items-center gap-x-2">
                <Link to={row.to} className="font-medium wrap-anywhere after:absolute after:inset-0">
                  {row.name}
                </Link>
                {row.badge}
              </span>
            </td>
            <td className="truncate text-muted-foreground">{row.about}</td>
            <td>
              <Roles roles={row.roles} />
            </td>
          </tr>
        ))}
      </Table>
      <ShowMore shown={most} of={rows.length} onShow={setMost} />
    </>
  );
}

/** Only an admin is shown everything, so only an admin can be told that there is nothing. */
function Example({ what, yaml }: { readonly what: string; readonly yaml: string }) {
  const { can, me } = useSession();
  return (
    <div className="space-y-3 rounded-xl border border-dashed border-input p-4 sm:p-5">
      <h3 className="font-medium">{can('admin') ? `There are no ${what} yet` : `This key may use no ${what}`}</h3>
      <p className="text-muted-foreground">
        {!can('admin') && `Some may need a role, and ${me.name} has: ${me.roles.join(', ') || 'none'}. `}
        To add one, write this in <code>belay.yaml</code> with your own names, and restart Belay.
      </p>
      <CodeBlock label={`belay.yaml for ${what}`} value={yaml} />
    </div>
  );
}
