import type { CallingRun, PreparedCall, ServerTools, ToolDescription, Unprepared } from '@belay/runtime';

export interface OfferedTools {
  readonly kind: 'offer';
  readonly tools: readonly ToolDescription[];
}

/** A named set of tools, in this process or another. Nothing here rejects. */
export interface ToolServer {
  admits(namespace: string): boolean;
  prepare(tool: string, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
  listTools(namespace: string): Promise<ServerTools>;
  /** The tools as last listed, for a model to choose from. The server is asked only if they may have changed. */
  offer(caller: CallingRun): Promise<OfferedTools | Unprepared>;
  close(): Promise<void>;
}
