import { setTimeout as sleep } from 'node:timers/promises';
import { type PrivatePostgres, startPrivatePostgres } from '@belay/local-postgres';
import { type Logger, repeat } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { tell } from '../terminal/output.ts';
import { beforeForcedExit } from './stop-signal.ts';

const PATIENCE_MS = 3000;
const LOOK_EVERY_MS = 1000;

/** The private Postgres is a process of its own, so a second Ctrl-C must either stop it or say that it did not. */
export async function openPrivateDatabase(
  home: string,
  logger: Logger,
): Promise<Pick<PrivatePostgres, 'url' | 'release'>> {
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
  const watch = keepRunning(postgres, logger);
  return {
    // Whatever PGSSLMODE says is meant for another server.
    url: `${postgres.url}?sslmode=disable`,
    release() {
      void watch.stop();
      return postgres.release().finally(forget);
    },
  };
}

/** Starts the server again whenever it has ended. Each new reason why it cannot start is logged. */
function keepRunning(postgres: PrivatePostgres, logger: Logger) {
  let lastFault: string | undefined;
  return repeat('Watching the private Postgres', LOOK_EVERY_MS, logger, async () => {
    try {
      if (await postgres.revive()) logger.warn({}, 'The private Postgres had ended, and has been started again');
      lastFault = undefined;
    } catch (error) {
      // Postgres's own lines, which the message quotes, differ each time in their times and process ids.
      const fault = messageOf(error).replaceAll(/\d+/g, '');
      if (fault !== lastFault) logger.error({}, messageOf(error));
      lastFault = fault;
    }
    return false;
  });
}
