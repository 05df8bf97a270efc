import { createRequire } from 'node:module';
import { dispatcherThrough, proxyFor } from '@belay/runtime';
import { loadSettings, type Settings } from '@belay/settings';
import type { Command } from 'commander';
import type * as Undici from 'undici';

/** Which variables of belay.yaml the command needs. It is no error if the others are not set. */
export interface Needs {
  readonly startsServers?: boolean;
  readonly sendsNotices?: boolean;
}

export function settingsOf(command: Command, { startsServers = false, sendsNotices = false }: Needs = {}): Settings {
  const { config, pool: pools } = command.optsWithGlobals<{ config?: string; pool?: string[] }>();
  const env = { ...process.env, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG };
  const settings = loadSettings(env, process.cwd(), { expand: startsServers, pools, sendsNotices });
  if (settings.url !== undefined) routeToServer(new URL(settings.url));
  return settings;
}

/**
 * Makes `fetch` reach the server at BELAY_URL through the proxy, if it has one. A command's other requests go to a
 * server on this machine, and so directly.
 */
function routeToServer(server: URL): void {
  const proxy = proxyFor(server);
  if (!proxy) return;
  const { Agent, Pool, setGlobalDispatcher }: typeof Undici = createRequire(import.meta.url)('undici');
  const factory = (origin: string | URL) =>
    new URL(origin).origin === server.origin ? dispatcherThrough(proxy) : new Pool(origin);
  setGlobalDispatcher(new Agent({ factory }));
}
