/** Names one caller's connection to one server. */
export interface ConnectionKey {
  readonly namespace: string;
  readonly server: string;
  /** The id of the caller's key, or its OIDC subject. */
  readonly caller: string;
}

/** What all workers know of a caller's connection to a server that keeps state. */
export interface ConnectionRecord {
  /** The worker that holds it. */
  readonly worker: string;
  readonly id: string;
  /** A tool call may have reached the server over it, and so left state there. */
  readonly isUsed: boolean;
  /** It replaces a connection that was used, and the caller has not been told yet. */
  readonly replacesLost: boolean;
}

/** A record is never forgotten, so that a caller is told of a lost connection however late it returns. */
export abstract class ConnectionStore {
  abstract read(key: ConnectionKey): Promise<ConnectionRecord | null>;
  /** Writes `next` only if the record is still `expected`, and says whether it did. */
  abstract replace(key: ConnectionKey, expected: ConnectionRecord | null, next: ConnectionRecord): Promise<boolean>;
}
