/** Each removes one batch of what is older than `ageMs`, in all namespaces, and gives how many it dealt with. */
export interface RetentionStore {
  /** Ended runs, with all that belongs to them. A family and a line of retries go together, and count as one. */
  readonly expireRuns: (ageMs: number, limit: number) => Promise<number>;
  /** Plans that no run and no revision pins. One that is pinned counts too, and is not looked at again for as long. */
  readonly expirePlans: (ageMs: number, limit: number) => Promise<number>;
  /** Guide sessions none of whose calls still has its run. */
  readonly expireGuideSessions: (ageMs: number, limit: number) => Promise<number>;
}
