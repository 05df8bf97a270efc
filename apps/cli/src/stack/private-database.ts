import { setTimeout as sleep } from 'node:timers/promises';
import { type PrivatePostgres, startPrivatePostgres } from '@belay/local-postgres';
import { tell } from '../terminal/output.ts';
import { beforeForcedExit } from './stop-signal.ts';

const PATIENCE_MS = 3000;

/** The private Postgres is a process of its own, so a second Ctrl-C must either stop it or say that it did not. */
export async function openPrivateDatabase(home: string): Promise<Pick<PrivatePostgres, 'url' | 'release'>> {
  const starting = startPrivatePostgres({ home, notify: tell });
  const forget = beforeForcedExit(async () => {
    const released = starting
      .then((postgres) => postgres.release())
      .then(
        () => true,
        () => false,
      );
    if (await Promise.race([released, sleep(PATIENCE_MS, false)])) return;
    tell(
      `The private Postgres of ${home} may still be running. The next belay up or belay run here stops it as it ends.`,
    );
  });
  const postgres = await starting;
  return { url: postgres.url, release: () => postgres.release().finally(forget) };
}
