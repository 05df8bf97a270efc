import { realpathSync } from 'node:fs';
import { keyCommand, stdioSettings } from '@belay/client';
import type { Settings, ToolsetSettings } from '@belay/settings';
import { BelayError, didYouMean } from '@belay/workflow-model';
import { findServer } from '../connection/connect.ts';
import { Home } from '../stack/home.ts';
import { printJson, tell } from '../terminal/output.ts';
import { assistantKey } from './assistant-key.ts';

/** An assistant starts its servers in no particular folder and with a bare environment, so every path is absolute. */
export async function printConfig(settings: Settings, wait: number | undefined, toolset?: string): Promise<void> {
  const { configFile, home, url, databaseUrl } = settings;
  // The settings of a server at BELAY_URL are not known here.
  const known = toolset === undefined || url !== undefined ? undefined : toolsetNamed(settings, toolset);
  if (url === undefined) await leaveKey(settings);
  const args = [
    realpathSync(process.argv[1] ?? ''),
    'mcp',
    '--dir',
    process.cwd(),
    ...(configFile === null ? [] : ['--config', configFile]),
  ];
  // Prefer the Node that ran the launcher. One that the launcher downloaded is in a cache, and may be deleted.
  const command = process.env.BELAY_LAUNCHED_BY ?? process.execPath;
  printJson(stdioSettings({ command, args, toolset, wait, home, url }));
  tell('With these lines an assistant can read and run, but not approve. No secret is printed.');
  // The key that `belay mcp` makes for itself has no role, and is of the default namespace.
  const needsOwnKey = known !== undefined && (known.roles !== undefined || known.namespace !== 'default');
  const makeKey = needsOwnKey
    ? keyCommand(known.roles, known.namespace)
    : 'belay keys create assistant --scopes read,run';
  if (needsOwnKey || url !== undefined) tell(`Fill in BELAY_API_KEY with the key from: ${makeKey}`);
  if (url === undefined && databaseUrl !== undefined)
    tell('Add DATABASE_URL to "env", or it will use a private database when no server is running.');
  if (url === undefined && settings.encryptionKeys.length > 0)
    tell('Add BELAY_ENCRYPTION_KEY to "env", or it cannot start when no server is running.');
}

function toolsetNamed({ toolsets }: Settings, name: string): ToolsetSettings {
  const toolset = toolsets.get(name);
  if (toolset) return toolset;
  const hint = didYouMean(name, [...toolsets.keys()]) ?? 'Add it under "toolsets".';
  throw new BelayError('bad_settings', `belay.yaml has no toolset named ${JSON.stringify(name)}. ${hint}`);
}

/**
 * Creates the assistant's key now if the admin key is only in this shell's environment, which the assistant will not
 * have.
 */
async function leaveKey(settings: Settings): Promise<void> {
  if (settings.adminKey === undefined) return;
  const home = new Home(settings.home);
  const url = await findServer(settings, home);
  if (url !== undefined) await assistantKey(url, home, settings.adminKey);
  else tell('No server is running. Once belay up is, run this again to give the assistant a key for it.');
}
