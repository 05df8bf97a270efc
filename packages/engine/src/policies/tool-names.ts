// A policy names a tool, but one tool can be reached under many names. This file finds them all, so that no other name
// gets a call past a rule.
import { asText, type CallTarget, type JsonObject, ownField, type Plan } from '@belay/workflow-model';

export interface HttpRoute {
  readonly verb: string;
  readonly path: string;
}

export interface Transport {
  readonly kind: string;
  readonly url?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly command?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
  readonly openapi?: string;
}

type Tools = ReadonlyMap<
  string,
  {
    readonly idempotencyArgument?: string | undefined;
    readonly request?: { readonly verb: string; readonly path?: string };
  }
>;

/** The part of the settings that says what a name leads to. */
export interface NameSettings {
  readonly servers: ReadonlyMap<string, { readonly transport?: Transport; readonly tools: Tools }>;
  readonly services: ReadonlyMap<string, { readonly server?: string; readonly path?: string; readonly methods: Tools }>;
  readonly agents: ReadonlyMap<string, { readonly url?: string; readonly headers?: Transport['headers'] }>;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** One name of the tool that a call reaches. */
export interface ToolName {
  readonly name: string;
  /** It comes from a path, which many services read without regard to case. */
  readonly ignoresCase?: true;
  /** What the request's path holds, under the names that this method gives those arguments. */
  readonly fromPath?: JsonObject;
}

/** The name under which policies know a `file_search` step. */
export const SEARCH_NAME = 'file_tools.search';

const PLACEHOLDER = /\{([^{}/]+)\}/g;
/** The hosts that lead to this machine, as `URL` writes them. */
const THIS_MACHINE = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(7f..:\w+|0:0)\]|.*\.localhost)$/;

export class ToolNames {
  readonly #settings: NameSettings;
  /** For each server: the servers and services that lead to it, or to another entry that is exactly like it. */
  readonly #aliases = new Map<string, readonly string[]>();
  /** The HTTP services, with the routes of their methods as far as they are known. */
  readonly #http = new Map<string, HttpService>();

  constructor(settings: NameSettings) {
    this.#settings = settings;
    for (const [name, { transport, tools }] of settings.servers) {
      if (transport?.kind !== 'rest') continue;
      const routes = [...tools].flatMap(([tool, { request }]) =>
        request?.path === undefined ? [] : [[tool, { verb: request.verb, path: request.path }] as const],
      );
      const { origin, path } = addressOf(transport.url ?? '');
      const hasDocument = transport.openapi !== undefined;
      const isOpen = !hasDocument && routes.length === 0;
      const plain = hasDocument || isOpen ? [] : [...tools.keys()].map((tool) => [tool, plainPost(tool)] as const);
      const service: HttpService = { origin, base: path, hasDocument, isOpen, routes: new Map() };
      addRoutes(service, new Map([...plain, ...routes]));
      this.#http.set(name, service);
    }
  }

