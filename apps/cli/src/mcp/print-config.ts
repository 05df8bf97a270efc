import { realpathSync } from 'node:fs';
import type { Settings } from '@belay/platform/settings';
import { printJson, tell } from '../terminal/output.ts';

/** An assistant starts its servers in no particular folder and with a bare environment, so every path is absolute. */
export function printConfig({ configFile, home, url, databaseUrl }: Settings, wait: number | undefined): void {
  const args = [
    realpathSync(process.argv[1] ?? ''),
    'mcp',
    '--dir',
    process.cwd(),
    ...(configFile === null ? [] : ['--config', configFile]),
    ...(wait === undefined ? [] : ['--wait', String(wait)]),
  ];
  // The empty key keeps out one that the assistant would inherit from a shell, which may be able to approve.
  const env = { BELAY_HOME: home, BELAY_API_KEY: '', ...(url !== undefined && { BELAY_URL: url }) };
  printJson({ mcpServers: { belay: { command: process.execPath, args, env } } });
  tell('With these lines an assistant can read and run, but not approve. No secret is printed.');
  if (url !== undefined) tell('Fill in BELAY_API_KEY with the key from: belay keys create assistant --scopes read,run');
  else if (databaseUrl !== undefined)
    tell('Add DATABASE_URL to "env", or it will use a private database when no server is running.');
}
