import type { PageRequest } from '../page.ts';

export interface WorkflowKey {
  readonly namespace: string;
  readonly id: string;
}

export interface StoredWorkflow {
  readonly id: string;
  readonly revision: number;
  /** `{name, description, format}` as JSON text. */
  readonly summary: string;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

/** A workflow with its current revision, even if it has been deleted. */
export interface WorkflowHead extends StoredWorkflow {
  readonly deleted: boolean;
  readonly planHash: string;
}

export interface StoredRevision {
  readonly revision: number;
  readonly planHash: string;
  readonly trusted: boolean;
  readonly createdBy: string;
  readonly createdAt: Date;
}

export interface NewRevision extends WorkflowKey, Omit<StoredRevision, 'createdAt'> {
  readonly summary: string;
  /** Whether the head that it follows was deleted. */
  readonly revives: boolean;
}

export interface WorkflowStore {
  heads(workflows: readonly WorkflowKey[]): Promise<(WorkflowHead | null)[]>;
  /** False if the head has changed since it was read. */
  addRevision(revision: NewRevision): Promise<boolean>;
  /** False if the head is no longer that revision. */
  remove(workflow: WorkflowKey, revision: number): Promise<boolean>;
  /** By id. */
  list(namespace: string, page: PageRequest): Promise<StoredWorkflow[]>;
  /** Oldest first. */
  revisions(workflow: WorkflowKey, after: number, limit: number): Promise<StoredRevision[]>;
}
