import type { Diagnostic, InlineServer, Plan, Position } from '@belay/workflow-model';
import { admits } from '../access/principal.ts';
import { templatesOf, variablesIn, webhookVariables } from '../plans/plan-facts.ts';
import { isHostAllowed } from './host-rule.ts';

export interface Allowances {
  readonly hosts: readonly string[];
  readonly env: readonly string[];
  /** Apart from `env`, since a workflow can pass on whatever it may read. */
  readonly webhookSecrets: readonly { readonly variable: string; readonly namespaces?: readonly string[] }[];
}

/** The variables that a namespace's submitted workflows may name as a webhook's secret. */
export function webhookSecretsFor(namespace: string, allowed: Allowances['webhookSecrets']): string[] {
  return allowed.filter((entry) => admits(entry, namespace)).map(({ variable }) => variable);
}

/**
 * What a submitted document asks for that only the operator's own may have. A server that the settings define too is
 * the settings' server, whatever the document says of it. The worker checks hosts again when it connects.
 */
export function trustErrors(
  namespace: string,
  plan: Plan,
  source: string,
  allow: Allowances,
  configured: (server: string) => boolean,
): Diagnostic[] {
  if (plan.trusted) return [];
  const servers = (plan.servers ?? []).filter(({ name }) => !configured(name));
  const unlisted = (names: readonly string[], listed: readonly string[], act: string, list: string) =>
    [...new Set(names)]
      .filter((name) => !listed.includes(name))
      .map((name) =>
        refusal(
          firstMention(source, `${name}}`),
          `${act} the environment variable ${name}`,
          `Add ${name} to ${list} in belay.yaml.`,
        ),
      );
  return [
    ...unlisted([...plan.env, ...variablesIn(servers.flatMap(templatesOf))], allow.env, 'read', 'allow.env'),
    ...unlisted(
      webhookVariables(plan),
      webhookSecretsFor(namespace, allow.webhookSecrets),
      'check signatures with',
      `allow.webhook_secrets, for the namespace ${namespace},`,
    ),
    ...servers.flatMap((server) => serverErrors(server, allow)),
  ];
}

function serverErrors(server: InlineServer, { hosts }: Allowances): Diagnostic[] {
  const define = `define the server "${server.name}" under mcp_servers in belay.yaml.`;
  if (server.kind === 'stdio') return [refusal(server.position, 'start a command', `Have the operator ${define}`)];
  // Where a variable stands in for the host, only the worker can tell.
  const [start = '', ...rest] = server.url;
  const url =
    typeof start === 'string' && (rest.length === 0 || /^\w+:\/\/[^/]+\//.test(start)) ? URL.parse(start) : null;
  if (!url || isHostAllowed(url, hosts)) return [];
  return [refusal(server.position, `reach the host ${url.host}`, `Add it to allow.hosts, or ${define}`)];
}

function refusal(position: Position, act: string, hint: string): Diagnostic {
  const { line, column } = position;
  return {
    code: 'not_allowed',
    message: `A submitted workflow may not ${act}.`,
    file: null,
    line,
    column,
    path: '',
    hint,
  };
}

function firstMention(source: string, text: string): Position {
  const lines = source.slice(0, Math.max(source.indexOf(text), 0)).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
