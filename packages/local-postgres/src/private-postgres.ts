import { rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BelayError, messageOf } from '@belay/workflow-model';
import { initialise, SUPERUSER } from './cluster/initialise.ts';
import { dataFolderOf, type Layout, openLayout, placeDataFolder, REACHABLE_PARENT } from './cluster/layout.ts';
import { runningServer, type Server, startServer, stopServer } from './cluster/server.ts';
import { readIfPresent } from './files.ts';
import { freePort } from './processes/free-port.ts';
import { inspectProcess } from './processes/inspect-process.ts';
import { joinRoster, withLock } from './processes/roster.ts';
import { type Account, isRoot, run, serverAccount } from './processes/run.ts';
import { findOrInstall } from './programs/find-or-install.ts';
import { postgresProgram } from './programs/postgres-program.ts';

export interface PrivatePostgresOptions {
  readonly home: string;
  /** Told about what a user would not expect: an installation, or data kept outside the home. */
  readonly notify: (message: string) => void;
  /** Server settings. They apply only if this call is the one that starts the server. */
  readonly settings?: Readonly<Record<string, string>>;
}

export interface PrivatePostgres {
  readonly url: string;
  /** The server's own process. */
  readonly pid: number;
  /** If the server has ended, starts it again at the same address. True if it did. */
  revive(): Promise<boolean>;
  /** Stops the server, unless another live process still uses it. */
  release(): Promise<void>;
}

/** Starts the cluster that belongs to `home`, or joins it if it runs already. */
export function startPrivatePostgres(options: PrivatePostgresOptions): Promise<PrivatePostgres> {
  return explained(`start the private database of ${options.home}`, async () => {
    const layout = await openLayout(options.home);
    // Joining and leaving take the same lock, so the last process to leave cannot stop the server while another is
    // joining.
    return withLock(layout.lock, async () => {
      let server = (await runningServer(await dataFolderOf(layout))) ?? (await launch(layout, options));
      const password = await readPassword(layout);
      const user = await joinRoster(layout.users);
      const leave = async () => {
        const last = await user.isAlone();
        await user.leave();
        if (last) await stopServer(await dataFolderOf(layout), 'SIGINT');
      };
      let released: Promise<void> | undefined;
      const { port } = server;
      const restart = async () => {
        if (released) return false;
        // Another process that uses the server may have been quicker.
        const running = await runningServer(await dataFolderOf(layout));
        if (!running) await refuseIfTakenOrGone(layout, port);
        server = running ?? (await launch(layout, options));
        return !running;
      };
      return {
        url: `postgresql://${SUPERUSER}:${password}@127.0.0.1:${port}/postgres`,
        get pid() {
          return server.pid;
        },
        revive: async () =>
          (await inspectProcess(server.pid)) === undefined &&
          explained(`start the private database of ${options.home} again`, () => withLock(layout.lock, restart)),
        release: () =>
          (released ??= explained(`stop the private database of ${options.home}`, () => withLock(layout.lock, leave))),
      };
    });
  });
}

/** Stops the cluster of `home`, whoever uses it, and deletes its data wherever that is kept. */
export function removePrivatePostgres(home: string): Promise<void> {
  return explained(`remove the private database of ${home}`, async () => {
    const layout = await openLayout(home);
    const data = await dataFolderOf(layout);
    await withLock(layout.lock, () => stopServer(data, 'SIGQUIT'));
    // The location is read from a file that anyone may have edited, so it is deleted only if it is in the folder where
    // Belay puts clusters.
    if (dirname(dirname(data)).endsWith(REACHABLE_PARENT)) await rm(dirname(data), { recursive: true, force: true });
    await rm(layout.folder, { recursive: true, force: true });
  });
}

/** Its users know only the old address, and must not be given a new, empty database in place of theirs. */
async function refuseIfTakenOrGone(layout: Layout, port: number): Promise<void> {
  const data = await dataFolderOf(layout);
  if ((await readIfPresent(join(data, 'PG_VERSION'))) === undefined) throw new Error(`Its data in ${data} is gone.`);
  if ((await freePort(port)) !== port) throw new Error(`Another program has taken its port, ${port}.`);
}

async function launch(layout: Layout, { notify, settings = {} }: PrivatePostgresOptions): Promise<Server> {
  const account = await accountFor(await dataFolderOf(layout));
  const data = await placeDataFolder(layout, account, notify);
  const version = await readIfPresent(join(data, 'PG_VERSION'));
  if (version === undefined) {
    const bin = await findOrInstall(postgresProgram(account), notify);
    await initialise(layout, data, bin, account);
    return startServer({ layout, data, bin, account, settings });
  }
  if (!/^\d+$/.test(version)) throw new Error(`${join(data, 'PG_VERSION')} is damaged. Restore the data folder.`);
  await readPassword(layout);
  const bin = await findOrInstall(postgresProgram(account, Number(version)), notify);
  return startServer({ layout, data, bin, account, settings });
}

/**
 * Postgres runs only as the owner of its data. If root owns the data, as after a copy, it is first given to the
 * server's account.
 */
async function accountFor(data: string): Promise<Account | undefined> {
  if (!isRoot()) return undefined;
  const owner = await stat(data).catch(() => undefined);
  if (owner !== undefined && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  const account = await serverAccount();
  if (owner !== undefined) await run('chown', ['-R', `${account.uid}:${account.gid}`, data]);
  return account;
}

async function readPassword(layout: Layout): Promise<string> {
  const password = await readIfPresent(layout.password);
  if (password) return encodeURIComponent(password);
  throw new Error(`${layout.password} is missing. Restore it, or delete ${layout.folder} to start empty.`);
}

async function explained<T>(action: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const message = `Cannot ${action}. ${messageOf(cause)}\nTo use a Postgres server of your own, set DATABASE_URL.`;
    throw new BelayError('database_unavailable', message, { cause });
  }
}
