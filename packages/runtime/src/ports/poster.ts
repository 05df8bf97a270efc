export interface Post {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export type PostOutcome =
  | { readonly kind: 'accepted' }
  /** `refused` is final, as for a host that is not allowed. */
  | { readonly kind: 'failed' | 'refused'; readonly message: string };

/** Posts once, keeping to `allow.hosts`. It never rejects. */
export type Poster = (post: Post, signal: AbortSignal) => Promise<PostOutcome>;
