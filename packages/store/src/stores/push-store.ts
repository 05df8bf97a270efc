import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { TASK_STATE, type TaskKey } from '../sql/read-tasks.ts';
import type { NewDelivery } from './delivery-store.ts';

export interface StoredPushConfig {
  readonly namespace: string;
  readonly taskId: string;
  readonly id: string;
  readonly config: string;
  /** The task's `mark` when a notification was last queued. */
  readonly told: string;
}

const SAVE = {
  name: 'save-push-config',
  text: `
    INSERT INTO push_configs (namespace, task_id, id, config) VALUES ($1, $2, $3, $4)
    ON CONFLICT (task_id, id) DO UPDATE SET config = EXCLUDED.config`,
};

// Covers all namespaces. It skips the configurations whose task's final state has been queued already.
const READ_CHANGED = {
  name: 'read-push-configs-behind',
  text: `
    SELECT p.namespace, p.task_id AS "taskId", p.id, p.config, p.told
    FROM push_configs p
    CROSS JOIN LATERAL (SELECT * FROM tasks WHERE id = p.task_id LIMIT 1) t
    ${TASK_STATE}
    WHERE NOT p.finished AND s.mark <> p.told AND s.state <> 'submitted'
    LIMIT $1`,
};

const QUEUE_NOTIFICATION = {
  name: 'tell-push-config',
  text: `
    WITH moved AS (
      UPDATE push_configs SET told = $5, finished = $6
      WHERE namespace = $1 AND task_id = $2 AND id = $3 AND told = $4 AND NOT finished
      RETURNING namespace
    )
    INSERT INTO deliveries (namespace, channel, url, headers, body) SELECT namespace, $7, $8, $9, $10 FROM moved`,
};

/** Where A2A tasks' changes are to be posted. */
export class PushStore {
  readonly #prisma: Client;
  readonly #database: Database;

  constructor(prisma: Client, database: Database) {
    this.#prisma = prisma;
    this.#database = database;
  }

  /** Replaces a configuration of the same id. Changes that the old one was notified of are not sent again. */
  async save({ namespace, taskId, id, config }: Omit<StoredPushConfig, 'told'>): Promise<void> {
    await this.#database.query(SAVE, [namespace, taskId, id, config]);
  }

  list({ namespace, id }: TaskKey): Promise<StoredPushConfig[]> {
    return this.#prisma.pushConfig.findMany({ where: { namespace, taskId: id }, orderBy: { id: 'asc' } });
  }

  /** Also drops the deliveries that are still queued on the channel. */
  async remove({ namespace, id: taskId }: TaskKey, id: string, channel: string): Promise<void> {
    await this.#prisma.$transaction([
      this.#prisma.pushConfig.deleteMany({ where: { namespace, taskId, id } }),
      this.#prisma.delivery.deleteMany({ where: { namespace, channel } }),
    ]);
  }

  /** The configurations, of all namespaces, whose task has changed since their last notification. */
  changed(limit: number): Promise<StoredPushConfig[]> {
    return this.#database.query<StoredPushConfig>(READ_CHANGED, [limit]);
  }

  /** Queues the delivery and records the task's new mark together, unless another replica has done so first. */
  async queueNotification(
    config: StoredPushConfig,
    mark: string,
    isFinal: boolean,
    delivery: NewDelivery,
  ): Promise<void> {
    const { namespace, taskId, id, told } = config;
    const { channel, url, headers, body } = delivery;
    const post = [channel, url, headers, body];
    await this.#database.query(QUEUE_NOTIFICATION, [namespace, taskId, id, told, mark, isFinal, ...post]);
  }
}
