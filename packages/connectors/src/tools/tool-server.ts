import type {
  CallingRun,
  ContentReply,
  ContentRequest,
  PreparedCall,
  ServerTools,
  ToolDescription,
  Unprepared,
} from '@belay/runtime';

export interface OfferedTools {
  readonly kind: 'offer';
  readonly tools: readonly ToolDescription[];
}

/** A named set of tools, in this process or another. Nothing here rejects. */
export interface ToolServer {
  admits(namespace: string): boolean;
  prepare(tool: string, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
  /** With `wanted`, here and in `offer`, other tools may come as bare names. */
  listTools(namespace: string, wanted?: readonly string[], user?: string): Promise<ServerTools>;
  /** The tools as last listed, for a model to choose from. The server is asked only if they may have changed. */
  offer(caller: CallingRun, wanted?: readonly string[]): Promise<OfferedTools | Unprepared>;
  /** Only MCP servers have resources and prompts. */
  content?: ((request: ContentRequest) => Promise<ContentReply>) | undefined;
  close(): Promise<void>;
}

export function downBy(reason: Unprepared): Extract<ServerTools, { status: 'down' }> {
  const consent = reason.kind === 'not_sent' ? reason.consent : undefined;
  return { status: 'down', message: reason.message, ...(consent && { consent }) };
}
