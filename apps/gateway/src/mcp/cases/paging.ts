import { type CallableWorkflow, hasScope, type Page } from '@belay/runtime';
import { workflowIdSchema } from '@belay/workflow-model';
import { invalidRequest } from '../../http/validation.ts';
import type { Connection } from '../transport/connection.ts';

/** Many clients read only the first page. */
export const PAGE_SIZE = 1000;

export const cursorSchema = workflowIdSchema;

/** For the protocol's own lists. A client asks for them as it connects, so a key that may not read gets them empty. */
export async function workflowsPage(
  { callables, principal }: Connection,
  cursor?: string,
): Promise<Page<CallableWorkflow>> {
  const parsed = cursorSchema.optional().safeParse(cursor);
  if (!parsed.success) throw invalidRequest([{ path: ['cursor'], message: 'is not one that this server gave out' }]);
  if (!hasScope(principal, 'read')) return { items: [], next: null };
  return callables.list(principal, { limit: PAGE_SIZE, after: parsed.data });
}

export function nextCursorOf({ next }: Page<unknown>): { nextCursor?: string } {
  return next === null ? {} : { nextCursor: next };
}
