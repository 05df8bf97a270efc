import { setTimeout as sleep } from 'node:timers/promises';
import { removePrivatePostgres, startPrivatePostgres } from '@belay/local-postgres';
import { atExit } from '../at-exit.ts';
import { tempDir } from '../temp-dir.ts';

export interface TestPostgres {
  readonly url: string;
  readonly pid: number;
  /** Crashes the server and brings it back at the same address, with all that was committed. */
  restart(downMs?: number): Promise<void>;
  /** Ends the server and deletes its data. */
  stop(): Promise<void>;
}

/** A Postgres of the caller's own, with fsync on unless `settings` say otherwise. */
export async function startPostgres(settings: Readonly<Record<string, string>> = {}): Promise<TestPostgres> {
  const home = await tempDir();
  const options = { home, notify: console.error, settings: { max_connections: '500', ...settings } };
  let server = await startPrivatePostgres(options);
  const forget = atExit(() => void signal(server.pid, 'SIGQUIT'));
  return {
    url: server.url,
    get pid() {
      return server.pid;
    },
    async restart(downMs = 0) {
      signal(server.pid, 'SIGQUIT');
      while (signal(server.pid, 0)) await sleep(10);
      await sleep(downMs);
      server = await startPrivatePostgres(options);
    },
    async stop() {
      forget();
      await removePrivatePostgres(home);
    },
  };
}

/** False if the process is gone. */
function signal(pid: number, name: 'SIGQUIT' | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
