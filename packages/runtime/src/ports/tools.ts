import type { MissingConsent } from '@belay/engine';
import type { CatalogTool, Json, JsonObject, LeftOutTool } from '@belay/workflow-model';
import type { ConnectionKey } from './connection-store.ts';

export const FILE_TOOLS = 'file_tools';
export const AGENT = 'agent';
/** The servers that exist without being configured. */
export const BUILT_IN_SERVERS: readonly string[] = [FILE_TOOLS, AGENT];

/** As its server lists it. */
export type ToolDescription = Omit<CatalogTool, 'suppliedArguments' | 'isRepeatable'>;

/** Asking for the tools of this and an exposed agent's name gives no tools, but that agent's `profile`. */
export const CARD_PREFIX = 'a2a-card/';

/** What an agent's card says about the agent itself, as against how to reach it. */
export interface AgentProfile {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly defaultInputModes: readonly string[];
  readonly defaultOutputModes: readonly string[];
  readonly skills: readonly {
    readonly id: string;
    readonly name: string;
    readonly description: string;
    readonly tags: readonly string[];
    readonly examples?: readonly string[];
    readonly inputModes?: readonly string[];
    readonly outputModes?: readonly string[];
  }[];
}

/** `consent` is the OAuth consent that calls lack. An HTTP service can be listed without it, and an MCP server cannot. */
export type ServerTools = { readonly consent?: MissingConsent | undefined } & (
  | {
      readonly status: 'up';
      readonly tools: readonly ToolDescription[];
      readonly leftOut?: readonly LeftOutTool[];
      readonly profile?: AgentProfile;
      /** What an MCP server tells a model about using it. */
      readonly instructions?: string;
    }
  | { readonly status: 'down'; readonly message: string }
);

/** Lists what the configured and built-in servers offer. */
export interface ToolDirectory {
  /**
   * Never rejects: a server that cannot be reached is `down`. With `wanted`, other tools may come as bare names, since
   * the schemas of a large OpenAPI document take many megabytes. A `per_user` server is asked with the token of `user`.
   */
  listTools(server: string, namespace: string, wanted?: readonly string[], user?: string): Promise<ServerTools>;
}

/** For each method that lists content: its result's field, the field that identifies an entry, and the list it is part of. */
export const CONTENT_LISTS = {
  'resources/list': { field: 'resources', key: 'uri', list: 'resources' },
  'resources/templates/list': { field: 'resourceTemplates', key: 'uriTemplate', list: 'resources' },
  'prompts/list': { field: 'prompts', key: 'name', list: 'prompts' },
} as const;

export function isContentList(method: string): method is keyof typeof CONTENT_LISTS {
  return Object.hasOwn(CONTENT_LISTS, method);
}

/**
 * A request for an MCP server's resources, prompts or completions, or for the tools that it has for one caller.
 * It has no effect. A list comes whole, in one page.
 */
export interface ContentRequest extends ConnectionKey {
  readonly method:
    | keyof typeof CONTENT_LISTS
    | 'tools/list'
    | 'resources/read'
    | 'resources/subscribe'
    | 'prompts/get'
    | 'completion/complete';
  readonly params: JsonObject;
}

/** `warning` says that the caller's connection is a new one, without the state of the last. */
export type ContentReply = { readonly warning?: string } & (
  | { readonly status: 'answered'; readonly result: JsonObject }
  | { readonly status: 'error'; readonly code: number; readonly message: string; readonly data?: Json | undefined }
  | { readonly status: 'down'; readonly message: string }
);

export interface ContentDirectory {
  /** Never rejects. */
  requestContent(request: ContentRequest): Promise<ContentReply>;
}

export const SERVER_LISTS = ['tools', 'resources', 'prompts'] as const;

/** A subscription to a resource ends this long after the last `resources/subscribe` for it. */
export const SUBSCRIPTION_LEASE_MS = 15_000;

/** A server's notification that is passed on to clients. */
export type ServerNotice =
  | { readonly method: 'notifications/resources/updated'; readonly params: { readonly uri: string } }
  | { readonly method: 'notifications/message'; readonly params: JsonObject };

/** News from a server: that one of its lists may have changed, or else a notice. */
export interface ListChange {
  readonly namespace: string;
  readonly server: string;
  readonly list?: (typeof SERVER_LISTS)[number] | undefined;
  readonly notice?: ServerNotice | undefined;
  /** Set if it came over that caller's own connection. */
  readonly caller?: string;
}

/** Relays requests for tool lists and content from the processes that start no MCP servers to the workers, which do. */
export abstract class ToolRelay implements ToolDirectory, ContentDirectory {
  abstract requestContent(request: ContentRequest): Promise<ContentReply>;
  /** Tells every process. The news may be lost. */
  abstract announce(change: ListChange): void;
  /** The listener stays for the life of the process. */
  abstract onAnnounced(listener: (change: ListChange) => void): void;
  abstract listTools(
    server: string,
    namespace: string,
    wanted?: readonly string[],
    user?: string,
  ): Promise<ServerTools>;
  /**
   * Makes this process answer such requests from `directory`. `serves` says which servers it answers for. The rest are
   * left to other workers.
   */
  abstract answerFrom(directory: ToolDirectory & ContentDirectory, serves?: (server: string) => boolean): Promise<void>;
}

/** Reads the cards of exposed agents. */
export abstract class AgentCards {
  /** Never rejects. An agent that is `up` comes with its `profile`. */
  abstract read(name: string, namespace: string): Promise<ServerTools>;
}
