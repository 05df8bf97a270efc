import type { ServerTransport } from '@belay/runtime';
import type { DocumentPath } from '@belay/workflow-model';
import type { z } from 'zod';
import { isHttpUrl } from './environment.ts';
import { expandVariables, type FileReading, reportProblem, resolvePath } from './file-reading.ts';
import type { connectionSchema } from './schema.ts';

type Connection = z.output<typeof connectionSchema> & { readonly transport?: ServerTransport['kind'] };

/** Undefined after an error. */
export function readTransport(file: FileReading, written: Connection, at: DocumentPath): ServerTransport | undefined {
  const { command, url, transport } = written;
  if (command !== undefined && url !== undefined) {
    return refuse(file, at, 'This server has both a "command" and a "url".', 'Keep one of them.');
  }
  if (command !== undefined && (transport ?? 'stdio') === 'stdio') {
    refuseStrays(file, written, at, ['headers'], 'url');
    return readStdio(file, { ...written, command }, at);
  }
  if (url !== undefined && transport !== 'stdio') {
    refuseStrays(file, written, at, ['args', 'env', 'cwd'], 'command');
    return { kind: transport ?? 'http', url: readUrl(file, url, at), headers: readHeaders(file, written.headers, at) };
  }
  if (transport === undefined) {
    return refuse(file, at, 'This server has neither a "command" nor a "url".', 'Add the one that reaches it.');
  }
  const needed = transport === 'stdio' ? 'command' : 'url';
  return refuse(file, at, `A server on ${transport} needs a "${needed}".`, 'Add it, or change the transport.');
}

function readStdio(file: FileReading, written: Connection & { command: string }, at: DocumentPath): ServerTransport {
  const command = expandVariables(file, written.command, [...at, 'command']);
  const args = (written.args ?? []).map((text, index) => expandVariables(file, text, [...at, 'args', index]));
  file.secrets.addArguments(args);
  return {
    kind: 'stdio',
    // A bare name is looked up on PATH.
    command: /^[^\s/\\]+[/\\]/.test(command) ? resolvePath(file.folder, command) : command,
    args,
    env: readEntries(file, written.env, [...at, 'env'], /^[^=:\s\p{Cc}]+$/u),
    cwd: resolvePath(file.folder, expandVariables(file, written.cwd ?? '.', [...at, 'cwd'])),
  };
}

export function readUrl(file: FileReading, written: string, at: DocumentPath, key = 'url'): string {
  const url = expandVariables(file, written, [...at, key]).trim();
  if (!isHttpUrl(url) && !url.includes('${')) {
    refuse(file, [...at, key], 'This is not an HTTP address.', 'Write it as http://HOST:PORT/PATH or https://...');
  }
  file.secrets.addUrl(url);
  return url;
}

export function readHeaders(
  file: FileReading,
  written: Connection['headers'],
  at: DocumentPath,
): Record<string, string> {
  const headers = Object.entries(readEntries(file, written, [...at, 'headers'], /^[\w!#$%&'*+.^`|~-]+$/));
  for (const [name, value] of headers) {
    // `fetch` would refuse it later, with a message that quotes the value.
    if (/[^\t\x20-\x7e\xa1-\xff]/.test(value.trim())) {
      const message = 'This header holds a line break, a no-break space or another character that HTTP does not allow.';
      refuse(file, [...at, 'headers', name], message, 'Check its value, and any variable in it.');
    }
  }
  return Object.fromEntries(headers.map(([name, value]) => [name, value.trim()]));
}

export function readEntries(
  file: FileReading,
  written: Connection['env'],
  at: DocumentPath,
  validName: RegExp,
): Record<string, string> {
  const entries: [string, string][] = [];
  for (const [name, text] of Object.entries(written ?? {})) {
    if (!validName.test(name)) {
      // An invalid name may contain its secret value, as when the space after the colon is missing. So neither the
      // message nor the path shows it.
      refuse(file, at, 'One of these names is not valid.', 'Write each entry as NAME: value.');
      continue;
    }
    const value = expandVariables(file, text ?? '', [...at, name], name);
    // An editor's placeholder is no value, and the error about it has to show it.
    if (!value.includes('${input:')) file.secrets.addEntry(name, value);
    entries.push([name, value]);
  }
  return Object.fromEntries(entries);
}

/**
 * Refuses keys that belong to the other kind of transport. Imported files often have such keys, so there they are
 * ignored.
 */
function refuseStrays(
  file: FileReading,
  written: Connection,
  at: DocumentPath,
  keys: readonly (keyof Connection)[],
  owner: string,
): void {
  if (file.checking.unknownKeys === 'ignore') return;
  for (const key of keys) {
    if (Object.keys(written[key] ?? {}).length === 0) continue;
    refuse(file, [...at, key], `"${key}" applies only to a server that has a "${owner}".`, 'Remove it.');
  }
}

function refuse(file: FileReading, at: DocumentPath, message: string, hint: string): undefined {
  return reportProblem(file, at, { code: 'bad_server', message, hint }, 'key');
}
