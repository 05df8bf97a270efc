import { styleText } from 'node:util';
import type { WorkItem } from '@belay/client';
import { type Findings, formatDiagnostic, isJsonObject, printable } from '@belay/workflow-model';

type Style = Parameters<typeof styleText>[0];

/** Results go to standard output. All text passes through `printable`, since any of it may be a user's. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** `printable` writes JSON's own escapes, so the text still parses to the same value. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress and problems go to standard error, so that results can be piped. */
export function tell(text: string, style?: Style): void {
  tellPart(text, style);
  process.stderr.write('\n');
}

/** As `tell`, without the line break. */
export function tellPart(text: string, style?: Style): void {
  const safe = printable(text);
  process.stderr.write(style ? styleText(style, safe, { stream: process.stderr }) : safe);
}

/** Pass `file` for diagnostics from a server, which saw only the text and does not know the file's name. */
export function printDiagnostics({ errors, warnings }: Findings, source?: string, file?: string): void {
  for (const error of errors) tell(formatDiagnostic({ ...error, file: file ?? error.file }, 'error', source));
  for (const warning of warnings) tell(formatDiagnostic({ ...warning, file: file ?? warning.file }, 'warning', source));
}

/** Prints a document: unchanged to a file or a pipe, and with control characters escaped to a terminal. */
export function printSource(text: string): void {
  process.stdout.write(process.stdout.isTTY ? printable(text.replaceAll('\r\n', '\n')) : text);
}

/** A run that is one step, as a received handoff is, has an empty path. */
export function placeOf({ path, step }: { readonly path: string; readonly step: string }): string {
  return path || step;
}

export function count(amount: number, what: string): string {
  return `${amount} ${what}${amount === 1 ? '' : 's'}`;
}

/** What to do about an `authorization` item. Empty for any other. An embedded stack ends with its command, and serves no link. */
export function howToConsent({ kind, data }: WorkItem, isEmbedded: boolean): string[] {
  if (kind !== 'authorization' || !isJsonObject(data) || typeof data.url !== 'string') return [];
  return [...(isEmbedded ? ['The link needs a running server. Start one with: belay up'] : []), `Open ${data.url}`];
}
