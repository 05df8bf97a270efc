import { basename, dirname } from 'node:path';
import type { ServerTransport } from '@belay/runtime';
import {
  type Checking,
  checkShape,
  type Diagnostic,
  type DocumentPath,
  isJsonObject,
  type Json,
  type JsonObject,
  ownField,
  Report,
} from '@belay/workflow-model';
import { z } from 'zod';
import { type FileReading, readSettingsFile, reportProblem, resolvePath } from './file-reading.ts';
import { connectionSchema } from './schema.ts';
import { readTransport } from './transport.ts';

/** Where the various programs keep their servers. */
const PLACES = [['mcpServers'], ['servers'], ['mcp', 'servers'], ['mcp.servers']];
const EDITOR_FOLDERS = ['.vscode', '.cursor'];

const switchSchema = z.object({ disabled: z.boolean().default(false), enabled: z.boolean().default(true) });

const kind = z
  .enum(['stdio', 'local', 'http', 'streamable-http', 'streamable_http', 'streamableHttp', 'sse'])
  .transform((word) => (word === 'sse' ? 'sse' : word === 'stdio' || word === 'local' ? 'stdio' : 'http'));

const importedSchema = connectionSchema.extend({
  type: kind.optional(),
  transport: kind.optional(),
  serverUrl: connectionSchema.shape.url,
  httpUrl: connectionSchema.shape.url,
});

/**
 * Adds the servers of the `index`th imported file to `servers`. A server whose name is already there is skipped without
 * being checked.
 */
export function importServers(
  parent: FileReading,
  path: string,
  index: number,
  servers: Map<string, ServerTransport | undefined>,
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
  const folder = dirname(name);
  const workspaceFolder = EDITOR_FOLDERS.includes(basename(folder)) ? dirname(folder) : parent.folder;
  const file: FileReading = { ...parent, checking, folder, workspaceFolder };
  for (const { at, entries } of findServers(checking)) {
    for (const [server, entry] of Object.entries(entries)) {
      if (servers.has(server) || isSwitchedOff(checking, entry, [...at, server])) continue;
      servers.set(server, readServer(file, entry, [...at, server]));
    }
  }
  return checking.report.findings().errors;
}

function findServers({ document, report }: Checking): { at: DocumentPath; entries: JsonObject }[] {
  const found = PLACES.flatMap((at) => {
    const entries = at.reduce<Json | undefined>(
      (holder, key) => (isJsonObject(holder) ? ownField(holder, key) : undefined),
      document.value,
    );
    return isJsonObject(entries) || entries === null ? [{ at, entries: entries ?? {} }] : [];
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
  return switches === undefined || switches.disabled || !switches.enabled;
}

function readServer(file: FileReading, entry: Json, at: DocumentPath): ServerTransport | undefined {
  const written = checkShape(file.checking, importedSchema, entry, at);
  if (written === undefined) return undefined;
  const url = written.url ?? written.serverUrl ?? written.httpUrl;
  return readTransport(file, { ...written, url, transport: written.type ?? written.transport }, at);
}
