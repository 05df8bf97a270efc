import type { NoticeEvent } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { NewDelivery } from './delivery-store.ts';

/** A work item, or a topmost run that has failed. */
export interface NoticeSubject {
  readonly id: string;
  readonly namespace: string;
  readonly workflowId: string;
}

export interface NoticeDelivery extends Pick<NewDelivery, 'channel' | 'body'> {
  readonly subjectId: string;
  readonly notice: string;
}

// A delivery is inserted only if this statement's UPDATE sets its subject's `noticed` flag, so it is queued once.
// Locked rows are left for the next round.
const queueing = (table: string) => ({
  name: `queue-notices-of-${table}`,
  text: `
    WITH marked AS (
      UPDATE ${table} SET noticed = true
      WHERE id = ANY(ARRAY(SELECT id FROM ${table} WHERE id = ANY($1::uuid[]) AND NOT noticed FOR NO KEY UPDATE SKIP LOCKED))
      RETURNING id, namespace
    ), queued AS (
      INSERT INTO deliveries (namespace, channel, notice, url, headers, body)
      SELECT namespace, channel, notice, '', '{}', body
      FROM unnest($2::uuid[], $3::text[], $4::text[], $5::text[]) AS d(id, channel, notice, body) JOIN marked USING (id)
    )
    SELECT FROM marked`,
});

const STATEMENTS = {
  'work_item.created': {
    read: {
      name: 'read-unnoticed-items',
      text: `
        SELECT id, namespace, (SELECT workflow_id FROM runs WHERE id = w.run_id) AS "workflowId"
        FROM work_items w WHERE NOT noticed ORDER BY created_at LIMIT $1`,
    },
    queue: queueing('work_items'),
  },
  'run.failed': {
    read: {
      name: 'read-unnoticed-runs',
      text: `
        SELECT id, namespace, workflow_id AS "workflowId"
        FROM runs WHERE error IS NOT NULL AND parent_call IS NULL AND NOT noticed ORDER BY ended_at LIMIT $1`,
    },
    queue: queueing('runs'),
  },
};

export class NoticeStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Subjects of all namespaces that no notice has covered yet, oldest first. Several schedulers may get the same ones. */
  unnoticed(event: NoticeEvent, limit: number): Promise<NoticeSubject[]> {
    return this.#database.query<NoticeSubject>(STATEMENTS[event].read, [limit]);
  }

  /** Marks subjects as noticed, and queues the deliveries of just those that this call marked. Gives their number. */
  async queue(
    event: NoticeEvent,
    subjectIds: readonly string[],
    deliveries: readonly NoticeDelivery[],
  ): Promise<number> {
    const columns = (['subjectId', 'channel', 'notice', 'body'] as const).map((key) => deliveries.map((d) => d[key]));
    return (await this.#database.query(STATEMENTS[event].queue, [subjectIds, ...columns])).length;
  }
}
