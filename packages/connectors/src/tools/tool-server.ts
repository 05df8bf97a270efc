import type { PreparedCall, ServerTools, ToolDescription, Unprepared } from '@belay/runtime';

export interface Offer {
  readonly kind: 'offer';
  readonly tools: readonly ToolDescription[];
}

/** A named set of tools, in this process or another. Nothing here rejects. */
export interface ToolServer {
  admits(namespace: string): boolean;
  prepare(tool: string, namespace: string, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
  listTools(): Promise<ServerTools>;
  /** The tools as last listed, for a model to choose from. The server is asked only if they may have changed. */
  offer(): Promise<Offer | Unprepared>;
  close(): Promise<void>;
}
