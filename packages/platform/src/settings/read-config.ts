import { dirname } from 'node:path';
import type {
  AgentSettings,
  ModelSettings,
  NoticeSettings,
  OidcSettings,
  ServerSettings,
  ServiceSettings,
  TrustedIssuer,
} from '@belay/runtime';
import { DEFAULT_POOL, isPooled } from '@belay/runtime';
import { type Checking, checkShape, type Diagnostic, type Document, Report } from '@belay/workflow-model';
import type { z } from 'zod';
import { complain, type FileReading } from './file-reading.ts';
import { importServers } from './import-servers.ts';
import { readAgents } from './read-agents.ts';
import { readIssuers } from './read-issuers.ts';
import { readModels } from './read-models.ts';
import { readNotices } from './read-notices.ts';
import { readOidc } from './read-oidc.ts';
import { readServices } from './read-services.ts';
import { readLimits, readTools } from './read-tools.ts';
import { type serverSchema, settingsSchema } from './schema.ts';
import { readTransport } from './transport.ts';

export interface Config {
  readonly values: z.output<typeof settingsSchema>;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly agents?: ReadonlyMap<string, AgentSettings>;
  readonly models?: ModelSettings;
  readonly trustedIssuers?: readonly TrustedIssuer[];
  readonly oidc?: OidcSettings;
  readonly notices?: ReadonlyMap<string, NoticeSettings>;
  readonly errors: readonly Diagnostic[];
}

type WrittenServer = z.output<typeof serverSchema>;

export function defaultConfig(errors: readonly Diagnostic[] = []): Config {
  return { values: settingsSchema.parse({}), servers: new Map(), services: new Map(), errors };
}

/** Checks belay.yaml and the files that it imports. */
export function readConfig(
  name: string,
  document: Document,
  surroundings: Pick<FileReading, 'env' | 'needsVariables' | 'secrets'> & {
    readonly pools: readonly string[];
    readonly sendsNotices: boolean;
  },
): Config {
  const checking: Checking = { document, report: new Report(name), unknownKeys: 'error' };
  const values = checkShape(checking, settingsSchema, document.value);
  if (values === undefined) return defaultConfig(checking.report.findings().errors);

  const file: FileReading = { ...surroundings, checking, folder: dirname(name), workspaceFolder: dirname(name) };
  // A server with errors still holds its name, so that an imported one does not take its place.
  const claimed = new Map<string, ServerSettings | undefined>();
  for (const [server, written] of Object.entries(values.mcp_servers)) {
    const needsVariables = file.needsVariables && surroundings.pools.includes(written.pool ?? DEFAULT_POOL);
    claimed.set(server, readServer({ ...file, needsVariables }, server, written));
  }
  const importErrors = values.import.flatMap((path, index) => importServers(file, path, index, claimed));
  return {
    values,
    servers: new Map([...claimed].flatMap(([server, settings]) => (settings ? [[server, settings] as const] : []))),
    services: readServices(file, values.services, [...claimed.keys()]),
    agents: readAgents(file, values.a2a_agents),
    models: readModels(file, values.models),
    trustedIssuers: readIssuers(file, values.a2a.trusted_issuers),
    oidc: values.auth.oidc && readOidc(file, values.auth.oidc),
    notices: readNotices({ ...file, needsVariables: surroundings.sendsNotices }, values.notices),
    errors: [...checking.report.findings().errors, ...importErrors],
  };
}

function readServer(file: FileReading, name: string, written: WrittenServer): ServerSettings | undefined {
  const transport = readTransport(file, written, ['mcp_servers', name]);
  if (transport === undefined) return undefined;
  const server = {
    transport,
    ...(written.pool !== undefined && { pool: written.pool }),
    ...readLimits(written),
    trustAnnotations: written.trust_annotations,
    ...(written.connection === 'per_run' && { perRun: true }),
    ...(written.namespaces && { namespaces: written.namespaces }),
    tools: readTools(written.tools),
  };
  if (!server.perRun || !isPooled(server)) return server;
  complain(file, ['mcp_servers', name, 'connection'], {
    code: 'bad_server',
    message:
      'A per_run server cannot have a "pool", "max_concurrent" or "rate_limit": its calls stay on the run\'s own worker.',
    hint: 'Remove those, or make the connection shared.',
  });
  return undefined;
}
