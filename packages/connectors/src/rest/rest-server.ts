import { isAnnotatedSafe } from '@belay/engine';
import {
  admits,
  type CallingRun,
  type Logger,
  type PreparedCall,
  type RestTransport,
  type Route,
  routeKey,
  type ServerSettings,
  type ServerTools,
  type ToolDescription,
  takesAnyMethod,
  type Unprepared,
} from '@belay/runtime';
import { type LeftOutTool, messageOf } from '@belay/workflow-model';
import type { Deadlines } from '../deadlines.ts';
import { asUnprepared, FailureError, type Refusal } from '../failure.ts';
import { httpAddress } from '../http/http-address.ts';
import { HttpClients } from '../http/http-client.ts';
import type { Intake } from '../intake.ts';
import { type Bearers, behalfOf } from '../oauth/bearer.ts';
import type { OfferedTools, ToolServer } from '../tools/tool-server.ts';
import { unknownTool } from '../tools/unknown-names.ts';
import { withSettings } from '../tools/with-settings.ts';
import type { Address } from './build-request.ts';
import { escapesKeyArgument, withEscapedKey } from './build-request.ts';
import { hasLimit, isWithin } from './guarded-routes.ts';
import { declaredOperation, type Operation } from './operation.ts';
import { sendRequest } from './send-request.ts';

interface Options {
  readonly projectDir: string;
  readonly resultBytes: number;
  readonly deadlines: Deadlines;
  readonly bearers: Bearers;
  readonly intake: Intake;
  readonly logger: Logger;
}

/** By name. A method is worked out when it is first needed, so a large document costs only what is used of it. */
type Methods = ReadonlyMap<
  string,
  (() => Operation | LeftOutTool) & { readonly sameAs?: string; readonly route?: Route }
>;

/** A document that could not be read is tried again after this long, so that a correction needs no restart. */
const REREAD_MS = 2000;

/** An HTTP service as a server whose tools are its methods. Listing them contacts nothing. */
export class RestServer implements ToolServer {
  readonly #settings: ServerSettings & { readonly transport: RestTransport };
  readonly #options: Options;
  readonly #clients: HttpClients;
  readonly #isOpen: boolean;
  #methods: Promise<Methods | Refusal> | undefined;
  #rereadAt = Number.POSITIVE_INFINITY;
  #hasWarned = false;

  constructor(settings: ServerSettings & { readonly transport: RestTransport }, options: Options) {
    this.#settings = settings;
    this.#options = options;
    this.#clients = new HttpClients(options.intake);
    this.#isOpen = takesAnyMethod(settings);
  }

