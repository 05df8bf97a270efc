import { randomBytes } from 'node:crypto';
import { chown, mkdtemp, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writePrivate } from '../files.ts';
import { type Account, run } from '../processes/run.ts';
import type { Layout } from './layout.ts';
import { serverEnvironment } from './server.ts';

export const SUPERUSER = 'belay';
const STAGING = 'initdb-';

/** Creates the cluster in a temporary folder and then renames it, so a data folder that exists is always complete. */
export async function initialise(layout: Layout, data: string, bin: string, account?: Account): Promise<void> {
  const parent = dirname(data);
  if ((await readdir(data).catch(() => [])).length > 0) {
    throw new Error(`${data} has files but no PG_VERSION, so it is not a database. Restore it, or move it away.`);
  }
  for (const name of await readdir(parent)) {
    // The initdb of a killed process may still be writing there, which must not stop this one.
    if (name.startsWith(STAGING)) await rm(join(parent, name), { recursive: true }).catch(() => undefined);
  }

  const password = randomBytes(24).toString('hex');
  await writePrivate(layout.password, password);
  const staging = await mkdtemp(join(parent, STAGING));
  try {
    const passwordFile = join(staging, 'password');
    await writeFile(passwordFile, password, { mode: 0o600 });
    if (account !== undefined) {
      for (const path of [passwordFile, staging]) await chown(path, account.uid, account.gid);
    }
    const access = [`--username=${SUPERUSER}`, `--pwfile=${passwordFile}`, '--auth=scram-sha-256'];
    await run(join(bin, 'initdb'), ['-D', join(staging, 'data'), ...access, '--encoding=UTF8', '--locale=C'], {
      account,
      env: serverEnvironment(),
    });
    await rename(join(staging, 'data'), data);
    for (const folder of new Set([parent, layout.folder])) await flushFolder(folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** A rename is durable only once its folder is. */
async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}
