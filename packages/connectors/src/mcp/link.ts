import type { Json } from '@belay/workflow-model';
import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../failure.ts';

/** An MCP transport, with the functions that explain its failures. These differ between stdio and HTTP. */
export interface Link {
  readonly transport: Transport;
  /** What a transport's error means for the request that got it. Undefined if the error is not recognised. */
  explain(error: unknown): Explanation | undefined;
  /** A sentence on why the transport closed by itself. Undefined if it has not. */
  whyClosed(): string | undefined;
  /** Whether Belay is making the server's answers wait, for lack of memory. */
  readonly isHeldBack: () => boolean;
  /** Releases everything, and may be called again. Never rejects. */
  close(): Promise<void>;
}

export interface Explanation {
  readonly failure: Failure;
  /** The server answered, but not in MCP. */
  readonly isNotMcp?: boolean;
  /** Later calls need a new connection. */
  readonly reconnect?: boolean;
  /**
   * A JSON-RPC error in the body of an HTTP error. Its code, and not the status, decides whether the call may have had
   * an effect.
   */
  readonly rpcError?: { readonly code: number; readonly message: string; readonly data?: Json | undefined } | undefined;
}
