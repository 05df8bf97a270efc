import { rmSync } from 'node:fs';
import { chmod, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atExit } from './at-exit.ts';

/** A new empty folder. It is removed when the test run ends or, outside one, when this process does. */
export async function tempDir(): Promise<string> {
  const scratch = process.env.BELAY_TEST_SCRATCH;
  const folder = await realpath(await mkdtemp(join(scratch ?? tmpdir(), 'belay-')));
  // Lets root's Postgres, which runs under another account, keep its data here rather than outside.
  await chmod(folder, 0o711);
  if (scratch === undefined) atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
