import { execFileSync } from 'node:child_process';
import { chown } from 'node:fs/promises';
import { join } from 'node:path';
import { findOrInstall, isRoot, postgresProgram, run, serverAccount } from '@belay/local-postgres';
import { atExit } from '../at-exit.ts';
import { tempDir } from '../temp-dir.ts';

async function postgresTools() {
  const account = isRoot() ? await serverAccount() : undefined;
  const bin = await findOrInstall(postgresProgram(account), console.error);
  const folder = await tempDir();
  if (account) await chown(folder, account.uid, account.gid);
  return { account, bin, folder, tool: (name: string, ...args: string[]) => run(join(bin, name), args, { account }) };
}

/** Takes a backup with pg_dump. What it gives loads that into a database, with any further flags for pg_restore. */
export async function dumpBackup(url: string): Promise<(into: string, ...flags: string[]) => Promise<unknown>> {
  const { folder, tool } = await postgresTools();
  const file = join(folder, 'belay.dump');
  await tool('pg_dump', '--format=custom', `--file=${file}`, url);
  return (into, ...flags) =>
    tool('pg_restore', '--no-owner', '--single-transaction', ...flags, `--dbname=${into}`, file);
}

/** Copies a whole cluster with pg_basebackup. The copy starts at the original's address, once that has stopped. */
export async function baseBackup(url: string) {
  const { account, bin, folder, tool } = await postgresTools();
  const data = join(folder, 'data');
  await tool('pg_basebackup', `--dbname=${url}`, `--pgdata=${data}`, '--checkpoint=fast', '--no-sync');
  const control = (...args: string[]) => tool('pg_ctl', `--pgdata=${data}`, '--wait', ...args);
  const options = `-p ${new URL(url).port} -c max_connections=500 -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
  return {
    /** Without `asStandby` it is what a disk's snapshot would be. Gives the way to stop it. */
    async start({ asStandby = false } = {}): Promise<() => void> {
      if (asStandby) await run('touch', [join(data, 'standby.signal')], { account });
      await control(`--log=${join(folder, 'log')}`, `--options=${options}`, 'start');
      const stop = () => {
        forget();
        execFileSync(join(bin, 'pg_ctl'), [`--pgdata=${data}`, '--mode=immediate', 'stop'], { ...account, cwd: '/' });
      };
      const forget = atExit(stop);
      return stop;
    },
    promote: () => control('promote'),
  };
}
