import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICKS_PER_SECOND = 100;

/** These read Linux's /proc. */
export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Seconds of CPU: its own, and that of the children it has reaped. Nothing for a process that has gone. */
function readStat(pid: number) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
    const seconds = (first: number) => (Number(fields[first]) + Number(fields[first + 1])) / TICKS_PER_SECOND;
    return { pid, parent: Number(fields[1]), own: seconds(11), reaped: seconds(13) };
  } catch {
    return undefined;
  }
}

function cpuSeconds(pid: number): number {
  return readStat(pid)?.own ?? Number.NaN;
}

/** Seconds of CPU used so far by these processes and all their descendants. */
export function cpuOfTrees(roots: readonly number[]): number {
  const all = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readStat(Number(name))) || []);
  const counted = new Set(roots);
  for (const pid of counted) for (const other of all) if (other.parent === pid) counted.add(other.pid);
  return all.reduce((sum, { pid, own, reaped }) => (counted.has(pid) ? sum + own + reaped : sum), 0);
}

/** Percent of one core, once the process has had time to settle. */
export async function idleCpu(pid: number, seconds = 15): Promise<number> {
  await sleep(10_000);
  const before = cpuSeconds(pid);
  await sleep(seconds * 1000);
  return (100 * (cpuSeconds(pid) - before)) / seconds;
}
