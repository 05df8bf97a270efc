import type { NoticeEvent } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { NewDelivery } from './delivery-store.ts';
import { type NewEntry, queueName } from './message-store.ts';

/** A work item, or a topmost run that has failed. */
export interface NoticeSubject {
  readonly id: string;
  readonly namespace: string;
  readonly workflowId: string;
  /** For a work item: changes whenever its row does. */
  readonly stamp?: string;
}

export interface NoticeDelivery extends Pick<NewDelivery, 'channel' | 'body'> {
  readonly subjectId: string;
  readonly notice: string;
}

/** What goes with the webhooks' deliveries, in the same statement. */
interface Extras {
  readonly entries?: readonly (NewEntry & { readonly subjectId: string })[];
  /** By subject. One whose row has changed since it was read is left for the next round. */
  readonly stamps?: ReadonlyMap<string, string | undefined>;
  /** By work item: how long until its next reminder. */
  readonly remindMs?: ReadonlyMap<string, number>;
}

// A delivery or an entry is inserted only if this statement's UPDATE marks its subject, so it is queued once. Locked
// rows are left for the next round.
const queueing = (name: string, table: string, isDue: string, mark: string) => ({
  name: `queue-${name}`,
  text: `
    WITH given AS (
      SELECT * FROM unnest($1::uuid[], $2::text[], $3::float8[]) AS g(id, stamp, remind_ms)
    ), locked AS MATERIALIZED (
      SELECT id, xmin::text AS stamp FROM ${table} WHERE id = ANY($1::uuid[]) AND ${isDue} FOR NO KEY UPDATE SKIP LOCKED
    ), marked AS (
      UPDATE ${table} t SET ${mark}
      FROM given JOIN locked USING (id)
      WHERE t.id = given.id AND t.id = ANY($1::uuid[]) AND (given.stamp IS NULL OR given.stamp = locked.stamp)
      RETURNING t.id, t.namespace
    ), queued AS (
      INSERT INTO deliveries (namespace, channel, notice, url, headers, body)
      SELECT namespace, channel, notice, '', '{}', body
      FROM unnest($4::uuid[], $5::text[], $6::text[], $7::text[]) AS d(id, channel, notice, body) JOIN marked USING (id)
    ), entered AS (
      INSERT INTO message_entries (queue, key, body)
      SELECT queue, key, body
      FROM unnest($8::uuid[], $9::text[], $10::text[], $11::text[]) WITH ORDINALITY AS e(id, queue, key, body, n)
      JOIN marked USING (id)
      ORDER BY n
      ON CONFLICT DO NOTHING
    )
    SELECT FROM marked`,
});

const readingItems = (name: string, isDue: string, order: string) => ({
  name: `read-${name}`,
  text: `
    SELECT id, namespace, (SELECT workflow_id FROM runs WHERE id = w.run_id) AS "workflowId", xmin::text AS stamp
    FROM work_items w WHERE ${isDue} ORDER BY ${order} LIMIT $1`,
});

// Counted from now, not from when the last was due, so that an outage is followed by one reminder and not by a burst.
const NEXT_REMINDER = `remind_at = now() + remind_ms * interval '1 millisecond'`;
const REMINDER_IS_DUE = 'remind_at <= now() AND noticed';

const STATEMENTS = {
  'work_item.created': {
    read: readingItems('unnoticed-items', 'NOT noticed', 'created_at'),
    queue: queueing('notices-of-items', 'work_items', 'NOT noticed', `noticed = true, ${NEXT_REMINDER}`),
  },
  'work_item.reminder': {
    read: readingItems('items-to-remind-of', REMINDER_IS_DUE, 'remind_at'),
    queue: queueing('reminders', 'work_items', REMINDER_IS_DUE, NEXT_REMINDER),
  },
  'run.failed': {
    read: {
      name: 'read-unnoticed-runs',
      text: `
        SELECT id, namespace, workflow_id AS "workflowId"
        FROM runs WHERE error IS NOT NULL AND parent_call IS NULL AND NOT noticed ORDER BY ended_at LIMIT $1`,
    },
    queue: queueing('notices-of-runs', 'runs', 'NOT noticed', 'noticed = true'),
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
    { entries = [], stamps, remindMs }: Extras = {},
  ): Promise<number> {
    const columns = (['subjectId', 'channel', 'notice', 'body'] as const).map((key) => deliveries.map((d) => d[key]));
    const marked = await this.#database.query(STATEMENTS[event].queue, [
      subjectIds,
      subjectIds.map((id) => stamps?.get(id) ?? null),
      subjectIds.map((id) => remindMs?.get(id) ?? null),
      ...columns,
      entries.map(({ subjectId }) => subjectId),
      entries.map(({ queue }) => queueName(queue)),
      entries.map(({ key }) => key),
      entries.map(({ body }) => body),
    ]);
    return marked.length;
  }
}
