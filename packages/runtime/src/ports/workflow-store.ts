import type { Page, PageRequest } from '../page.ts';
import type { NewSchedule } from './schedule-store.ts';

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
  readonly nextFireAt: Date | null;
}

/** A workflow with its current revision, even if it has been deleted. */
export interface WorkflowHead extends StoredWorkflow {
  readonly deleted: boolean;
  readonly planHash: string;
  readonly revisedBy: string;
  /** Of the text that a `workflows` folder last published under this id. */
  readonly fileHash: string | null;
}

export interface StoredRevision {
  readonly revision: number;
  readonly planHash: string;
  readonly trusted: boolean;
  /** Whether it follows no head, or a deleted one. */
  readonly revives: boolean;
  readonly createdBy: string;
  readonly createdAt: Date;
}

export interface NewRevision extends WorkflowKey, Omit<StoredRevision, 'createdAt'> {
  readonly summary: string;
  /** They replace the workflow's schedules. One that it has already keeps its next tick. */
  readonly schedules: readonly NewSchedule[];
  readonly fileHash?: string | undefined;
  readonly operationId?: string | undefined;
}

export interface WorkflowStore {
  /** Calls that overlap share a statement. The id must be well-formed: see `liveHead`. */
  head(workflow: WorkflowKey): Promise<WorkflowHead | null>;
  /** False if the head has changed since it was read. */
  addRevision(revision: NewRevision): Promise<boolean>;
  /** False if the head is no longer that revision. */
  remove(workflow: WorkflowKey, revision: number, operationId: string): Promise<boolean>;
  wasRemovedBy(workflow: WorkflowKey, operationId: string): Promise<boolean>;
  revisionAddedBy(namespace: string, operationId: string): Promise<StoredRevision | null>;
  /** By id. */
  list(namespace: string, page: PageRequest): Promise<Page<StoredWorkflow>>;
  /** Oldest first. */
  revisions(workflow: WorkflowKey, after: number, limit: number): Promise<StoredRevision[]>;
}