  admits(namespace: string): boolean {
    return admits(this.#settings, namespace);
  }

  async prepare(method: string, caller: CallingRun): Promise<PreparedCall | Unprepared> {
    const operation = await this.#find(method);
    if ('kind' in operation) return operation;
    const { transport, unsentStatuses, tools } = this.#settings;
    const { service } = transport;
    const definedAt = `services.${service} in belay.yaml`;
    let address: Address;
    try {
      address = httpAddress(transport, `The service "${service}"`, definedAt);
    } catch (error) {
      if (error instanceof FailureError) return asUnprepared(error.failure);
      throw error;
    }
    // Only the origin is ever shown, since some services put a key in the path.
    const source = `The service "${service}" at ${address.url.origin}`;
    const { deadlines, resultBytes } = this.#options;
    const client = this.#clients.of(caller.namespace);
    const bearer = this.#settings.oauth && this.#options.bearers(behalfOf(caller));
    const lacking = await bearer?.prepare();
    if (lacking) return lacking;
    const destination = { service, source, definedAt, unsentStatuses, address, client, bearer, deadlines, resultBytes };
    const guarded = await this.#guardedFrom(operation);
    const call: PreparedCall = {
      kind: 'prepared',
      policy: isAnnotatedSafe(operation.tool.annotations, true) ? { annotatedSafe: true } : {},
      schemas: operation.tool,
      send: (request) =>
        sendRequest(
          operation,
          { ...destination, guarded },
          escapesKeyArgument(this.#settings, method) ? withEscapedKey(request) : request,
        ),
    };
    const own = tools.get(method);
    const sameAs = own?.request
      ? undefined
      : (this.#declaredTwinOf(operation, service) ?? (await this.#firstTwinOf(method, service)));
    return withSettings(call, sameAs ? { ...own, sameAs } : own);
  }

  async listTools(namespace: string, wanted?: readonly string[], user?: string): Promise<ServerTools> {
    const methods = await this.#read();
    if ('kind' in methods) return { status: 'down', message: methods.message };
    // The methods are known without a token, so only whoever asks how the service is needs to hear of a consent.
    const lacking = wanted?.length === 0 ? await this.#options.bearers({ namespace, user })?.prepare() : undefined;
    const consent = lacking?.kind === 'not_sent' ? lacking.consent : undefined;
    return { status: 'up', ...this.#list(methods, wanted), ...(consent && { consent }) };
  }

  async offer(_caller: CallingRun, wanted?: readonly string[]): Promise<OfferedTools | Unprepared> {
    const methods = await this.#read();
    return 'kind' in methods ? methods : { kind: 'offer', tools: this.#list(methods, wanted).tools };
  }

  async routes(): Promise<ReadonlyMap<string, Route> | undefined> {
    const methods = await this.#read();
    if ('kind' in methods) return undefined;
    return new Map([...methods].flatMap(([name, { route }]) => (route ? [[name, route] as const] : [])));
  }

  async close(): Promise<void> {
    this.#clients.close();
  }

  async #find(name: string): Promise<Operation | Refusal> {
    const methods = await this.#read();
    if ('kind' in methods) return methods;
    const { service } = this.#settings.transport;
    const found = methods.get(name)?.() ?? (this.#isOpen ? declaredOperation(name) : undefined);
    if (found === undefined) return unknownTool(service, name, [...methods.keys()]);
    if ('message' in found) return { kind: 'refused', code: 'unknown_tool', message: found.message };
    // "", "." and ".." cannot be a segment of a path, even escaped: URLs treat %2E as a dot.
    if (!found.isPlainPost || !/^\.{0,2}$/.test(name)) return found;
    const message = `"${name}" cannot be a method of the service "${service}". Name the last part of its path.`;
    return { kind: 'refused', code: 'unknown_method', message };
  }

  /** For an operation of the OpenAPI document: a method that is declared by hand, and makes the same request. */
  #declaredTwinOf({ route }: Operation, server: string) {
    for (const [tool, { request, sameAs }] of this.#settings.tools)
      if (request?.query === route.query && routeKey(request) === routeKey(route)) return sameAs ?? { server, tool };
    return undefined;
  }

  /** For an operation of the OpenAPI document: an earlier one that makes the same request. */
  async #firstTwinOf(method: string, server: string) {
    const methods = await this.#read();
    const tool = 'kind' in methods ? undefined : methods.get(method)?.sameAs;
    return tool === undefined ? undefined : { server, tool };
  }

  /** The other methods with a gate or a limit, whose requests this one must not make. */
  async #guardedFrom(operation: Operation): Promise<Operation[]> {
    const methods = await this.#read();
    if ('kind' in methods) return [];
    const isDeclared = methods.has(operation.tool.name);
    return [...this.#settings.tools].flatMap(([name, settings]) => {
      const other = settings.requiresApproval || hasLimit(settings) ? methods.get(name)?.() : undefined;
      if (!other || 'message' in other || other.route.verb !== operation.route.verb) return [];
      return isDeclared && isWithin(operation, other) ? [] : [other];
    });
  }

  /** Whoever wants no tool in particular asks how the service is, so then every method is examined. */
  #list(methods: Methods, wanted: readonly string[] | undefined) {
    const isWhole = !wanted?.length;
    const inFull = wanted && new Set(wanted);
    const tools: ToolDescription[] = [];
    const leftOut: LeftOutTool[] = [];
    for (const [name, examine] of methods) {
      const isWanted = inFull?.has(name) ?? true;
      const found = isWhole || isWanted ? examine() : undefined;
      if (found && 'message' in found) leftOut.push(found);
      else tools.push(found && isWanted ? found.tool : { name, inputSchema: {} });
    }
    if (isWhole && !this.#hasWarned) {
      this.#hasWarned = true;
      for (const { message } of leftOut) this.#options.logger.warn({}, message);
    }
    return { tools, ...(leftOut.length > 0 && { leftOut }) };
  }

  #read(): Promise<Methods | Refusal> {
    if (this.#methods && performance.now() < this.#rereadAt) return this.#methods;
    this.#rereadAt = Number.POSITIVE_INFINITY;
    this.#methods = this.#load().catch((error: unknown) => {
      this.#rereadAt = performance.now() + REREAD_MS;
      const message = `The service "${this.#settings.transport.service}" cannot be used. ${messageOf(error)}`;
      return { kind: 'refused', code: 'invalid_service', message } as const;
    });
    return this.#methods;
  }

  async #load(): Promise<Methods> {
    const { transport, tools } = this.#settings;
    const { openapi } = transport;
    const declared = [...tools]
      .filter(([, { request }]) => request !== undefined || openapi === undefined)
      .map(([name, settings]) => [name, () => declaredOperation(name, settings)] as const);
    if (openapi === undefined) return new Map(declared);
    const { readMethods } = await import('./openapi/read-methods.ts');
    return new Map([...(await readMethods({ ...transport, openapi }, tools, this.#options.projectDir)), ...declared]);
  }
}
