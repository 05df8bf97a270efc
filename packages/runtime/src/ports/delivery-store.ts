export interface Post {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export interface NewDelivery extends Post {
  readonly namespace: string;
  /** Deliveries of one channel go out one at a time, oldest first. */
  readonly channel: string;
}

export interface ClaimedDelivery extends NewDelivery {
  readonly id: string;
  /** For a notice: its name in the settings, which give its URL and its headers. */
  readonly notice: string | null;
  /** This one included. */
  readonly attempts: number;
}

export interface DeliveryStore {
  /** Takes due deliveries of all namespaces. Each is due again after `leaseMs`, in case its sender dies. */
  claim(limit: number, leaseMs: number): Promise<ClaimedDelivery[]>;
  postpone(delivery: ClaimedDelivery, delayMs: number): Promise<void>;
  remove(delivery: ClaimedDelivery): Promise<void>;
}

export type PostOutcome =
  | { readonly kind: 'accepted' }
  /** `refused` is final, as for a host that is not allowed. */
  | { readonly kind: 'failed' | 'refused'; readonly message: string };

/** Posts once, keeping to `allow.hosts`. It never rejects. */
export type Poster = (post: Post, signal: AbortSignal) => Promise<PostOutcome>;
