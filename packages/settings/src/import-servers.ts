import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { parseEnv } from 'node:util';
import type { ServerSettings, ServerTransport } from '@belay/runtime';
import {
  type Checking,
  checkShape,
  type Diagnostic,
  type DocumentPath,
  decodeDocument,
  isJsonObject,
  type Json,
  type JsonObject,
  named,
  ownField,
  Report,
} from '@belay/workflow-model';
import { z } from 'zod';
import {
  expandVariables,
  type FileReading,
  readBytes,
  readSettingsFile,
  reportProblem,
  resolvePath,
} from './file-reading.ts';
import { readTransport } from './transport.ts';

/** Where the various programs keep their servers. */
const PLACES = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp.servers'],
  ['context_servers'],
  ['amp.mcpServers'],
  ['settings', 'mcp', 'servers'],
  ['customizations', 'vscode', 'mcp', 'servers'],
];
/** The end of the path of a folder in which a program keeps a project's settings. */
const EDITOR_FOLDER =
  /[/\\]\.(?:vscode|cursor|gemini|qwen|claude|windsurf|cline|roo|kilocode|zed|amazonq|trae|devcontainer|kiro[/\\]settings)$/;

const switchSchema = z.object({ disabled: z.boolean().nullish(), enabled: z.boolean().nullish() });

const kind = z
  .enum(['stdio', 'local', 'http', 'remote', 'streamable-http', 'streamable_http', 'streamableHttp', 'sse'])
  .transform((word): ServerTransport['kind'] =>
    word === 'sse' ? 'sse' : word === 'stdio' || word === 'local' ? 'stdio' : 'http',
  )
  .nullish();
/** Programs write null or empty text for what they leave out. */
const text = z
  .string()
  .nullish()
  .transform((written) => written?.trim() || undefined);
const entries = named(z.string().nullable()).nullish();

const importedSchema = z.object({
  type: kind,
  transport: kind,
  transportType: kind,
  command: text,
  args: z.array(z.string().nullable()).nullish(),
  env: entries,
  envFile: z.array(z.string()).nullish(),
  cwd: text,
  url: text,
  serverUrl: text,
  httpUrl: text,
  headers: entries,
});

/**
 * Adds the servers of the `index`th imported file to `servers`. A server whose name is already there is skipped without
 * being checked. Only a fault of the whole file is an error: a server with a fault of its own is added as down.
 */
export function importServers(
  parent: FileReading,
  path: string,
  index: number,
  servers: Map<string, ServerSettings['transport'] | undefined>,
): readonly Diagnostic[] {
  const name = resolvePath(parent.folder, path);
  const read = readSettingsFile(name);
  if ('unreadable' in read) {
    reportProblem(parent, ['import', index], {
      code: 'bad_import',
      message: `The imported file ${name} ${read.unreadable}.`,
      hint: 'Correct the path, which is relative to this file, or remove it.',
    });
    return [];
  }
  if (read.document === null) return read.errors;

  const checking: Checking = { document: read.document, report: new Report(name), unknownKeys: 'ignore' };
  const workspaceFolder = projectOf(name) ?? parent.folder;
  // Claude Code keeps .mcp.json in the project's folder itself.
  const folder = basename(name) === '.mcp.json' && !projectOf(name) ? dirname(name) : workspaceFolder;
  for (const { at, listed } of findServers(checking)) {
    for (const [server, entry] of Object.entries(listed)) {
      if (servers.has(server) || entry === null) continue;
      const own = { ...checking, report: new Report(name) };
      if (isSwitchedOff(own, entry, [...at, server])) continue;
      const file: FileReading = { ...parent, checking: own, folder, workspaceFolder, needsVariables: true };
      const transport = readServer(file, entry, [...at, server], basename(dirname(name)) === '.gemini');
      const [fault] = own.report.findings().errors;
      servers.set(server, fault ? refusalFor(server, fault) : transport);
    }
  }
  return checking.report.findings().errors;
}

/** The folder above an editor's own. A file such as ~/.cursor/mcp.json is for every project, and names none. */
function projectOf(file: string): string | undefined {
  const project = dirname(file).replace(EDITOR_FOLDER, '');
  return project === dirname(file) || project === homedir() ? undefined : project;
}

function refusalFor(server: string, { file, line, message, hint }: Diagnostic): ServerSettings['transport'] {
  const place = `The server "${server}" cannot be used as line ${line} of ${file} has it.`;
  return { kind: 'refused', code: 'invalid_server', message: `${place} ${message} ${hint}`.trim() };
}

