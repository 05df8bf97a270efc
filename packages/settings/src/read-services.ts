import { statSync } from 'node:fs';
import {
  BUILT_IN_SERVERS,
  DEFAULT_POOL,
  parseRoute,
  type ServerSettings,
  type ServiceSettings,
  type ToolSettings,
  takesBody,
} from '@belay/runtime';
import { type DocumentPath, didYouMean, rulesOfGates } from '@belay/workflow-model';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem, resolvePath } from './file-reading.ts';
import { readOAuth } from './read-oauth.ts';
import { readAccess, readLimits, readNamespaces, readTools } from './read-tools.ts';
import { shareAmongTwins } from './same-requests.ts';
import { httpMethodSchema, type serviceSchema } from './schema.ts';
import { readHeaders, readUrl } from './transport.ts';

type WrittenService = z.output<typeof serviceSchema>;

const BINDINGS = ['mcp_server', 'url', 'module'] as const;

/**
 * `servers` names the configured and the imported servers. A service with a `url` becomes one more server, to which its
 * name is bound. So everything that works for a server works for it, and its settings hold under either name.
 */
export function readServices(
  file: FileReading,
  written: Record<string, WrittenService>,
  servers: readonly string[],
  pools: readonly string[],
) {
  const services = new Map<string, ServiceSettings>();
  const httpServers = new Map<string, ServerSettings>();
  const taken = [...servers, ...BUILT_IN_SERVERS];
  const bindable = [...taken, ...Object.keys(written).filter((name) => written[name]?.url !== undefined)];
  for (const [name, service] of Object.entries(written)) {
    const at = ['services', name];
    const bindings = BINDINGS.filter((key) => service[key] !== undefined);
    if (bindings.length > 1) {
      refuse(file, at, `This service has "${bindings.join('" and "')}".`, 'Keep one of them.');
    } else if (service.url === undefined) {
      const settings = readService(file, service, at, bindable);
      if (settings) services.set(name, settings);
    } else {
      // An MCP server of the same name keeps it.
      const server = taken.includes(name) ? `services/${name}` : name;
      const needsVariables = file.needsVariables && pools.includes(service.pool ?? DEFAULT_POOL);
      const aliases = Object.values(written).filter((other) => other.mcp_server === server);
      const whole = { ...service, url: service.url, methods: withGatesOf(aliases, service) };
      httpServers.set(server, withRulesOf(aliases, readHttpService({ ...file, needsVariables }, name, whole)));
      services.set(name, { kind: 'mcp', server, ...readNamespaces(service.namespaces), methods: new Map() });
    }
  }
  return { services, httpServers: shareAmongTwins(httpServers) };
}

/** A gate that another service puts on a method becomes the method's own, so that it holds for the request too. */
function withGatesOf(aliases: readonly WrittenService[], { methods, openapi }: WrittenService) {
  const hasOnlyDeclared = openapi === undefined && Object.values(methods).some(({ request }) => request);
  const gated = aliases
    .flatMap((alias) => Object.entries(alias.methods))
    .filter(([name, method]) => method.requires_approval && (!hasOnlyDeclared || Object.hasOwn(methods, name)))
    .map(
      ([name]) => [name, { ...methods[name], requires_approval: methods[name]?.requires_approval || true }] as const,
    );
  return { ...methods, ...Object.fromEntries(gated) };
}

/** The same goes for what those gates ask of the approval. */
function withRulesOf(aliases: readonly WrittenService[], service: ServerSettings): ServerSettings {
  const tools = [...service.tools].map(([name, own]) => {
    const { approvals } = rulesOfGates(...aliases.map(({ methods }) => methods[name]?.requires_approval));
    return [name, approvals ? { ...own, approvals: [...(own.approvals ?? []), ...approvals] } : own] as const;
  });
  return { ...service, tools: new Map(tools) };
}

function readHttpService(file: FileReading, name: string, written: WrittenService & { url: string }): ServerSettings {
  const at = ['services', name];
  const openapi =
    written.openapi && resolvePath(file.folder, expandVariables(file, written.openapi, [...at, 'openapi']));
  // The document is read only when it is needed, since that can take a while.
  if (/^https?:/i.test(written.openapi ?? '')) {
    refuse(file, [...at, 'openapi'], 'Belay fetches no OpenAPI document.', 'Save it as a file, and give its path.');
  } else if (openapi && file.needsVariables && !isFile(openapi)) {
    refuse(file, [...at, 'openapi'], `There is no file ${openapi}.`, 'Give its path from the folder of this file.');
  }
  const address = { url: readUrl(file, written.url, at), headers: readHeaders(file, written.headers, at) };
  return {
    transport: { kind: 'rest', service: name, ...address, ...(openapi && { openapi }) },
    ...readOAuth(file, written.oauth, at, address),
    ...(written.pool !== undefined && { pool: written.pool }),
    ...readLimits(written),
    ...readAccess(written),
    trustAnnotations: true,
    tools: readHttpMethods(file, written.methods, [...at, 'methods']),
  };
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function readHttpMethods(file: FileReading, written: WrittenService['methods'], at: DocumentPath) {
  const rules = readTools(file, written, at);
  const methods = Object.entries(written).map(([name, { request: text, body, response, description }]) => {
    const parsed = text === undefined ? undefined : parseRoute(text);
    if (typeof parsed === 'string') {
      const hint = 'Write a verb and a path, such as "GET /orders/{id}".';
      reportProblem(file, [...at, name, 'request'], { code: 'bad_service', message: `This request ${parsed}.`, hint });
    }
    const request = typeof parsed === 'object' ? parsed : undefined;
    if (body && request && !takesBody(request))
      refuse(
        file,
        [...at, name, 'body'],
        `A ${request.verb} request has no body: its arguments go in the query.`,
        'Remove "body".',
      );
    const settings: ToolSettings = {
      ...rules.get(name),
      ...(request && { request }),
      ...(body && { body }),
      ...(response && { response }),
      ...(description && { description }),
    };
    return [name, settings] as const;
  });
  return new Map(methods);
}

/** Reads a service that has no `url`. */
function readService(
  file: FileReading,
  written: WrittenService,
  at: DocumentPath,
  servers: readonly string[],
): ServiceSettings | undefined {
  const { mcp_server: server, module } = written;
  const shared = {
    ...readNamespaces(written.namespaces),
    methods: readTools(file, written.methods, [...at, 'methods']),
  };
  const isSet = (value: unknown) =>
    value !== undefined && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  const strays = [
    ...(['headers', 'unsent_statuses', 'openapi', 'pool', 'max_concurrent', 'rate_limit'] as const)
      .filter((key) => isSet(written[key]))
      .map((key) => [key]),
    ...(written.oauth ? [['oauth']] : []),
    ...Object.entries(written.methods).flatMap(([name, method]) =>
      httpMethodSchema
        .keyof()
        .options.filter((key) => isSet(method[key]))
        .map((key) => ['methods', name, key]),
    ),
  ];
  for (const path of strays)
    refuse(file, [...at, ...path], `"${path.at(-1)}" applies only to a service that has a "url".`, 'Remove it.');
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
