import { batched, type StoredItem } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { listTasks, type TaskFilter } from '../sql/list-tasks.ts';
import { type Outcome, readMessages, readOutcome } from '../sql/read-payloads.ts';
import { readTasks, type TaskHead, type TaskKey } from '../sql/read-tasks.ts';
import { type StoredMessage, startTask, type TaskStart } from '../sql/start-task.ts';

// Prisma would fill in the time from this process's clock, and messages are ordered by the database's.
const ADD_MESSAGE = {
  name: 'add-task-message',
  text: `
    INSERT INTO task_messages (namespace, key, task_id, item_id, message) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT DO NOTHING RETURNING 1`,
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
