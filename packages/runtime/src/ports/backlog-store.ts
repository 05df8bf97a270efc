import type { ItemKind } from '@belay/engine';

/** What waits in the whole installation, in all namespaces. */
export interface Backlog {
  readonly readyRuns: number;
  readonly leasedRuns: number;
  /** How long ago the oldest timer or expired lease should have been swept. */
  readonly overdueSeconds: number;
  readonly deliveries: number;
  /** Every kind, even with no item open. */
  readonly openItems: readonly { readonly kind: ItemKind; readonly count: number; readonly oldestSeconds: number }[];
  readonly waitingCalls: readonly { readonly pool: string; readonly count: number }[];
}

export interface BacklogStore {
  read(): Promise<Backlog>;
}