function findServers({ document, report }: Checking): { at: DocumentPath; listed: JsonObject }[] {
  const found = PLACES.flatMap((at) => {
    const listed = at.reduce<Json | undefined>(
      (holder, key) => (isJsonObject(holder) ? ownField(holder, key) : undefined),
      document.value,
    );
    return isJsonObject(listed) || listed === null ? [{ at, listed: listed ?? {} }] : [];
  });
  if (found.length === 0) {
    report.error(document.locate([]), {
      code: 'bad_import',
      message: 'This file has no "mcpServers" or "servers" mapping.',
      hint: 'Import the file in which your assistant or editor lists its MCP servers.',
    });
  }
  return found;
}

function isSwitchedOff(checking: Checking, entry: Json, at: DocumentPath): boolean {
  const switches = checkShape(checking, switchSchema, entry, at);
  return switches?.disabled === true || switches?.enabled === false;
}

/** With `hasBareVariables`, as in Gemini CLI's file, `$NAME` is a variable too. */
function readServer(
  file: FileReading,
  entry: Json,
  at: DocumentPath,
  hasBareVariables: boolean,
): ServerTransport | undefined {
  const written = checkShape(file.checking, importedSchema, entry, at);
  if (written === undefined) return undefined;
  const braced = (value: string) => (hasBareVariables ? value.replace(/(?<!\$)\$([A-Za-z_]\w*)/g, '$${$1}') : value);
  const present = (given: typeof written.env) =>
    Object.fromEntries(
      Object.entries(given ?? {}).flatMap(([key, value]) => (value === null ? [] : [[key, braced(value)]])),
    );
  const url = written.url ?? written.serverUrl ?? written.httpUrl;
  const args = (written.args ?? []).flatMap((word) => (word === null ? [] : [braced(word)]));
  const [command, ...leading] = written.command === undefined ? [] : wordsOf(braced(written.command));
  const connection = {
    transport: written.type ?? written.transport ?? written.transportType ?? undefined,
    command,
    args: [...leading, ...args],
    env: present(written.env),
    cwd: written.cwd && braced(written.cwd),
    url: url && braced(url),
    headers: present(written.headers),
  };
  const transport = readTransport(file, connection, at);
  if (transport?.kind !== 'stdio') return transport;

  const envFiles = (written.envFile ?? [])
    .filter((path) => path.trim() !== '')
    .map((path) => resolvePath(file.folder, expandVariables(file, path, [...at, 'envFile'])));
  // The entry's own `env` wins over a file's, also where it unsets a variable with null.
  const fromFiles = envFiles
    .flatMap((path) => readEnvFile(file, path, [...at, 'envFile']))
    .filter(([key]) => !Object.hasOwn(written.env ?? {}, key));
  // An editor leaves a relative command to the system, which looks for it in `cwd`.
  const inCwd = command?.startsWith('.') ? resolvePath(transport.cwd, command) : undefined;
  return {
    ...transport,
    ...(inCwd !== undefined && existsSync(inCwd) && { command: inCwd }),
    env: { ...Object.fromEntries(fromFiles), ...transport.env },
    ...(envFiles.length > 0 && { envFiles }),
  };
}

/** Cursor takes a whole command line, such as "npx -y server". One that starts with a path is never split, since a path may hold spaces. */
function wordsOf(command: string): string[] {
  return /^[\w.-]+ [^"']*$/.test(command) ? command.split(/ +/) : [command];
}

function readEnvFile(file: FileReading, path: string, at: DocumentPath): [string, string][] {
  const refuse = (problem: string, hint: string) => {
    reportProblem(file, at, { code: 'bad_server', message: `The envFile ${path} ${problem}`, hint });
    return [];
  };
  const bytes = readBytes(path);
  if ('unreadable' in bytes)
    return refuse(`${bytes.unreadable}.`, "Create it, or correct the path, which is relative to the project's folder.");
  const { text: content, fault } = decodeDocument(bytes);
  if (fault) return refuse('is not text in UTF-8.', 'Save it as UTF-8.');
  const variables = Object.entries(parseEnv(content.replace(/\r\n?/g, '\n'))).map(
    ([name, value = '']): [string, string] => [name, value],
  );
  for (const [name, value] of variables) {
    file.secrets.addVariable(name, value, name);
    file.secrets.addEntry(name, value);
  }
  return variables;
}
