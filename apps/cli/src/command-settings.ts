import { loadSettings, type Settings } from '@belay/settings';
import type { Command } from 'commander';

/** Which variables of belay.yaml the command needs. It is no error if the others are not set. */
export interface Needs {
  readonly startsServers?: boolean;
  readonly sendsNotices?: boolean;
}

export function settingsOf(command: Command, { startsServers = false, sendsNotices = false }: Needs = {}): Settings {
  const { config, pool: pools } = command.optsWithGlobals<{ config?: string; pool?: string[] }>();
  const env = { ...process.env, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG };
  return loadSettings(env, process.cwd(), { expand: startsServers, pools, sendsNotices });
}
