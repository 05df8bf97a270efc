import type { GrantKey } from './oauth.ts';

/** A grant, with the generation that a consent must pass. */
export interface AwaitedGrant extends GrantKey {
  readonly generation: number;
}

/** What `belay login` or a Connect button has asked for. */
export interface StoredLogin extends AwaitedGrant {
  readonly id: string;
  readonly link: string;
  readonly createdBy: string;
  readonly createdById: string;
  /** Why its latest attempt gave no consent. */
  readonly failure: string | null;
  readonly expiresAt: Date;
  readonly isExpired: boolean;
}

/** Someone has followed a link, and is now at the provider. */
export interface Visit {
  readonly link: string;
  /** For a `per_user` server: the hash of the secret in the cookie of the browser that followed it. */
  readonly browser: string | null;
}

/** The links that lead to a consent, and the work items that wait for one. */
export abstract class ConsentStore {
  /** Each grant that open work items wait for, in any namespace, with the lowest generation among them. */
  abstract awaited(): Promise<AwaitedGrant[]>;
  /** The open work items that a consent of this generation satisfies, in the order of their ids. */
  abstract itemsSatisfiedBy(grant: AwaitedGrant, after: string | undefined, limit: number): Promise<string[]>;
  /** True if an older open work item waits for the same consent. The item's notice is then left to `noticeNextItems`. */
  abstract putOffNotice(itemId: string): Promise<boolean>;
  /** Makes the notice due of each item that was put off, and is now the oldest that waits for its consent. */
  abstract noticeNextItems(): Promise<void>;
  /** `link` is an `authorization` item's link without its signature, or the item's id. */
  abstract findItem(link: string): Promise<{ readonly namespace: string; readonly id: string } | undefined>;

  abstract addLogin(
    login: Omit<StoredLogin, 'failure' | 'expiresAt' | 'isExpired'>,
    lifeMs: number,
  ): Promise<StoredLogin | undefined>;
  abstract findLogin(by: { readonly id: string } | { readonly link: string }): Promise<StoredLogin | undefined>;
  abstract noteFailure(link: string, failure: string | null): Promise<void>;

  /** `state` is the OAuth parameter, which comes back with the callback. */
  abstract addVisit(state: string, visit: Visit, lifeMs: number): Promise<void>;
  /** Removes it, so that a callback counts once. */
  abstract takeVisit(state: string): Promise<Visit | undefined>;
}
