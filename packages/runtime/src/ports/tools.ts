import type { CatalogTool } from '@belay/workflow-model';

export const FILE_TOOLS = 'file_tools';
export const AGENT = 'agent';
/** The servers that exist without being configured. */
export const BUILT_IN_SERVERS: readonly string[] = [FILE_TOOLS, AGENT];

/** As its server lists it. */
export type ToolDescription = Omit<CatalogTool, 'suppliedArguments'>;

export type ServerTools =
  | { readonly status: 'up'; readonly tools: readonly ToolDescription[] }
  | { readonly status: 'down'; readonly message: string };

/** Lists what the configured and built-in servers offer. */
export interface ToolDirectory {
  /** Never rejects: a server that cannot be reached is `down`. */
  listTools(server: string, namespace: string): Promise<ServerTools>;
}

/** Carries questions about tools from the processes that start no servers to the workers, which do. */
export abstract class ToolRelay implements ToolDirectory {
  abstract listTools(server: string, namespace: string): Promise<ServerTools>;
  /** `serves` says which servers this process may reach. Others are left to the workers that may. */
  abstract answerFrom(directory: ToolDirectory, serves?: (server: string) => boolean): Promise<void>;
}
