import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, writePrivate } from '../files.ts';
import { type Account, canReach } from '../processes/run.ts';

/** Where root's clusters go when the server's account cannot reach the home. */
export const REACHABLE_PARENT = '/var/lib/belay';

/** Belay's own files about the cluster, always under the home. Only `data` may be elsewhere. */
export interface Layout {
  readonly folder: string;
  readonly lock: string;
  readonly users: string;
  readonly password: string;
  readonly port: string;
  readonly log: string;
  readonly location: string;
}

export async function openLayout(home: string): Promise<Layout> {
  await mkdir(join(home, 'postgres'), { recursive: true });
  // The server is recognised by its data folder's path, so every process must spell that alike.
  const folder = await realpath(join(home, 'postgres'));
  return {
    folder,
    lock: join(folder, 'lock'),
    users: join(folder, 'users'),
    password: join(folder, 'password'),
    port: join(folder, 'port'),
    log: join(folder, 'server.log'),
    location: join(folder, 'location'),
  };
}

export async function dataFolderOf(layout: Layout): Promise<string> {
  return join((await readIfPresent(layout.location)) ?? layout.folder, 'data');
}

/** Chooses a data folder that the server's account can reach. The choice is recorded, and never changes. */
export async function placeDataFolder(
  layout: Layout,
  account: Account | undefined,
  notify: (message: string) => void,
): Promise<string> {
  const recorded = await readIfPresent(layout.location);
  if (recorded !== undefined && !existsSync(recorded)) {
    throw new Error(
      `Its data was kept in ${recorded}, which is gone. Restore that folder, or delete ${layout.folder} to start empty.`,
    );
  }
  const parent = recorded ?? layout.folder;
  const data = join(parent, 'data');
  if (await canReach(account, parent)) return data;
  if (recorded !== undefined || existsSync(data)) {
    throw new Error(
      `Postgres cannot run as root, and user ${account?.uid} cannot reach ${data}. Allow it into each folder above (chmod o+x).`,
    );
  }

  await mkdir(REACHABLE_PARENT, { recursive: true });
  await chmod(REACHABLE_PARENT, 0o755);
  const elsewhere = await realpath(await mkdtemp(join(REACHABLE_PARENT, 'postgres-')));
  await chmod(elsewhere, 0o711);
  await writePrivate(layout.location, elsewhere);
  notify(
    `Postgres cannot run as root, and no other user can reach ${layout.folder}. Keeping its data in ${elsewhere}.`,
  );
  return join(elsewhere, 'data');
}
