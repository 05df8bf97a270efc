import { createClient } from '@belay/client';
import { type Settings, urlOf } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { Home } from '../stack/home.ts';
import { refuseIfStopping } from '../stack/stop-signal.ts';
import type { Connection } from './connection.ts';

/**
 * Connects to the running server, or else starts an embedded stack for the length of the command. Set `makesCalls` if
 * the command advances a run. An embedded stack then refuses to start without the default model's key, which leaves the
 * run untouched.
 */
export async function connect(command: Command, { makesCalls = false } = {}): Promise<Connection> {
  const served = await connectToServer(settingsOf(command));
  return (
    served ??
    (await import('./embedded.ts')).connectEmbedded(
      settingsOf(command, { startsServers: true }),
      makesCalls ? 'calls' : 'lookups',
    )
  );
}

/**
 * Connects for a command about the database itself, and drives no run. If `DATABASE_URL` is set and `BELAY_URL` is not,
 * it opens that database directly. The folder's running server may use another one, such as the original of a restored
 * copy.
 */
export async function connectToDatabase(command: Command): Promise<Connection> {
  const settings = settingsOf(command);
  const isNamed = settings.databaseUrl !== undefined && settings.url === undefined;
  const served = isNamed ? null : await connectToServer(settings);
  return served ?? (await import('./embedded.ts')).connectEmbedded(settings, 'none');
}

export async function connectToServer(settings: Settings): Promise<Connection | null> {
  const home = new Home(settings.home);
  const url = settings.url ?? (await findServer(settings, home));
  if (url === undefined) return null;
  const adminKey = settings.adminKey ?? home.savedKey();
  const apiKey = settings.apiKey ?? adminKey;
  if (apiKey === undefined) throw new BelayError('bad_settings', `Set BELAY_API_KEY to a key of the server at ${url}.`);
  const client = createClient({ url, apiKey });
  const isOperator = apiKey === adminKey || (await client.keys.current()).is_first_admin;
  refuseIfStopping();
  return {
    client,
    isEmbedded: false,
    isOperator,
    keepMoving: () => undefined,
    [Symbol.asyncDispose]: async () => undefined,
  };
}

/**
 * Finds a running server, first among those announced in `BELAY_HOME`. Another project may be using the default port,
 * so that is tried only if the environment sets a key or the port.
 */
export async function findServer(
  { host, port, portIsSet, apiKey, adminKey }: Settings,
  home: Home,
): Promise<string | undefined> {
  for (const announced of await home.serverUrls()) if (await answers(announced)) return announced;
  const usual = urlOf({ host, port });
  const keyed = apiKey !== undefined || adminKey !== undefined || (portIsSet && home.savedKey() !== undefined);
  return keyed && port !== 0 && (await answers(usual)) ? usual : undefined;
}

async function answers(url: string): Promise<boolean> {
  try {
    const response = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) });
    return (await response.text()) === '{"status":"ok"}';
  } catch {
    return false;
  }
}