  /** The first name is the one that the call uses. A call that no policy can name, such as a model's turn, has none. */
  of(target: CallTarget, args: JsonObject, plan: Plan | undefined, env: Environment): ToolName[] {
    if (target.kind === 'search') return [{ name: SEARCH_NAME }];
    if (target.kind === 'workflow') return target.undo ? [] : [{ name: `workflow:${target.workflow}` }];
    if (target.kind === 'a2a' || target.kind === 'handoff')
      return this.#agentsLike(target.agent).map((agent) => ({ name: `a2a:${agent}` }));
    if (target.kind !== 'tool' && target.kind !== 'service') return [];
    const { written, tool, server, service } = this.#resolve(target);
    const holders = new Set([written, ...(server === undefined ? [] : this.#aliasesOf(server))]);
    if (service?.path !== undefined)
      for (const [name, { path }] of this.#settings.services) if (path === service.path) holders.add(name);
    const inline = service ? undefined : plan?.servers?.find(({ name }) => name === written);
    if (inline) for (const name of this.#serversAt(inline, env)) holders.add(name);
    const names = [...holders].map((holder) => ({ name: `${holder}.${tool}` }));
    const http = server === undefined ? undefined : this.#http.get(server);
    return http ? [...names, ...this.#sameRequests(http, tool, args)] : names;
  }

  isHttp(target: CallTarget): boolean {
    return (target.kind === 'tool' || target.kind === 'service') && this.#http.has(this.#resolve(target).server ?? '');
  }

  /** The arguments that Belay fills with the call's idempotency key. */
  keyArguments(target: CallTarget, plan: Plan | undefined): string[] {
    if (target.kind !== 'tool' && target.kind !== 'service') return [];
    const { tool, server = '', service } = this.#resolve(target);
    const isOwnServer = !service && this.#http.has(server) && plan?.servers?.some(({ name }) => name === server);
    const layers = isOwnServer ? [] : [service?.methods, this.#settings.servers.get(server)?.tools];
    return layers.flatMap((tools) => tools?.get(tool)?.idempotencyArgument ?? []);
  }

  /** The HTTP services that this call may reach, and whose OpenAPI documents `learnRoutes` has yet to be told of. */
  unreadDocuments(target: CallTarget): string[] {
    if (this.#http.size === 0 || (target.kind !== 'tool' && target.kind !== 'service')) return [];
    const origin = this.#http.get(this.#resolve(target).server ?? '')?.origin;
    return [...this.#http].flatMap(([name, other]) =>
      other.origin === origin && other.hasDocument && !other.isRead ? [name] : [],
    );
  }

  learnRoutes(server: string, routes: ReadonlyMap<string, HttpRoute>): void {
    const service = this.#http.get(server);
    if (!service) return;
    addRoutes(service, routes);
    service.isRead = true;
  }

  #resolve(target: Extract<CallTarget, { kind: 'tool' | 'service' }>) {
    if (target.kind === 'tool') return { written: target.server, tool: target.tool, server: target.server };
    const service = this.#settings.services.get(target.service);
    return { written: target.service, tool: target.method, server: service ? service.server : target.service, service };
  }

  #aliasesOf(server: string): readonly string[] {
    const known = this.#aliases.get(server);
    if (known) return known;
    const { servers, services } = this.#settings;
    const own = identityOf(servers.get(server)?.transport);
    const twins = [...servers].filter(([, { transport }]) => own !== undefined && identityOf(transport) === own);
    const same = new Set([server, ...twins.map(([name]) => name)]);
    const bound = [...services].filter(([, service]) => service.server !== undefined && same.has(service.server));
    const aliases = [...new Set([...same, ...bound.map(([name]) => name)])];
    // A workflow can make up any number of names, so only the configured ones are kept.
    if (servers.has(server)) this.#aliases.set(server, aliases);
    return aliases;
  }

  /** The configured names of what a workflow's own server connects to, whatever credentials it brings. */
  #serversAt(inline: NonNullable<Plan['servers']>[number], env: Environment): string[] {
    const fill = (parts: readonly (string | { readonly env: string })[]) =>
      parts.map((part) => (typeof part === 'string' ? part : (env[part.env] ?? ''))).join('');
    const place = placeOf(
      inline.kind === 'http'
        ? { url: fill(inline.url) }
        : { command: fill(inline.command), args: inline.args.map(fill) },
    );
    return [...this.#settings.servers].flatMap(([name, { transport }]) =>
      transport && placeOf(transport) === place ? this.#aliasesOf(name) : [],
    );
  }

  #agentsLike(agent: string): string[] {
    const { agents } = this.#settings;
    const identity = (name: string) => identityOf({ kind: 'http', ...agents.get(name) });
    const own = identity(agent);
    return [
      agent,
      ...[...agents.keys()].filter((name) => name !== agent && own !== undefined && identity(name) === own),
    ];
  }

  /** The methods, of any service at that address, that the service may take this call's request for. */
  #sameRequests(own: HttpService, tool: string, args: JsonObject): ToolName[] {
    const known = own.routes.get(tool);
    const route = known ?? (own.isOpen ? plainPost(tool) : undefined);
    if (!route) return [];
    const filled = route.path.replace(PLACEHOLDER, (_, name: string) => encode(asText(ownField(args, name) ?? '')));
    const path = own.base + filled;
    // Some services decode `%2F` before they choose a handler.
    const readings = [segmentsOf(path).map(decode), ...(path.includes('%') ? [withoutDots(decode(path))] : [])];
    const names: ToolName[] = [];
    for (const [server, other] of this.#http) {
      if (other.origin !== own.origin) continue;
      const add = (method: string, more: Omit<ToolName, 'name'>) =>
        names.push(...this.#aliasesOf(server).map((holder) => ({ name: `${holder}.${method}`, ...more })));
      for (const segments of readings) {
        const base = other.isOpen && route.verb === 'POST' ? segmentsOf(other.base) : undefined;
        if (base && segments.length > base.length && fit(segments.slice(0, base.length), base))
          add(segments.slice(base.length).join('/'), { ignoresCase: true });
        for (const [method, candidate] of other.routes) {
          const fromPath = candidate !== known && candidate.verb === route.verb && fit(segments, candidate.segments);
          // `/orders/draft` is declared beside `/orders/{id}` because the service tells the two apart.
          const isNarrower =
            fromPath &&
            known &&
            other === own &&
            fit(known.segments, candidate.segments) &&
            !fit(candidate.segments, known.segments);
          if (fromPath && !isNarrower) add(method, { fromPath: withTypesOf(args, fromPath) });
        }
      }
    }
    return names;
  }
}

interface HttpService {
  readonly origin: string;
  /** The path of its url. */
  readonly base: string;
  readonly hasDocument: boolean;
  /** Any name is a method, and means `POST {url}/{method}`. */
  readonly isOpen: boolean;
  isRead?: true;
  readonly routes: Map<string, HttpRoute & { readonly segments: readonly string[] }>;
}

function addRoutes(service: HttpService, routes: ReadonlyMap<string, HttpRoute>): void {
  for (const [tool, { verb, path }] of routes)
    if (!service.routes.has(tool))
      service.routes.set(tool, { verb, path, segments: segmentsOf(service.base + path).map(decode) });
}

function plainPost(tool: string): HttpRoute {
  return { verb: 'POST', path: `/${encode(tool)}` };
}

/** If the segments fit the template, ignoring case, gives the values of its placeholders. */
function fit(segments: readonly string[], template: readonly string[]): Record<string, string> | undefined {
  if (segments.length !== template.length) return undefined;
  const values: [string, string][] = [];
  for (const [index, pattern] of template.entries()) {
    const text = segments[index] ?? '';
    // The even parts are fixed text, and the odd ones are the names of placeholders.
    const parts = pattern.split(PLACEHOLDER);
    const fixed = parts.filter((_, at) => at % 2 === 0).map((part) => part.toLowerCase());
    if (!matchesParts(fixed, text.toLowerCase())) return undefined;
    const [before = '', name = '', after = ''] = parts;
    if (parts.length === 3) values.push([name, text.slice(before.length, text.length - after.length)]);
  }
  return Object.fromEntries(values);
}

/** A path holds only text. Where that text came from an argument, such as a number, a rule sees the argument. */
function withTypesOf(args: JsonObject, fromPath: Record<string, string>): JsonObject {
  const given = Object.values(args).filter((value) => typeof value !== 'object');
  return Object.fromEntries(
    Object.entries(fromPath).map(([name, text]) => [name, given.find((value) => asText(value) === text) ?? text]),
  );
}

/** Whether the text consists of these parts, with anything between them. It takes linear time, unlike a RegExp. */
export function matchesParts(parts: readonly string[], text: string): boolean {
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  if (parts.length === 1) return text === first;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let end = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, end);
    if (found < 0) return false;
    end = found + part.length;
  }
  return end <= text.length - last.length;
}

/** Two entries of the settings are one server if they connect in just the same way. Other credentials are another account. */
function identityOf(transport: Transport | undefined): string | undefined {
  if (!transport || transport.kind === 'rest' || (transport.url ?? transport.command) === undefined) return undefined;
  const { url = '', headers, env, cwd } = transport;
  const sorted = Object.entries({ ...headers, ...env }).map((entry) => entry.join('='));
  return JSON.stringify([placeOf(transport), url.split('?')[1], cwd, sorted.toSorted()]);
}

function placeOf({ url, command, args = [] }: Omit<Transport, 'kind'>): string {
  if (url === undefined) return JSON.stringify([command, ...args]);
  const { origin, path } = addressOf(url);
  return `${origin}/${withoutDots(decode(path)).join('/').toLowerCase()}`;
}

function addressOf(text: string): { origin: string; path: string } {
  if (!URL.canParse(text)) return { origin: text, path: '' };
  const { hostname, port, pathname } = new URL(text);
  const host = hostname.replace(/\.$/, '').replace(THIS_MACHINE, 'localhost');
  return { origin: `${host}:${port}`, path: pathname.replace(/\/$/, '') };
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '');
}

function withoutDots(path: string): string[] {
  const kept: string[] = [];
  for (const segment of segmentsOf(path)) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  return kept;
}

function encode(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
