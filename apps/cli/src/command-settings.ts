import { loadSettings, type Settings } from '@belay/settings';
import type { Command } from 'commander';

/** What the command will do that takes variables from the environment. It needs no others to be set. */
export interface Needs {
  readonly startsServers?: boolean;
  readonly sendsNotices?: boolean;
}

export function settingsOf(command: Command, { startsServers = false, sendsNotices = false }: Needs = {}): Settings {
  const { config, pool: pools } = command.optsWithGlobals<{ config?: string; pool?: string[] }>();
  const env = { ...process.env, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG };
  return loadSettings(env, process.cwd(), { expand: startsServers, pools, sendsNotices });
}
