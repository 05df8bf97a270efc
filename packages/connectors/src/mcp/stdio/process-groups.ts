import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '@belay/runtime';

export const HAS_PROCESS_GROUPS = process.platform !== 'win32';

const TERM_GRACE_MS = 1000;
const POLL_MS = 20;

/**
 * A shell script that ends the servers' process groups if Belay dies. Each line of its input is the current list of
 * groups. The input ends when this process does, however it ends.
 */
const WATCHDOG = `
groups=
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done
`;

/** Makes sure that each server's process group ends, even if this process is killed. */
export class ProcessGroups {
  readonly #logger: Logger;
  readonly #groups = new Set<number>();
  #watchdog: ChildProcess | undefined;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  watch(group: number): void {
    this.#groups.add(group);
    this.#tellWatchdog();
  }

  /** Asks the group to end, and kills what is left of it after a grace period. */
  async end(group: number): Promise<void> {
    let isAlive = signal(group, 'SIGTERM');
    for (let waited = 0; isAlive && waited < TERM_GRACE_MS; waited += POLL_MS) {
      await sleep(POLL_MS);
      isAlive = signal(group, 0);
    }
    if (isAlive) signal(group, 'SIGKILL');
    // Forget the group, because the system may now reuse its id for an unrelated process.
    this.#groups.delete(group);
    this.#tellWatchdog();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#groups].map((group) => this.end(group)));
    this.#watchdog?.stdin?.end();
    this.#watchdog = undefined;
  }

  #tellWatchdog(): void {
    if (HAS_PROCESS_GROUPS && this.#groups.size > 0) this.#watchdog ??= this.#startWatchdog();
    this.#watchdog?.stdin?.write(`${[...this.#groups].join(' ')}\n`);
  }

  #startWatchdog(): ChildProcess {
    // Detached, so that a signal to this process's whole group leaves it to do its work.
    const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'belay-watchdog'], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      cwd: '/',
      env: { PATH: process.env.PATH },
    });
    const lost = () => {
      if (this.#watchdog !== watchdog) return;
      this.#watchdog = undefined;
      this.#logger.warn(
        {},
        'The watchdog is gone. Until another server starts, a killed Belay leaves its servers running.',
      );
    };
    watchdog.on('error', lost).on('exit', lost);
    watchdog.stdin?.on('error', lost);
    watchdog.unref();
    return watchdog;
  }
}

/** Signals a process group, and returns whether the group still exists. */
function signal(group: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(HAS_PROCESS_GROUPS ? -group : group, name);
  } catch {
    return false;
  }
}
