import type { ItemRequest } from '@belay/engine';
import { v5 as nameBasedUuid } from 'uuid';

/** What is stored of a work item when it opens. */
export interface StoredRequest extends Omit<ItemRequest, 'kind'> {
  readonly step: string;
  readonly path: string;
}

/** The engine numbers a run's items. Deriving the id from that needs no random source and no lookup. */
export function workItemId(runId: string, number: number): string {
  return nameBasedUuid(`item/${number}`, runId);
}
