import { realpathSync } from 'node:fs';
import type { Settings } from '@belay/settings';
import { findServer } from '../connection/connect.ts';
import { Home } from '../stack/home.ts';
import { printJson, tell } from '../terminal/output.ts';
import { assistantKey } from './assistant-key.ts';

/** An assistant starts its servers in no particular folder and with a bare environment, so every path is absolute. */
export async function printConfig(settings: Settings, wait: number | undefined): Promise<void> {
  const { configFile, home, url, databaseUrl } = settings;
  if (url === undefined) await leaveKey(settings);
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
  // A Node that the launcher fetched is in a cache, which may be deleted.
  const command = process.env.BELAY_LAUNCHED_BY ?? process.execPath;
  printJson({ mcpServers: { belay: { command, args, env } } });
  tell('With these lines an assistant can read and run, but not approve. No secret is printed.');
  if (url !== undefined) tell('Fill in BELAY_API_KEY with the key from: belay keys create assistant --scopes read,run');
  else if (databaseUrl !== undefined)
    tell('Add DATABASE_URL to "env", or it will use a private database when no server is running.');
}

/** An admin key that lives in this shell is out of the assistant's reach, so the key that it would make is made now. */
async function leaveKey(settings: Settings): Promise<void> {
  if (settings.adminKey === undefined) return;
  const home = new Home(settings.home);
  const url = await findServer(settings, home);
  if (url !== undefined) await assistantKey(url, home, settings.adminKey);
  else tell('No server is running. Once belay up is, run this again to give the assistant a key for it.');
}
