import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRoot } from '../processes/account.ts';
import { withLock } from '../processes/roster.ts';
import { run } from '../processes/run.ts';

export function serversFolder(): string {
  const { BELAY_CACHE, XDG_CACHE_HOME } = process.env;
  if (BELAY_CACHE) return resolve(BELAY_CACHE, 'servers');
  // Root's servers run under another account, which cannot enter root's home.
  if (isRoot()) return '/var/cache/belay/servers';
  return resolve(XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay', 'servers');
}

/** An installer fails or spoils its files if two of it run at once, so this user's processes take turns. */
export async function inTurn<Result>(installer: 'conda' | 'system', install: () => Promise<Result>): Promise<Result> {
  const servers = serversFolder();
  const firstCreated = await mkdir(servers, { recursive: true });
  // A strict umask must not hide the programs from the account that runs them.
  if (firstCreated !== undefined) await run('chmod', ['-R', 'a+rX', firstCreated]);
  return withLock(join(servers, `.${installer}-lock`), install);
}
