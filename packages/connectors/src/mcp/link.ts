import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../failure.ts';

/** A transport, with what only its kind can know about its failures. */
export interface Link {
  readonly transport: Transport;
  /** What an error from the transport means for the request that met it. Undefined if it says nothing. */
  explain(error: unknown): Explanation | undefined;
  /** A sentence on why the transport closed by itself. Undefined if it has not. */
  whyClosed(): string | undefined;
  /** Releases everything, and may be called again. Never rejects. */
  close(): Promise<void>;
}

export interface Explanation {
  readonly failure: Failure;
  /** Later calls need a new connection. */
  readonly reconnect?: boolean;
  /** An error that came under an HTTP status, and whose own code decides what became of a call. */
  readonly rpcError?: { readonly code: number; readonly message: string } | undefined;
}
