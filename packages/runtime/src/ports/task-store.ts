import type { NewDelivery } from './delivery-store.ts';
import type { NewRun, StoredItem } from './run-store.ts';

export type TaskState = 'submitted' | 'working' | 'input-required' | 'completed' | 'failed' | 'canceled';

export interface TaskKey {
  readonly namespace: string;
  readonly id: string;
}

/** A task without its payloads. */
export interface TaskHead extends TaskKey {
  readonly runId: string;
  readonly contextId: string;
  readonly caller: string;
  readonly skill: string;
  readonly state: TaskState;
  /** The oldest open work item of the run or its children, while the task asks about one. */
  readonly itemId: string | null;
  /** Changes whenever the state or the work item does. */
  readonly mark: string;
  readonly changedAt: Date;
}

/** Payloads are JSON text. */
export interface StoredMessage {
  /** A hash of the caller and the message's id. */
  readonly key: string;
  readonly taskId: string;
  /** The work item that it answers. */
  readonly itemId: string | null;
  readonly message: string;
}

export interface TaskStart {
  readonly task: Pick<TaskHead, 'id' | 'namespace' | 'contextId' | 'caller' | 'skill'> & {
    /** The caller is asked only about work items of the kind `input`. */
    readonly inputOnly?: boolean;
  };
  readonly run: NewRun;
  readonly message: StoredMessage;
  /** For a task that exists: the run of its question, which the new one replaces. */
  readonly replaces: string | null;
}

export interface TaskFilter {
  readonly caller?: string | undefined;
  readonly contextId?: string | undefined;
  readonly state?: TaskState | undefined;
  readonly changedSince?: Date | undefined;
  readonly after?: Pick<TaskHead, 'changedAt' | 'id'> | undefined;
  readonly limit: number;
}

export interface TaskStore {
  /**
   * Writes the task, its run and its message together. It writes nothing and gives false if the message is known, or
   * if the question has been answered.
   */
  start(start: TaskStart): Promise<boolean>;
  /** Calls that overlap share a statement. The id must be a UUID. */
  head(task: TaskKey): Promise<TaskHead | null>;
  /** Latest change first. `total` counts all pages. */
  list(namespace: string, filter: TaskFilter): Promise<{ heads: TaskHead[]; total: number }>;
  outcome(namespace: string, runId: string): Promise<{ output: string | null; error: string | null } | null>;
  message(namespace: string, key: string): Promise<StoredMessage | null>;
  /** False if the message is known. */
  addMessage(namespace: string, message: StoredMessage): Promise<boolean>;
  removeMessage(namespace: string, key: string): Promise<void>;
  /** The latest ones, oldest first, each with the work item that it answers. */
  messages(task: TaskKey, most: number): Promise<{ message: string; item: StoredItem | null }[]>;
}

export interface StoredPushConfig {
  readonly namespace: string;
  readonly taskId: string;
  readonly id: string;
  readonly config: string;
  /** The task's mark when a notification was last queued. */
  readonly told: string;
}

export interface PushStore {
  /** Replaces a configuration of the same id, which is not told again what it has been told. */
  save(config: Omit<StoredPushConfig, 'told'>): Promise<void>;
  list(task: TaskKey): Promise<StoredPushConfig[]>;
  /** Also drops what is still queued on the channel. */
  remove(task: TaskKey, id: string, channel: string): Promise<void>;
  /** Those whose task has changed since they were told, in all namespaces. */
  behind(limit: number): Promise<StoredPushConfig[]>;
  /** Queues the delivery and moves the mark together, unless another replica has moved it. */
  tell(config: StoredPushConfig, mark: string, isFinal: boolean, delivery: NewDelivery): Promise<void>;
}
