import { fetchByProxyRules, proxyFor } from '@belay/runtime';
import { loadSettings, type Settings } from '@belay/settings';
import type { Command } from 'commander';

const directFetch = fetch;

// The key leaves the environment, so that no child process inherits it and no workflow can read it.
const { BELAY_ENCRYPTION_KEY } = process.env;
delete process.env.BELAY_ENCRYPTION_KEY;

/** Which variables of belay.yaml the command needs. It is no error if the others are not set. */
export interface Needs {
  readonly startsServers?: boolean;
  readonly sendsNotices?: boolean;
  readonly takesAnswers?: boolean;
}

export function settingsOf(command: Command, { startsServers = false, ...needs }: Needs = {}): Settings {
  const { config, pool: pools } = command.optsWithGlobals<{ config?: string; pool?: string[] }>();
  const env = { ...process.env, BELAY_ENCRYPTION_KEY, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG };
  const settings = loadSettings(env, process.cwd(), { expand: startsServers, pools, ...needs });
  if (settings.url !== undefined) routeToServer(new URL(settings.url));
  return settings;
}

/**
 * Makes `fetch` reach the server at BELAY_URL through the proxy, if it has one. A command's other requests go to a
 * server on this machine, and so directly.
 */
function routeToServer(server: URL): void {
  if (!proxyFor(server)) return;
  globalThis.fetch = (url, init) =>
    !(url instanceof Request) && new URL(url).origin === server.origin
      ? fetchByProxyRules(url, init)
      : directFetch(url, init);
}
