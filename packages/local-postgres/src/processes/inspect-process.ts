import { errorCode } from '@belay/workflow-model';
import { readIfPresent } from '../files.ts';
import { run } from './run.ts';

interface LiveProcess {
  /**
   * The process's start time, which tells it from an earlier process with the same id. It is safe to use in a file
   * name.
   */
  readonly startTime: string;
  readonly command: string;
}

/** Undefined once the process has ended, even if nobody has reaped it, as happens in containers. */
export function inspectProcess(pid: number): Promise<LiveProcess | undefined> {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
}

async function fromProc(pid: number): Promise<LiveProcess | undefined> {
  const [stat, command, boot] = await Promise.all([
    readIfPresent(`/proc/${pid}/stat`),
    readIfPresent(`/proc/${pid}/cmdline`),
    readIfPresent('/proc/sys/kernel/random/boot_id'),
  ]);
  if (stat === undefined || command === undefined) return undefined;
  // The name, in brackets, may hold spaces. After it come the state and, 19 fields on, the start time.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z' || fields[0] === 'X') return undefined;
  return { startTime: `${boot?.slice(0, 8) ?? ''}${fields[19]}`, command: command.replaceAll('\0', ' ') };
}

async function fromPs(pid: number): Promise<LiveProcess | undefined> {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const line = await run('/bin/ps', ['-ww', '-o', 'state=,lstart=,command=', '-p', String(pid)], { env }).catch(
    (error: unknown) => {
      if (errorCode(error) === 'ENOENT' || errorCode(error) === 'EAGAIN') throw error;
      return '';
    },
  );
  const [, state, started, command] = /^(\S+)\s+(.{24})\s+(.*)$/.exec(line) ?? [];
  if (started === undefined || command === undefined || state?.startsWith('Z')) return undefined;
  return { startTime: started.replaceAll(/\W/g, ''), command };
}
