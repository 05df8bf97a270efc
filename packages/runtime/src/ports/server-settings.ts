import type { AnnotationTrust } from '@belay/engine';

/** One MCP server from the operator's settings, with variables expanded and paths made absolute. */
export interface ServerSettings extends CallLimits {
  /** Only workers of this pool call it. */
  readonly pool?: string | undefined;
  readonly transport: ServerTransport;
  readonly trustAnnotations: AnnotationTrust;
  /** HTTP statuses that prove that a call was not forwarded to it. */
  readonly unsentStatuses?: readonly number[];
  /** Each run has a connection of its own, which is never replaced. */
  readonly perRun?: boolean;
  /** Who may call it. Without a list, every namespace may. */
  readonly namespaces?: readonly string[];
  readonly tools: ReadonlyMap<string, ToolSettings>;
}

export type ServerTransport =
  | {
      readonly kind: 'stdio';
      readonly command: string;
      readonly args: readonly string[];
      readonly env: Readonly<Record<string, string>>;
      readonly cwd: string;
    }
  | {
      /** `http` is Streamable HTTP, falling back to HTTP+SSE for a server that speaks only that. */
      readonly kind: 'http' | 'sse';
      readonly url: string;
      readonly headers: Readonly<Record<string, string>>;
    };

export interface ToolSettings extends CallLimits {
  readonly repeatable?: boolean;
  readonly requiresApproval?: boolean;
  /** An argument that Belay fills with the call's idempotency key. It makes the tool repeatable. */
  readonly idempotencyArgument?: string;
  /**
   * For servers older than 2026-07-28, whose questions do not name their call. True gives each call its own
   * connection. False says that a question is never this tool's.
   */
  readonly asksForInput?: boolean;
}

/** What `service` and `method` mean in a workflow. */
export type ServiceSettings = {
  /** Who may call it. Without a list, every namespace may. */
  readonly namespaces?: readonly string[];
  /** By method. For an MCP server, these add to its own `tools`. */
  readonly methods: ReadonlyMap<string, ToolSettings>;
} & (
  | { readonly kind: 'mcp'; readonly server: string }
  /** `POST {url}/{method}`, JSON both ways. */
  | {
      readonly kind: 'http';
      readonly url: string;
      readonly headers: Readonly<Record<string, string>>;
      readonly unsentStatuses?: readonly number[];
    }
  /** The absolute path of a module whose exported functions are the methods. */
  | { readonly kind: 'module'; readonly path: string }
);

/** Across all workers. */
export interface CallLimits {
  readonly maxConcurrent?: number | undefined;
  readonly rate?: { readonly calls: number; readonly perMs: number } | undefined;
}
