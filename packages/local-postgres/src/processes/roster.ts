import { randomBytes, randomInt } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspectProcess } from './inspect-process.ts';

/** An entry in a folder that lists live processes. A killed process counts as gone at once, with no timeout. */
interface RosterEntry {
  isAlone(): Promise<boolean>;
  leave(): Promise<void>;
}

export async function joinRoster(folder: string): Promise<RosterEntry> {
  const self = await inspectProcess(process.pid);
  if (self === undefined) throw new Error('This system does not list its processes. Mount /proc.');
  const own = `${process.pid}-${self.birth}-${randomBytes(6).toString('hex')}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, own), '');
  return {
    async isAlone() {
      for (const name of await readdir(folder)) {
        const [, pid, birth] = /^(\d+)-(\w+)-\w+$/.exec(name) ?? [];
        if (name === own || birth === undefined) continue;
        if ((await inspectProcess(Number(pid)))?.birth === birth) return false;
        await rm(join(folder, name), { force: true });
      }
      return true;
    },
    leave: () => rm(join(folder, own), { force: true }),
  };
}

/**
 * Mutual exclusion between processes. Each signs in before it looks, so of two contenders at least one sees the other
 * and steps back. No name is ever reused, so clearing a dead holder's entry cannot remove a live one.
 */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const entry = await joinRoster(folder);
    try {
      if (await entry.isAlone()) return await work();
    } finally {
      await entry.leave();
    }
    await sleep(randomInt(10, 80));
  }
}
