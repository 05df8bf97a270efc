import type { Writable } from 'node:stream';
import { type Logger, SecretMask } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { printable } from '@belay/workflow-model';
import { pino } from 'pino';

/** A shorter line of a secret, such as a brace, would be found everywhere. */
const SHORTEST_SECRET_LINE = 8;
const MOST_UNREAD_BYTES = 8 * 2 ** 20;

/** Logs go to standard error, with secrets masked: one JSON object a line, or plain lines. */
export function createLogger(
  { logLevel: level, logFormat, secrets: known }: Settings,
  secrets: SecretMask,
): Logger & { level: string } {
  const format = logFormat === 'json' ? (line: string) => line : forPeople;
  // What servers and modules print comes a line at a time, so a secret of several lines, such as a private key, is
  // never seen whole.
  const lines = known.flatMap(({ value }) =>
    value.includes('\n') ? value.split('\n').map((line) => line.trim()) : [],
  );
  const parts = new SecretMask(lines.filter((line) => line.length >= SHORTEST_SECRET_LINE));
  const write = boundedWriter(process.stderr, (count) =>
    logger.warn({ lines: count }, 'Log lines were dropped, since nothing read them'),
  );
  const logger: pino.Logger = pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write: (line) => write(parts.text(secrets.text(format(line)))) },
  );
  const printer = logger.child({}, { level: level === 'silent' ? level : 'info' });
  return Object.assign(logger, { print: (fields: object, line: string) => printer.info(fields, line) });
}

/** A reader of the log that has stopped must not fill the memory, so lines are dropped meanwhile, and counted. */
export function boundedWriter(stream: Writable, tellOfLoss: (lines: number) => void): (line: string) => void {
  let dropped = 0;
  const tell = () => {
    const lines = dropped;
    dropped = 0;
    tellOfLoss(lines);
  };
  return (line) => {
    if (stream.writableLength <= MOST_UNREAD_BYTES) stream.write(line);
    else if (++dropped === 1) stream.once('drain', tell);
  };
}

function forPeople(line: string): string {
  const { level, time, msg, pid: _, ...fields }: Record<string, string> = JSON.parse(line);
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  // A terminal gets only the time. A file may be read days later, so it gets the date too.
  const when = process.stderr.isTTY ? time?.slice(11, 19) : time;
  return printable(`${when} ${level} ${msg}${details.join('')}\n`);
}
