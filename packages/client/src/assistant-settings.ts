// The lines for an assistant's MCP settings. `belay mcp --print-config` and the console both write them from here.

export interface AssistantOptions {
  /** The program that starts Belay, and its arguments up to and including those that say where to work. */
  readonly command: string;
  readonly args: readonly string[];
  readonly toolset?: string | undefined;
  readonly wait?: number | undefined;
  readonly home?: string | undefined;
  /** The server, if it is not the one of the folder. */
  readonly url?: string | undefined;
}

/** For an assistant that starts `belay mcp`. They never hold a key. */
export function stdioSettings({ command, args, toolset, wait, home, url }: AssistantOptions) {
  const options = [
    ...(toolset === undefined ? [] : ['--toolset', toolset]),
    ...(wait === undefined ? [] : ['--wait', String(wait)]),
  ];
  // Set the key to empty, so that the assistant does not inherit one from a shell, which might have the approve scope.
  const env = {
    ...(home !== undefined && { BELAY_HOME: home }),
    BELAY_API_KEY: '',
    ...(url !== undefined && { BELAY_URL: url }),
  };
  return { mcpServers: { [toolset ?? 'belay']: { command, args: [...args, ...options], env } } };
}

/** For an assistant that connects to a toolset's address. `KEY` stands for its key. */
export function httpSettings(toolset: string, url: string) {
  return { mcpServers: { [toolset]: { type: 'http', url, headers: { Authorization: 'Bearer KEY' } } } };
}

/** The command that makes a key with the `run` scope and the first of the roles that an API key can have. */
export function keyCommand(roles: readonly string[] | null | undefined, namespace: string): string {
  const role = roles?.find((name) => !name.startsWith('oidc-role:')) ?? roles?.[0];
  const word = role === undefined || /^[\w.:@-]+$/.test(role) ? role : `'${role.replaceAll("'", "'\\''")}'`;
  return [
    'belay keys create assistant --scopes run',
    ...(word === undefined ? [] : [`--roles ${word}`]),
    ...(namespace === 'default' ? [] : [`--namespace ${namespace}`]),
  ].join(' ');
}
