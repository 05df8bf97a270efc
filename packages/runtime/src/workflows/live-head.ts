import { workflowIdSchema } from '@belay/workflow-model';
import type { WorkflowHead, WorkflowKey, WorkflowStore } from '../ports/workflow-store.ts';

export function isWorkflowId(id: string): boolean {
  return workflowIdSchema.safeParse(id).data === id;
}

/** Null if there is no such workflow, or it is deleted. The id may be any text. */
export async function liveHead(store: Pick<WorkflowStore, 'head'>, key: WorkflowKey): Promise<WorkflowHead | null> {
  const head = isWorkflowId(key.id) ? await store.head(key) : null;
  return head && !head.deleted ? head : null;
}
