import type { Logger, SecretMask } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { printable } from '@belay/workflow-model';
import { pino } from 'pino';

/** Logs go to standard error, with secrets masked: one JSON object a line, or plain lines. */
export function createLogger(
  { logLevel: level, logFormat }: Settings,
  secrets: SecretMask,
): Logger & { level: string } {
  const format = logFormat === 'json' ? (line: string) => line : forPeople;
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write: (line) => void process.stderr.write(secrets.text(format(line))) },
  );
}

function forPeople(line: string): string {
  const { level, time, msg, pid: _, ...fields }: Record<string, string> = JSON.parse(line);
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  // A terminal gets only the time. A file may be read days later, so it gets the date too.
  const when = process.stderr.isTTY ? time?.slice(11, 19) : time;
  return printable(`${when} ${level} ${msg}${details.join('')}\n`);
}
