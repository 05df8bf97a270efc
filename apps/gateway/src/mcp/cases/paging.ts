import { type CallableWorkflow, hasScope, type Page } from '@belay/runtime';
import { workflowIdSchema } from '@belay/workflow-model';
import { invalidRequest } from '../../http/validation.ts';
import type { Connection } from '../transport/connection.ts';

/** Pages are large because many clients read only the first one. */
export const PAGE_SIZE = 1000;

export const cursorSchema = workflowIdSchema;

/**
 * A page of workflows for `tools/list`, `prompts/list` and `resources/list`. Clients ask for these as they connect, so
 * a key without the read scope gets an empty page rather than an error.
 */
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
