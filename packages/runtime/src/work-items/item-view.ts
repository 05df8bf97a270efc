import { ITEM_KINDS, type ItemRequest } from '@belay/engine';
import { v5 as nameBasedUuid } from 'uuid';
import { z } from 'zod';
import { jsonValue, readJson } from '../json-value.ts';
import type { StoredItem } from '../ports/run-store.ts';

/** What is stored of a work item when it opens. */
export interface StoredRequest extends Omit<ItemRequest, 'kind'> {
  readonly step: string;
  readonly path: string;
}

/** The engine numbers a run's items. Deriving the id from that needs no random source and no lookup. */
export function workItemId(runId: string, number: number): string {
  return nameBasedUuid(`item/${number}`, runId);
}

export const ITEM_STATUSES = ['open', 'completed', 'cancelled', 'expired'] as const;

export const workItemSchema = z
  .object({
    id: z.uuid(),
    run_id: z.uuid(),
    step: z.string(),
    path: z.string(),
    kind: z.enum(ITEM_KINDS),
    status: z.enum(ITEM_STATUSES),
    prompt: z.string(),
    data: jsonValue,
    schema: jsonValue.describe('The JSON Schema that an answer must fit.'),
    approvers: z.array(z.string()).nullable().describe('Names or roles of the keys that may answer, if limited.'),
    output: jsonValue,
    created_at: z.iso.datetime(),
    completed_at: z.iso.datetime().nullable(),
    completed_by: z.string().nullable().describe('Null if nobody answered, as when a late result settled the item.'),
  })
  .meta({ id: 'WorkItem' });

export type WorkItem = z.infer<typeof workItemSchema>;

export function viewItem(item: StoredItem): WorkItem {
  const { step, path, prompt, data, schema, approvers }: StoredRequest = JSON.parse(item.request);
  return {
    id: item.id,
    run_id: item.runId,
    step,
    path,
    kind: item.kind,
    status: item.status,
    prompt,
    data,
    schema,
    approvers: approvers && [...approvers],
    output: readJson(item.output),
    created_at: item.createdAt.toISOString(),
    completed_at: item.completedAt?.toISOString() ?? null,
    completed_by: item.completedBy,
  };
}
