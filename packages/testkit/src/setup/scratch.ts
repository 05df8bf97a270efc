import { readdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { removePrivatePostgres } from '@belay/local-postgres';
import { tempDir } from '../temp-dir.ts';

/** Vitest's global set-up for every test: one folder holds each `tempDir()`, and goes when the run does. */
export async function setup(): Promise<() => Promise<void>> {
  const scratch = await tempDir();
  process.env.BELAY_TEST_SCRATCH = scratch;
  return async () => {
    // A test that kills `belay up` leaves its private database running, by design.
    for (const { name, parentPath } of await readdir(scratch, { recursive: true, withFileTypes: true })) {
      if (name === 'password' && basename(parentPath) === 'postgres') await removePrivatePostgres(dirname(parentPath));
    }
  };
}
