import type { NewAuditEntry } from '../audit/audit-entry.ts';
import type { GrantKey } from './oauth.ts';

export interface StoredGrant {
  /** Chosen at random by each writer, so that a write whose answer was lost can be made again. */
  readonly version: string;
  readonly generation: number;
  /** JSON text. */
  readonly details: string;
  /** Encrypted. Null while there are no tokens. */
  readonly secret: string | null;
  readonly wantedScopes: readonly string[];
  /** While a process renews the tokens: when it counts as dead, by the database's clock. */
  readonly claimedUntil: number | null;
}

export interface GrantWrite extends Pick<StoredGrant, 'version' | 'generation' | 'details' | 'secret'> {
  readonly id: string;
  readonly key: GrantKey;
  /** The version that was read, or null if there was no row. */
  readonly expected: string | null;
  /** Claims the renewal for this long. Without it, any claim ends. */
  readonly claimMs?: number | undefined;
  readonly clearsWanted?: boolean | undefined;
  readonly audit?: NewAuditEntry | undefined;
}

export interface StoredClient {
  readonly version: string;
  /** Encrypted. Null while a process registers. */
  readonly secret: string | null;
  /** Since it was last written. */
  readonly ageMs: number;
}

/** Every method is one statement, so no lock outlives it. */
export abstract class OAuthStore {
  /** In the order of the ids, with the database's time in milliseconds. */
  abstract readGrants(ids: readonly string[]): Promise<{ now: number; grants: (StoredGrant | null)[] }>;
  /** False if the row has another version than the expected one, or the new one. */
  abstract writeGrant(write: GrantWrite): Promise<boolean>;
  abstract extendClaim(id: string, version: string, claimMs: number): Promise<void>;
  /** Adds scopes for the next consent to ask for, or with null clears them. It keeps the version, and so any claim. */
  abstract wantScopes(id: string, generation: number, scopes: readonly string[] | null): Promise<void>;

  abstract readClient(id: string): Promise<StoredClient | null>;
  /** As `writeGrant`. */
  abstract writeClient(id: string, expected: string | null, version: string, secret: string | null): Promise<boolean>;
  abstract deleteClient(id: string, version: string): Promise<void>;

  /** Also deletes attempts that have expired, and the grant's oldest if it has very many. */
  abstract addAttempt(id: string, grantId: string, secret: string, lifeMs: number): Promise<void>;
  abstract hasAttempt(grantId: string): Promise<boolean>;
  /** Deletes the attempt. Gives its secret to one caller only, and to none once it has expired. */
  abstract takeAttempt(id: string): Promise<string | null>;
}
