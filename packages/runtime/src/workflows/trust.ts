import type { Diagnostic, InlineServer, Plan, Position, Template } from '@belay/workflow-model';
import { admits } from '../access/principal.ts';

/** Each refused variable is searched for in the whole document, so only this many are reported. */
const MOST_REFUSED = 20;

export interface Allowances {
  readonly hosts: readonly string[];
  readonly env: readonly string[];
  /** Kept separate from `env`, since a workflow can read and leak any variable listed there. */
  readonly webhookSecrets: readonly { readonly variable: string; readonly namespaces?: readonly string[] }[];
}

/** The variables that a namespace's submitted workflows may name as a webhook's secret. */
export function webhookSecretsFor(namespace: string, allowed: Allowances['webhookSecrets']): string[] {
  return allowed.filter((entry) => admits(entry, namespace)).map(({ variable }) => variable);
}

/**
 * Errors for whatever an untrusted document may not do: start commands, or use hosts and variables that `allow` does
 * not list. A server that belay.yaml defines too is not checked, since that definition wins. The worker checks hosts
 * again when it connects.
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
      .slice(0, MOST_REFUSED)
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
  // If the host comes from a variable, it is left for the worker to check.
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

const DEFAULT_PORTS: Readonly<Record<string, string>> = { 'http:': '80', 'https:': '443' };

/**
 * Whether `allow.hosts` lists the host of an HTTP address. An entry without a port allows every port.
 * This looks at names only. Whoever connects must also check the address that the name resolves to.
 */
export function isHostAllowed(url: URL, hosts: readonly string[]): boolean {
  const defaultPort = DEFAULT_PORTS[url.protocol];
  if (defaultPort === undefined) return false;
  return hosts.some((entry) => {
    const isBareIpv6 = /^[^[]*:.*:/.test(entry);
    const [, host, port] = /^(\[.+\]|[^:/\\?#@]+)(?::(\d+))?$/.exec(isBareIpv6 ? `[${entry}]` : entry) ?? [];
    // Parse the entry as a URL too, so that letter case, Unicode names and forms of an IP address are normalised in the
    // same way.
    const listed = host === undefined ? null : URL.parse(`http://${host}`);
    if (listed === null || nameOf(listed) !== nameOf(url)) return false;
    return port === undefined || Number(port) === Number(url.port || defaultPort);
  });
}

function nameOf({ hostname }: URL): string {
  return hostname.replace(/\.$/, '');
}

function templatesOf(server: NonNullable<Plan['servers']>[number]): Template[] {
  if (server.kind === 'http') return [server.url, ...server.headers.map(([, value]) => value)];
  return [server.command, ...server.args, ...server.env.map(([, value]) => value)];
}

function variablesIn(templates: readonly Template[]): string[] {
  return templates.flat().flatMap((part) => (typeof part === 'string' ? [] : [part.env]));
}

function webhookVariables({ triggers = [] }: Plan): string[] {
  return triggers.flatMap((trigger) => (trigger.kind === 'webhook' ? [trigger.variable] : []));
}
