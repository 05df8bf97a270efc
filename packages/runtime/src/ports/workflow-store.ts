import { type Actor } from '../audit/audit-entry.ts';
import type { Page, PageRequest } from '../page.ts';
import type { NewSchedule } from '../triggers/schedules.ts';
import type { RunKey } from './journal-store.ts';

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
  /** A hash of the text that a `workflows` folder last published under this id. */
  readonly fileHash: string | null;
  /** Where that file was, from the folder of belay.yaml. Null until a gateway has recorded it. */
  readonly filePath: string | null;
  /** Its triggers are stopped, because its current revision came from a file that is gone. */
  readonly triggersStopped: boolean;
}

/** A workflow that is not deleted, and whose current revision came from a `workflows` folder. */
export type FolderWorkflow = WorkflowKey & Pick<WorkflowHead, 'revision' | 'planHash' | 'filePath' | 'triggersStopped'>;

/** What one running gateway finds in its `workflows` folders. */
export interface FolderReport {
  readonly gatewayId: string;
  /**
   * The gateway's host and project. A gateway's first report replaces any others with the same place, such as that of a
   * killed predecessor.
   */
  readonly place: string;
  readonly isFirst: boolean;
  readonly workflowIds: readonly string[];
  /** How long the report counts unless it is renewed. */
  readonly lifeMs: number;
}

export interface StoredRevision {
  readonly revision: number;
  readonly planHash: string;
  readonly trusted: boolean;
  /** Whether the workflow was new, or had been deleted, when this revision was added. */
  readonly revives: boolean;
  readonly createdBy: string;
  readonly createdAt: Date;
}

export interface NewRevision extends WorkflowKey, Omit<StoredRevision, 'createdAt'> {
  /** The id of the key or token, for the audit log. */
  readonly createdById?: string | undefined;
  readonly summary: string;
  /**
   * These replace the workflow's schedules. A schedule that exists already keeps its next tick, unless it was stopped.
   */
  readonly schedules: readonly NewSchedule[];
  readonly fileHash?: string | undefined;
  readonly operationId?: string | undefined;
}

export abstract class WorkflowStore {
  /** Concurrent calls are batched into one statement. The id must be valid: use `liveHead` for one that may not be. */
  abstract head(workflow: WorkflowKey): Promise<WorkflowHead | null>;
  /** False if the head has changed since it was read. */
  abstract addRevision(revision: NewRevision): Promise<boolean>;
  /** False if the head is no longer that revision. */
  abstract remove(workflow: WorkflowKey, revision: number, operationId: string, actor: Actor): Promise<boolean>;
  abstract wasRemovedBy(workflow: WorkflowKey, operationId: string): Promise<boolean>;
  abstract revisionAddedBy(namespace: string, operationId: string): Promise<StoredRevision | null>;
  /** Ordered by id. */
  abstract list(namespace: string, page: PageRequest): Promise<Page<StoredWorkflow>>;
  /** Oldest first. */
  abstract revisions(workflow: WorkflowKey, after: number, limit: number): Promise<StoredRevision[]>;

  abstract setFilePath(workflow: WorkflowKey, path: string): Promise<void>;
  abstract fromFolders(): Promise<FolderWorkflow[]>;
  /** Saves this gateway's report, and gives the ids of the workflows for which any running gateway has a file. */
  abstract reportFolders(report: FolderReport): Promise<string[]>;
  abstract withdrawReport(gatewayId: string): Promise<void>;
  /** False if they are stopped already, or the workflow has changed since it was read. */
  abstract stopTriggers(workflow: FolderWorkflow): Promise<boolean>;
  /** False if they are not stopped, or the workflow has changed since it was read. */
  abstract restartTriggers(workflow: FolderWorkflow, schedules: readonly NewSchedule[]): Promise<boolean>;

  /** The run id recorded for the first of these delivery keys that is known. Retention may have removed that run. */
  abstract findDelivery(namespace: string, keys: readonly string[]): Promise<string | null>;
  /** A key that is known already keeps its run. */
  abstract recordDelivery(run: RunKey, keys: readonly string[]): Promise<void>;
}
