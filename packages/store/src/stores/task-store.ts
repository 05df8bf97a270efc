import { batched, type RunKey, type StoredItem } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { listTasks, type TaskFilter } from '../sql/list-tasks.ts';
import { type Outcome, readMessages, readOutcome, readProgress } from '../sql/read-payloads.ts';
import { readTasks, type TaskHead, type TaskKey } from '../sql/read-tasks.ts';
import { type StoredMessage, startTask, type TaskStart } from '../sql/start-task.ts';

// Prisma would fill in the time from this process's clock, and messages are ordered by the database's.
const ADD_MESSAGE = {
  name: 'add-task-message',
  text: `
    INSERT INTO task_messages (namespace, key, task_id, item_id, message) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT DO NOTHING RETURNING 1`,
};

// A relayed task has the id of its run.
const SAVE_PROGRESS = {
  name: 'save-task-progress',
  text: `
    UPDATE tasks SET progress = $3, progress_count = progress_count + 1, remote_context = COALESCE($4, remote_context),
      remote_task = COALESCE($5, remote_task), remote_state = $6
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND ended_at IS NULL AND progress IS DISTINCT FROM $3`,
};

const READ_REMOTE_TASKS = {
  name: 'read-remote-tasks',
  text: `
    SELECT t.remote_task AS id FROM unnest($1::uuid[]) WITH ORDINALITY AS k(id, n)
    CROSS JOIN LATERAL (SELECT namespace, caller, agent, remote_task FROM tasks WHERE id = k.id LIMIT 1) t
    WHERE t.namespace = $2 AND t.caller = $3 AND t.agent = $4 AND t.remote_task IS NOT NULL ORDER BY k.n`,
};

const READ_REMOTE_CONTEXT = {
  name: 'read-remote-context',
  text: String.raw`
    SELECT remote_context AS context FROM tasks
    WHERE namespace || E'\n' || caller || E'\n' || context_id = $1 AND agent = $2 AND remote_context IS NOT NULL
    ORDER BY created_at DESC LIMIT 1`,
};

/**
 * A2A tasks and their messages. What a list reads for each task is looked up by id alone, and its namespace is checked
 * here. Given the namespace too, Postgres may read all of one that its statistics do not know yet.
 */
export class TaskStore {
  readonly #prisma: Client;
  readonly #database: Database;

  constructor(prisma: Client, database: Database) {
    this.#prisma = prisma;
    this.#database = database;
  }

  /** Calls that overlap share a statement. The id must be a UUID. */
  readonly head = batched((tasks: TaskKey[]) => readTasks(this.#database, tasks), 1000);

  /**
   * Writes the task, its run and its message together. It writes nothing and gives false if the message is known, or
   * if the task's question about which skill to use has been answered already.
   */
  start(start: TaskStart): Promise<boolean> {
    return startTask(this.#database, start);
  }

  /** Latest change first. `total` counts all pages, up to `countUpTo`. */
  list(namespace: string, filter: TaskFilter): Promise<{ heads: TaskHead[]; total: number }> {
    return listTasks(this.#database, namespace, filter);
  }

  outcome(namespace: string, runId: string): Promise<Outcome | null> {
    return readOutcome(this.#database, namespace, runId);
  }

  /** Keeps what a remote agent shows of a relayed task, as JSON text, and the task's ids and state there. */
  async saveProgress(
    { runId, namespace }: RunKey,
    progress: string,
    remote: { task: string; context: string; state: string },
  ): Promise<void> {
    const ids = [remote.context, remote.task].map((id) => (/^[^\p{Cc}\p{Cs}]+$/u.test(id) ? id : null));
    await this.#database.query(SAVE_PROGRESS, [runId, namespace, progress, ...ids, remote.state]);
  }

  progress({ namespace, id }: TaskKey): Promise<string | null> {
    return readProgress(this.#database, namespace, id);
  }

  /** The remote agent's context for the caller's latest task in this one. */
  async remoteContext(
    task: Pick<TaskHead, 'namespace' | 'caller' | 'contextId' | 'agent'>,
  ): Promise<string | undefined> {
    const values = [[task.namespace, task.caller, task.contextId].join('\n'), task.agent];
    return (await this.#database.query<{ context: string }>(READ_REMOTE_CONTEXT, values))[0]?.context;
  }

  /** The remote agent's ids for those of the tasks that are the caller's own at that agent. The ids must be UUIDs. */
  async remoteTasks(
    { namespace, caller, agent }: Pick<TaskHead, 'namespace' | 'caller' | 'agent'>,
    ids: readonly string[],
  ): Promise<string[]> {
    const rows = await this.#database.query<{ id: string }>(READ_REMOTE_TASKS, [ids, namespace, caller, agent]);
    return rows.map(({ id }) => id);
  }

  message(namespace: string, key: string): Promise<StoredMessage | null> {
    return this.#prisma.taskMessage.findUnique({ where: { namespace_key: { namespace, key } } });
  }

  /** False if the message is known. */
  async addMessage(namespace: string, { key, taskId, itemId, message }: StoredMessage): Promise<boolean> {
    return (await this.#database.query(ADD_MESSAGE, [namespace, key, taskId, itemId, message])).length > 0;
  }

  async removeMessage(namespace: string, key: string): Promise<void> {
    await this.#prisma.taskMessage.deleteMany({ where: { namespace, key } });
  }

  /** The latest messages, oldest first, each with the work item that it answers. */
  async messages(
    { namespace, id: taskId }: TaskKey,
    most: number,
  ): Promise<{ message: string; item: StoredItem | null }[]> {
    const { workItem } = this.#prisma;
    const rows = await readMessages(this.#database, namespace, taskId, most);
    const ids = rows.flatMap(({ itemId }) => itemId ?? []);
    const items = ids.length > 0 ? await workItem.findMany({ where: { id: { in: ids } } }) : [];
    return rows.toReversed().map(({ message, itemId }) => ({
      message,
      item: items.find((item) => item.id === itemId && item.namespace === namespace) ?? null,
    }));
  }
}
