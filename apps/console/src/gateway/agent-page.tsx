import { type AgentListing, keyCommand } from '@belay/client';
import { useQuery } from '@tanstack/react-query';
import { Link, useParams } from 'react-router';
import { agentsQuery } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { AGENT_PREFIX } from '../runs/gateway-call.ts';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { CodeBlock } from '../ui/code.tsx';
import { Section } from '../ui/facts.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Access, Details, Missing, Panel, Recent } from './panels.tsx';

export default function AgentPage({ kind }: Pick<AgentListing, 'kind'>) {
  const { name = '' } = useParams();
  const { client, can } = useSession();
  const agents = useQuery({ ...agentsQuery(client), enabled: can('run') });
  return (
    <Details name={name} kind={kind === 'agent' ? 'Agent' : 'Workflow as an agent'}>
      {can('run') ? (
        <Loaded query={agents} what="the agent">
          {(all) => {
            const agent = all.find((known) => known.kind === kind && known.name === name);
            return agent ? <Agent agent={agent} /> : <Missing what="agent" />;
          }}
        </Loaded>
      ) : (
        <Missing what="agent" />
      )}
    </Details>
  );
}

function Agent({ agent }: { readonly agent: AgentListing }) {
  const { can } = useSession();
  const { name, kind, description, skills, roles, error } = agent;
  return (
    <>
      {error ? (
        <Notice tone="warning" title="Its card cannot be read just now">
          {error}
        </Notice>
      ) : (
        <p className="text-muted-foreground wrap-anywhere">
          {description}{' '}
          {kind === 'workflow' && can('read') && (
            <Link to={`/workflows/${encodeURIComponent(name)}`} className="link">
              Open the workflow
            </Link>
          )}
        </p>
      )}
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <div className="min-w-0 space-y-6">
          <Access roles={roles} />
          <Connect agent={agent} />
        </div>
        <div className="min-w-0 space-y-6">
          {skills.length > 0 && <Skills skills={skills} />}
          {kind === 'agent' ? (
            <Recent noun="task" filter={{ workflow: AGENT_PREFIX + name }} />
          ) : (
            <Recent noun="run" note="Its tasks, and its runs that began in other ways." filter={{ workflow: name }} />
          )}
        </div>
      </div>
    </>
  );
}

function Skills({ skills }: Pick<AgentListing, 'skills'>) {
  return (
    <Panel title="Skills">
      <Card>
        <ul className="divide-y">
          {skills.map(({ id, name, description, tags }, place) => (
            <li key={place} className="px-4 py-2.5 wrap-anywhere">
              <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <span className="font-medium">{name}</span>
                <code className="mr-auto text-xs text-muted-foreground">{id}</code>
                {[...new Set(tags)].map((tag) => (
                  <Badge key={tag} className="max-w-full">
                    <span className="truncate">{tag}</span>
                  </Badge>
                ))}
              </p>
              <p className="text-[13px] text-muted-foreground">{description}</p>
            </li>
          ))}
        </ul>
      </Card>
    </Panel>
  );
}

function Connect({ agent: { url, roles, kind } }: { readonly agent: AgentListing }) {
  const { me } = useSession();
  // A repeated message id gives the first task again, so the shell makes a new one each time.
  const message = `{"messageId": "'$RANDOM$RANDOM'", "role": "ROLE_USER", "parts": [{"text": "Hello"}]}`;
  const command = [
    `curl '${url.replaceAll("'", '%27')}' \\`,
    `  -H "Authorization: Bearer $BELAY_API_KEY" -H 'A2A-Version: 1.0' \\`,
    `  -d '{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": ${message}}}'`,
  ].join('\n');
  return (
    <Panel title="How to connect">
      <Card className="space-y-4 p-4">
        <Section title="A2A address">
          <CodeBlock label="A2A address" value={url} />
        </Section>
        <Section title="Its card, which needs the key too">
          <CodeBlock label="Card address" value={`${url}/.well-known/agent-card.json`} />
        </Section>
        <Section title="An admin makes a key">
          <CodeBlock label="Command that makes a key" value={keyCommand(roles, me.namespace)} />
        </Section>
        <Section title="Send a message">
          <CodeBlock label="Command that sends a message" value={command} />
          {kind === 'workflow' && (
            <p className="text-xs text-muted-foreground">
              Text goes to the input named message, or else to the only required text input. Give other inputs in a data
              part.
            </p>
          )}
        </Section>
      </Card>
    </Panel>
  );
}
