import type { CatalogTool, LeftOutTool } from '@belay/workflow-model';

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

export type ServerTools =
  | {
      readonly status: 'up';
      readonly tools: readonly ToolDescription[];
      readonly leftOut?: readonly LeftOutTool[];
      readonly profile?: AgentProfile;
    }
  | { readonly status: 'down'; readonly message: string };

/** Lists what the configured and built-in servers offer. */
export interface ToolDirectory {
  /**
   * Never rejects: a server that cannot be reached is `down`. With `wanted`, other tools may come as bare names, since
   * the schemas of a large OpenAPI document take many megabytes.
   */
  listTools(server: string, namespace: string, wanted?: readonly string[]): Promise<ServerTools>;
}

/** Relays requests for tool lists from the processes that start no MCP servers to the workers, which do. */
export abstract class ToolRelay implements ToolDirectory {
  abstract listTools(server: string, namespace: string, wanted?: readonly string[]): Promise<ServerTools>;
  /**
   * Makes this process answer such requests from `directory`. `serves` says which servers it answers for. The rest are
   * left to other workers.
   */
  abstract answerFrom(directory: ToolDirectory, serves?: (server: string) => boolean): Promise<void>;
}

/** Reads the cards of exposed agents. */
export abstract class AgentCards {
  /** Never rejects. An agent that is `up` comes with its `profile`. */
  abstract read(name: string, namespace: string): Promise<ServerTools>;
}
