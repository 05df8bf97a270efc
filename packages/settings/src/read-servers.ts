import { DEFAULT_POOL, isPooled, type ServerSettings } from '@belay/runtime';
import type { z } from 'zod';
import { type FileReading, reportProblem } from './file-reading.ts';
import { importServers } from './import-servers.ts';
import { readOAuth } from './read-oauth.ts';
import { readAccess, readLimits, readTools } from './read-tools.ts';
import { connectionSchema, serverSchema, type settingsSchema } from './schema.ts';
import { readTransport } from './transport.ts';

type WrittenServer = z.output<typeof serverSchema>;

const CONNECTION_KEYS = [...connectionSchema.keyof().options, 'transport'] as const;

/**
 * Reads `mcp_servers` and the imported files. An entry that says how to reach its server replaces an imported one of
 * that name. An entry that does not, such as `{ trust_annotations: true }`, adds its settings to the imported one.
 */
export function readServers(
  file: FileReading,
  { mcp_servers: own, import: imports }: z.output<typeof settingsSchema>,
  pools: readonly string[],
) {
  const entries = new Map(Object.entries(own));
  const fileFor = ({ pool = DEFAULT_POOL }: WrittenServer) => ({
    ...file,
    needsVariables: file.needsVariables && pools.includes(pool),
  });
  const readOwn = (name: string, written: WrittenServer) =>
    readTransport(fileFor(written), written, ['mcp_servers', name]);
  // A server with errors still holds its name, so that an imported one does not take its place.
  const transports = new Map<string, ServerSettings['transport'] | undefined>();
  for (const [name, written] of entries) if (hasConnection(written)) transports.set(name, readOwn(name, written));
  const importErrors = imports.flatMap((path, index) => importServers(file, path, index, transports));
  for (const [name, written] of entries) if (!transports.has(name)) transports.set(name, readOwn(name, written));

  const servers = new Map<string, ServerSettings>();
  for (const [name, transport] of transports) {
    const written = entries.get(name) ?? serverSchema.parse({});
    const server = transport && readServer(fileFor(written), name, written, transport);
    if (server) servers.set(name, server);
  }
  return { names: [...transports.keys()], servers, importErrors };
}

function hasConnection(written: WrittenServer): boolean {
  return CONNECTION_KEYS.some((key) => written[key] !== undefined);
}

function readServer(
  file: FileReading,
  name: string,
  written: WrittenServer,
  transport: ServerSettings['transport'],
): ServerSettings | undefined {
  const server: ServerSettings = {
    transport,
    ...(written.pool !== undefined && { pool: written.pool }),
    ...(!hasConnection(written) && { isImported: true }),
    ...('url' in transport && readOAuth(file, written.oauth, ['mcp_servers', name], transport)),
    ...readLimits(written),
    // For an imported server, only `readOnlyHint` is trusted by default. It was not chosen with retries in mind, and
    // its `idempotentHint` may be wrong.
    trustAnnotations: written.trust_annotations ?? (hasConnection(written) ? true : 'read_only'),
    ...(written.connection === 'per_run' && { perRun: true }),
    ...readAccess(written),
    tools: readTools(file, written.tools, ['mcp_servers', name, 'tools']),
  };
  const refuse = (key: string, message: string, hint: string) =>
    reportProblem(file, ['mcp_servers', name, key], { code: 'bad_server', message, hint });
  if (transport.kind === 'stdio' && written.unsent_statuses?.length)
    return refuse('unsent_statuses', '"unsent_statuses" applies only to a server that has a "url".', 'Remove it.');
  if (transport.kind === 'stdio' && written.oauth)
    return refuse('oauth', '"oauth" applies only to a server that has a "url".', 'Give it its credentials in "env".');
  if (!server.perRun || !isPooled(server)) return server;
  return refuse(
    'connection',
    'A per_run server cannot have a "pool", "max_concurrent" or "rate_limit": its calls stay on the run\'s own worker.',
    'Remove those, or make the connection shared.',
  );
}
