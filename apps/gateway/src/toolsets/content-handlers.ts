import type { Problems } from '@belay/platform';
import {
  CONTENT_LISTS,
  type ContentReply,
  type ContentRequest,
  type LiveCatalog,
  type Principal,
  requireScope,
  type ToolRelay,
  userOf,
  within,
} from '@belay/runtime';
import { isJsonList, isJsonObject, type JsonObject, quote } from '@belay/workflow-model';
import {
  type CompleteRequestParams,
  type CompleteResult,
  type GetPromptRequestParams,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import { orProtocolError } from '../mcp/calls/results.ts';
import { PAGE_SIZE } from '../mcp/cases/paging.ts';

/** How long a server that hangs may hold up a list that also has other servers' entries. */
const LIST_WAIT_MS = 10_000;
const METHOD_NOT_FOUND = -32_601;

interface ContentSources {
  readonly catalog: LiveCatalog;
  readonly relay: ToolRelay;
  readonly problems: Problems;
  readonly principal: Principal;
  readonly servers: readonly string[];
}

type ListMethod = keyof typeof CONTENT_LISTS;

interface Entry {
  readonly server: string;
  /** Its URI, its template, or its name with the server's before it. */
  readonly key: string;
  readonly fields: JsonObject;
}

/** A server that may have what is asked for, and the params by which it knows that. */
type Candidate = readonly [server: string, params: JsonObject];

/** Answers one caller's requests for resources, prompts and completions from several servers, as if they were one. */
export class ContentHandlers {
  readonly #sources: ContentSources;
  readonly #lists = new Map<ListMethod, Promise<Entry[]>>();

  constructor(sources: ContentSources) {
    this.#sources = sources;
  }

  page<Result>(method: ListMethod, cursor = '0'): Promise<Result> {
    return this.#answer(async () => {
      if (!/^\d{1,9}$/.test(cursor)) throw invalidParams('The cursor is not one that this server gave out.');
      const { field, key } = CONTENT_LISTS[method];
      const entries = await this.#entries(method);
      const end = Number(cursor) + PAGE_SIZE;
      return {
        [field]: entries.slice(Number(cursor), end).map((entry) => ({ ...entry.fields, [key]: entry.key })),
        ...(end < entries.length && { nextCursor: String(end) }),
      };
    });
  }

  read(uri: string): Promise<ReadResourceResult> {
    return this.#answer(async () => {
      const candidates = (await this.#serversWith(uri)).map((server): Candidate => [server, { uri }]);
      const result = await this.#firstAnswer('resources/read', candidates);
      if (!result) throw new ResourceNotFoundError(uri);
      return result;
    });
  }

  /** Subscribes, or renews the subscription that `known` has taken. Gives the server that has it. */
  async subscribe(uri: string, known?: string): Promise<string> {
    const { server } = await this.#answer<{ server: string }>(async () => {
      let failure: ProtocolError | undefined;
      for (const candidate of known === undefined ? await this.#serversWith(uri) : [known]) {
        try {
          if (await this.#firstAnswer('resources/subscribe', [[candidate, { uri }]])) return { server: candidate };
        } catch (error) {
          if (!(error instanceof ProtocolError)) throw error;
          failure ??= error;
        }
      }
      throw failure ?? invalidParams(`No server of this toolset takes subscriptions to ${quote(uri)}.`);
    });
    return server;
  }

  prompt({ name, arguments: values }: GetPromptRequestParams): Promise<GetPromptResult> {
    return this.#answer(async () => {
      const candidates = this.#ownNames(name).map(
        ([server, own]): Candidate => [server, { name: own, ...(values && { arguments: values }) }],
      );
      const result = await this.#firstAnswer('prompts/get', candidates);
      if (!result) throw noSuchPrompt(name);
      return result;
    });
  }

  complete({ ref, argument, context }: CompleteRequestParams): Promise<CompleteResult> {
    return this.#answer(async () => {
      const rest = { argument, ...(context?.arguments && { context: { arguments: context.arguments } }) };
      const candidates: Candidate[] =
        ref.type === 'ref/prompt'
          ? this.#ownNames(ref.name).map(([server, name]) => [server, { ...rest, ref: { type: ref.type, name } }])
          : (await this.#serversWith(ref.uri)).map((server) => [server, { ...rest, ref }]);
      if (ref.type === 'ref/prompt' && candidates.length === 0) throw noSuchPrompt(ref.name);
      return (await this.#firstAnswer('completion/complete', candidates)) ?? { completion: { values: [] } };
    });
  }

  async #answer<Result>(work: () => Promise<JsonObject>): Promise<Result> {
    const { problems, principal } = this.#sources;
    const result = await orProtocolError(problems, () => {
      requireScope(principal, 'run');
      return work();
    });
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a server's own answer, which is passed on as it is
    return result as Result;
  }

  #ask(server: string, method: ContentRequest['method'], params: JsonObject): Promise<ContentReply> {
    const { namespace, id: caller } = this.#sources.principal;
    return this.#sources.relay.requestContent({ namespace, server, caller, method, params });
  }

  /** The entries of all the servers that answer, each key once. */
  #entries(method: ListMethod): Promise<Entry[]> {
    const entries = this.#lists.get(method) ?? this.#gather(method);
    this.#lists.set(method, entries);
    return entries;
  }

  async #gather(method: ListMethod): Promise<Entry[]> {
    const lists = await Promise.all(this.#sources.servers.map((server) => this.#entriesOf(server, method)));
    const byKey = new Map<string, Entry>();
    for (const entry of lists.flat()) if (!byKey.has(entry.key)) byKey.set(entry.key, entry);
    return [...byKey.values()];
  }

  async #entriesOf(server: string, method: ListMethod): Promise<Entry[]> {
    const { catalog, principal } = this.#sources;
    // The catalog remembers that a server is down or hangs, and announces it when the server comes back.
    const { status } = await catalog.tools(principal.namespace, server, {
      fresh: false,
      waitMs: LIST_WAIT_MS,
      user: userOf(principal),
    });
    if (status !== 'up') return [];
    const reply = await within(LIST_WAIT_MS, this.#ask(server, method, {})).catch(() => undefined);
    const { field, key, list } = CONTENT_LISTS[method];
    const listed = reply?.status === 'answered' ? reply.result[field] : undefined;
    const prefix = list === 'prompts' ? `${server}__` : '';
    return (isJsonList(listed) ? listed : []).flatMap((fields) =>
      isJsonObject(fields) && typeof fields[key] === 'string' ? [{ server, key: prefix + fields[key], fields }] : [],
    );
  }

  /**
   * The servers to ask for a URI, in order: the one that lists it. Failing that, all, since a tool's result may link
   * to a resource that no list has, but first those with a template that begins as the URI does.
   */
  async #serversWith(uri: string): Promise<readonly string[]> {
    const { servers } = this.#sources;
    if (servers.length < 2) return servers;
    const [resources, templates] = await Promise.all([
      this.#entries('resources/list'),
      this.#entries('resources/templates/list'),
    ]);
    const listed = [...resources, ...templates].find(({ key }) => key === uri);
    if (listed) return [listed.server];
    const fitting = templates.filter(({ key }) => uri.startsWith(key.split('{', 1)[0] ?? ''));
    return [...new Set([...fitting.map(({ server }) => server), ...servers])];
  }

  /** Usually one, but a server's name may itself hold two underscores. */
  #ownNames(prompt: string): (readonly [server: string, name: string])[] {
    return this.#sources.servers
      .filter((server) => prompt.startsWith(`${server}__`))
      .map((server) => [server, prompt.slice(server.length + 2)]);
  }

  /** If no candidate answers, throws the first one's error. Undefined if none knows the method. */
  async #firstAnswer(method: ContentRequest['method'], candidates: readonly Candidate[]) {
    let failure: ProtocolError | undefined;
    for (const [server, params] of candidates) {
      const reply = await this.#ask(server, method, params);
      if (reply.status === 'answered') {
        const { result, warning } = reply;
        if (warning === undefined) return result;
        return { ...result, _meta: { ...(isJsonObject(result._meta) && result._meta), 'belay/warning': warning } };
      }
      if (reply.status === 'down') {
        // The reason may hold the server's address or its output, which are not for this caller.
        const { catalog, principal } = this.#sources;
        const message = (await catalog.lacksConsent(principal.namespace, server, userOf(principal)))
          ? `The server "${server}" needs consent. The tool ${server}__connect_account gives the address at which to connect an account.`
          : `The server "${server}" is down.`;
        failure ??= new ProtocolError(ProtocolErrorCode.InternalError, message, { code: 'server_down' });
      } else if (reply.code !== METHOD_NOT_FOUND) {
        const message = reply.warning === undefined ? reply.message : `${reply.message} (${reply.warning})`;
        failure ??= new ProtocolError(reply.code, message, reply.data);
      }
    }
    if (failure) throw failure;
    return undefined;
  }
}

function invalidParams(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

function noSuchPrompt(name: string): ProtocolError {
  return invalidParams(`There is no prompt ${quote(name)}. List the prompts again.`);
}
