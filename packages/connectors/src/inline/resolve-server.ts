import { isHostAllowed, type ServerTransport } from '@belay/runtime';
import type { InlineServer, Template } from '@belay/workflow-model';
import type { Refusal } from '../failure.ts';
import { hostNotAllowed } from './host-guard.ts';

export interface WorkerEnvironment {
  /** What a workflow that is not trusted may reach and read. */
  readonly allow: { readonly hosts: readonly string[]; readonly env: readonly string[] };
  /** The worker's environment. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Where the commands that workflows define are run. */
  readonly projectDir: string;
}

/**
 * Fills in the variables of a server that a workflow defines. `allow` is checked again here, because it may have
 * changed since the workflow was submitted.
 */
export function resolveServer(
  server: InlineServer,
  isTrusted: boolean,
  { allow, env, projectDir }: WorkerEnvironment,
): ServerTransport | Refusal {
  const refuse = (code: string, problem: string): Refusal => ({
    kind: 'refused',
    code,
    message: `The workflow's server "${server.name}" (line ${server.position.line}) ${problem}`,
  });
  if (!isTrusted && server.kind === 'stdio') {
    return refuse('not_allowed', 'has a command, which a submitted workflow may not. Define the server in belay.yaml.');
  }
  for (const name of variablesOf(server)) {
    // Checked first, so that a refusal does not tell which variables are set.
    if (!isTrusted && !allow.env.includes(name)) {
      return refuse('not_allowed', `may not read the variable ${name}. List it under allow.env in belay.yaml.`);
    }
    if (!Object.hasOwn(env, name) || env[name] === undefined) {
      return refuse('missing_variable', `needs the environment variable ${name}. Set it where the worker runs.`);
    }
  }

  const fill = (text: Template) => text.map((part) => (typeof part === 'string' ? part : env[part.env])).join('');
  const fillAll = (entries: readonly (readonly [string, Template])[]) =>
    Object.fromEntries(entries.map(([name, text]) => [name, fill(text)]));
  if (server.kind === 'stdio') {
    const { command, args } = server;
    return { kind: 'stdio', command: fill(command), args: args.map(fill), env: fillAll(server.env), cwd: projectDir };
  }
  const url = URL.parse(fill(server.url));
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    return refuse('invalid_server', 'has a url that is not an HTTP address. Check it, and any variable in it.');
  }
  if (!isTrusted && !isHostAllowed(url, allow.hosts)) return hostNotAllowed(server.name, url);
  if (!isTrusted && server.headers.some(([name]) => name.toLowerCase() === 'host')) {
    return refuse('not_allowed', 'sets the Host header, which could select a site that is not allowed. Remove it.');
  }
  return { kind: 'http', url: url.href, headers: fillAll(server.headers) };
}

export function variablesOf(server: InlineServer): string[] {
  const texts =
    server.kind === 'stdio'
      ? [server.command, ...server.args, ...server.env.map(([, text]) => text)]
      : [server.url, ...server.headers.map(([, text]) => text)];
  return texts.flat().flatMap((part) => (typeof part === 'string' ? [] : [part.env]));
}
