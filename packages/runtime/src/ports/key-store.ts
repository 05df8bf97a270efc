import { type Principal } from '../access/principal.ts';
import type { PageRequest } from '../page.ts';

export interface StoredKey {
  readonly id: string;
  readonly namespace: string;
  readonly name: string;
  readonly scopes: readonly string[];
  readonly roles: readonly string[];
  readonly createdBy: string;
  readonly createdAt: Date;
}

/** Only `find` gives revoked keys. A null namespace means all of them, for an admin of the default one. */
export abstract class KeyStore {
  /** False if a key with that id exists already. */
  abstract create(key: StoredKey, hash: string, actor: Principal): Promise<boolean>;
  /** Concurrent calls are batched into one statement. */
  abstract byHash(hash: string): Promise<StoredKey | null>;
  abstract find(
    namespace: string | null,
    id: string,
  ): Promise<(StoredKey & { readonly revokedAt: Date | null }) | null>;
  abstract list(namespace: string | null, page: PageRequest): Promise<StoredKey[]>;
  abstract revoke(namespace: string | null, id: string, actor: Principal): Promise<boolean>;
}
