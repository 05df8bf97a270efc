import { AsyncLocalStorage } from 'node:async_hooks';

/** A read or a request body of up to this size does not wait for memory. */
export const SMALL_BYTES = 64 * 1024;

/** One request's share of `limits.request_memory`. */
export interface RequestMemory {
  /** Waits for room to read this many bytes, and adds it to the share. Throws `ClientGone` if the client leaves. */
  reserve(bytes: number): Promise<void>;
  /** What was read has been parsed and serialized, so fewer copies of it are left. */
  shrink(): void;
  /** What was read is no longer needed. Bytes that the client has yet to take go on counting. */
  release(): void;
  /** A separate share, for work that runs beside the rest of the request. */
  fork(): RequestMemory;
  /** Releases the share once the client has taken all that was written. Nothing more can be reserved. */
  end(): void;
}

/**
 * The share of the request that is being served. A store reserves from it before it fetches a large payload. Outside a
 * request there is none, and reads do not wait.
 */
export const requestMemory = new AsyncLocalStorage<RequestMemory | undefined>();

/** For work that a request sets off but does not own. Its reads must not be charged to the request, or end with it. */
export function outsideRequest<Result>(work: () => Result): Result {
  return requestMemory.run(undefined, work);
}

/** It is no refusal, since the request may already have had its effect. */
export class ClientGone extends Error {
  constructor() {
    super('The client left before its reply was read.');
  }
}
