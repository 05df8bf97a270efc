import type { PreparedCall, ServerTools, Unprepared } from '@belay/runtime';

/** A named set of tools, in this process or another. Nothing here rejects. */
export interface ToolServer {
  admits(namespace: string): boolean;
  prepare(tool: string, namespace: string, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
  listTools(): Promise<ServerTools>;
  close(): Promise<void>;
}
