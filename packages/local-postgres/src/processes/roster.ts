import { randomBytes, randomInt } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '@belay/workflow-model';
import { readIfPresent } from '../files.ts';
import { inspectProcess } from './inspect-process.ts';

const ENTRY = /^(\d+)-(\w+)-\w+$/;

/** An entry in a folder that lists live processes. A killed process counts as gone at once, with no timeout. */
interface RosterEntry {
  isAlone(): Promise<boolean>;
  leave(): Promise<void>;
}

export async function joinRoster(folder: string, note = ''): Promise<RosterEntry> {
  const self = await inspectProcess(process.pid);
  if (self === undefined) throw new Error('This system does not list its processes. Mount /proc.');
  const own = `${process.pid}-${self.startTime}-${randomBytes(6).toString('hex')}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, own), note);
  return {
    async isAlone() {
      for (const name of await readdir(folder)) {
        if (name === own || !ENTRY.test(name)) continue;
        if (await isLive(name)) return false;
        await rm(join(folder, name), { force: true });
      }
      return true;
    },
    leave: () => rm(join(folder, own), { force: true }),
  };
}

/** The notes that the live processes left as they joined. */
export async function readRoster(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  });
  const notes = await Promise.all(
    names.map(async (name) => ((await isLive(name)) ? readIfPresent(join(folder, name)) : undefined)),
  );
  return notes.flatMap((note) => note || []);
}

async function isLive(name: string): Promise<boolean> {
  const [, pid, startTime] = ENTRY.exec(name) ?? [];
  return startTime !== undefined && (await inspectProcess(Number(pid)))?.startTime === startTime;
}

/**
 * A lock between processes. Each adds its entry to the folder before it looks for others, so if two compete, at least
 * one sees the other and backs off. Entries' names are never reused, so removing a dead holder's entry cannot remove a
 * live one.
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
