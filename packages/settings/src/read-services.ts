import { BUILT_IN_SERVERS, type ServiceSettings } from '@belay/runtime';
import { type DocumentPath, didYouMean } from '@belay/workflow-model';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem, resolvePath } from './file-reading.ts';
import { readAccess, readTools } from './read-tools.ts';
import type { serviceSchema } from './schema.ts';
import { readHeaders, readUrl } from './transport.ts';

type WrittenService = z.output<typeof serviceSchema>;

const BINDINGS = ['mcp_server', 'url', 'module'] as const;

/** `servers` names the configured and the imported servers. */
export function readServices(
  file: FileReading,
  written: Record<string, WrittenService>,
  servers: readonly string[],
): Map<string, ServiceSettings> {
  const services = new Map<string, ServiceSettings>();
  for (const [name, service] of Object.entries(written)) {
    const settings = readService(file, service, ['services', name], [...servers, ...BUILT_IN_SERVERS]);
    if (settings) services.set(name, settings);
  }
  return services;
}

function readService(
  file: FileReading,
  written: WrittenService,
  at: DocumentPath,
  servers: readonly string[],
): ServiceSettings | undefined {
  const { mcp_server: server, url, module, headers } = written;
  const bindings = BINDINGS.filter((key) => written[key] !== undefined);
  if (bindings.length > 1) {
    return refuse(file, at, `This service has "${bindings.join('" and "')}".`, 'Keep one of them.');
  }
  const shared = { ...readAccess(written), methods: readTools(written.methods) };
  if (url !== undefined) {
    return { ...shared, kind: 'http', url: readUrl(file, url, at), headers: readHeaders(file, headers, at) };
  }
  for (const key of ['headers', 'unsent_statuses'] as const) {
    if (Object.keys(written[key] ?? {}).length > 0)
      refuse(file, [...at, key], `"${key}" applies only to a service that has a "url".`, 'Remove it.');
  }
  if (module !== undefined) {
    const path = resolvePath(file.folder, expandVariables(file, module, [...at, 'module']));
    return { ...shared, kind: 'module', path };
  }
  if (server === undefined) {
    return refuse(file, at, 'This service has no "mcp_server", "url" or "module".', 'Add the one that reaches it.');
  }
  if (servers.includes(server)) return { ...shared, kind: 'mcp', server };
  reportProblem(file, [...at, 'mcp_server'], {
    code: 'unknown_server',
    message: `There is no server "${server}".`,
    hint: didYouMean(server, servers) ?? 'Define it under mcp_servers.',
  });
  return undefined;
}

function refuse(file: FileReading, at: DocumentPath, message: string, hint: string): undefined {
  return reportProblem(file, at, { code: 'bad_service', message, hint }, 'key');
}
