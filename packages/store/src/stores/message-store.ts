/**
 * What is still to be told by mail or in Slack. Entries wait in queues, one for each recipient and topic. A scheduler
 * leases a whole queue, makes one message of some or all of its entries, and says how long the queue must then wait.
 * Entries that arrive meanwhile are gathered into the next message, whichever scheduler sends it.
 */
import type { Database } from '../database.ts';

export interface MessageQueue {
  readonly notice: string;
  readonly namespace: string;
  /** `updates` and `replies` are for Slack: changes to its messages, and private answers to a click. */
  readonly topic: 'questions' | 'outcomes' | 'failures' | 'updates' | 'replies';
  /** For mail: a person's name, or for failures an address. Empty for Slack. */
  readonly recipient: string;
}

export interface NewEntry {
  readonly queue: MessageQueue;
  /** It is not added while its queue holds another with this key. */
  readonly key: string;
  readonly body: string;
}

export interface MessageEntry {
  readonly id: string;
  readonly body: string;
  readonly ageMs: number;
}

export interface ClaimedQueue extends MessageQueue {
  readonly claims: number;
  /** How many attempts in a row have failed. */
  readonly failures: number;
  /** How many messages have followed closely on one another. */
  readonly streak: number;
}

interface Release {
  /** The entries that need no further attempt. */
  readonly done: readonly MessageEntry[];
  /** The entries whose attempt failed. They go to the back, in case it is their content that is turned down. */
  readonly postponed?: readonly MessageEntry[];
  readonly waitMs: number;
  readonly failures: number;
  readonly streak: number;
  /** The streak ends if no entry comes within this time. */
  readonly streakMs: number;
}

interface PostKey {
  readonly itemId: string;
  readonly notice: string;
  readonly version: string;
}

/** Where a Slack message is, and a hash of what it shows. */
interface SlackPost {
  readonly channel: string;
  readonly ts: string;
  readonly shown: string;
}

export function queueName({ notice, namespace, topic, recipient }: MessageQueue): string {
  return JSON.stringify({ notice, namespace, topic, recipient });
}

const after = (ms: string) => `now() + ${ms}::float8 * interval '1 millisecond'`;

// It skips from one queue to the next in the index, so a long queue costs no more than a short one. The guard on the
// conflict lets one of several schedulers have a queue, and taking them in order of name avoids deadlocks.
const CLAIM = {
  name: 'claim-message-queues',
  text: `
    WITH RECURSIVE waiting(name) AS (
      SELECT min(queue) FROM message_entries
      UNION ALL
      SELECT (SELECT min(queue) FROM message_entries WHERE queue > name) FROM waiting WHERE name IS NOT NULL
    ), due AS (
      SELECT name FROM waiting LEFT JOIN message_queues USING (name)
      WHERE name IS NOT NULL AND (due_at IS NULL OR due_at <= now())
      ORDER BY due_at NULLS FIRST LIMIT $1
    )
    INSERT INTO message_queues AS q (name, due_at) SELECT name, ${after('$2')} FROM due ORDER BY name
    ON CONFLICT (name) DO UPDATE SET
      due_at = excluded.due_at,
      claims = q.claims + 1,
      streak = CASE
        WHEN (SELECT created_at FROM message_entries WHERE queue = q.name ORDER BY id LIMIT 1) > q.streak_ends_at THEN 0
        ELSE q.streak END
    WHERE q.due_at <= now()
    RETURNING name, claims, failures, streak`,
};

const RENEW = {
  name: 'renew-message-queue',
  text: `UPDATE message_queues SET due_at = ${after('$3')} WHERE name = $1 AND claims = $2`,
};

const READ = {
  name: 'read-message-entries',
  text: `
    SELECT e.id::text, body, extract(epoch FROM now() - created_at)::float8 * 1000 AS "ageMs"
    FROM message_entries e WHERE queue = $1 ORDER BY e.id LIMIT $2`,
};

// What was sent is removed even if the lease has been lost. Raising `claims` keeps a late renewal from undoing the wait.
const RELEASE = {
  name: 'release-message-queue',
  text: `
    WITH removed AS (DELETE FROM message_entries WHERE id = ANY($3::bigint[])),
    postponed AS (UPDATE message_entries SET id = DEFAULT WHERE id = ANY($8::bigint[]) AND id <> ALL($3::bigint[]))
    UPDATE message_queues
    SET claims = claims + 1, due_at = ${after('$4')}, failures = $5, streak = $6, streak_ends_at = ${after('$7')}
    WHERE name = $1 AND claims = $2`,
};

const ANY_ENTRY = { name: 'any-message-entry', text: 'SELECT FROM message_entries LIMIT 1' };

const ADD = {
  name: 'add-message-entry',
  text: 'INSERT INTO message_entries (queue, key, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
};

// A rate limit is a queue that never has entries.
const TAKE_TURN = {
  name: 'take-message-turn',
  text: `
    WITH taken AS (
      INSERT INTO message_queues AS q (name, due_at) VALUES ($1, ${after('$2')})
      ON CONFLICT (name) DO UPDATE SET due_at = excluded.due_at WHERE q.due_at <= now()
      RETURNING 1
    )
    SELECT CASE WHEN EXISTS (SELECT FROM taken) THEN 0 ELSE GREATEST(
      10, (SELECT extract(epoch FROM due_at - now()) * 1000 FROM message_queues WHERE name = $1)
    ) END::float8 AS "waitMs"`,
};

const DELAY_TURNS = {
  name: 'delay-message-turns',
  text: `UPDATE message_queues SET due_at = GREATEST(due_at, ${after('$2')}) WHERE name = $1`,
};

const POST = 'item_id = $1 AND notice = $2 AND version = $3';

const FIND_POST = { name: 'find-slack-post', text: `SELECT channel, ts, shown FROM slack_posts WHERE ${POST}` };

const REMOVE_POST = { name: 'remove-slack-post', text: `DELETE FROM slack_posts WHERE ${POST}` };

const SAVE_POST = {
  name: 'save-slack-post',
  text: `
    INSERT INTO slack_posts (item_id, notice, version, namespace, channel, ts, shown) VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (item_id, notice, version) DO UPDATE SET shown = excluded.shown`,
};

// Every write to an item's row changes its xmin, so this sees answers, timeouts and cancellations without their doing
// anything for it. A new post has no stamp, and so is compared with its item once in any case. That covers an item
// which closed while it was being posted.
const QUEUE_UPDATES = {
  name: 'queue-slack-updates',
  text: `
    WITH changed AS MATERIALIZED (
      SELECT item_id, notice, version, stamp
      FROM slack_posts p, LATERAL (
        SELECT COALESCE((SELECT xmin::text FROM work_items WHERE id = p.item_id), 'removed') AS stamp OFFSET 0
      ) item
      WHERE notice = ANY($1::text[]) AND item_stamp IS DISTINCT FROM stamp
      FOR NO KEY UPDATE OF p SKIP LOCKED
    ), marked AS (
      UPDATE slack_posts p SET item_stamp = stamp FROM changed c
      WHERE (p.item_id, p.notice, p.version) = (c.item_id, c.notice, c.version)
      RETURNING p.*
    )
    INSERT INTO message_entries (queue, key, body)
    SELECT
      format('{"notice":%s,"namespace":%s,"topic":"updates","recipient":""}', to_json(notice), to_json(namespace)),
      concat_ws(' ', item_id, version, item_stamp),
      json_build_object('itemId', item_id, 'version', version)::text
    FROM marked
    ON CONFLICT DO NOTHING`,
};

export class MessageStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async add({ queue, key, body }: NewEntry): Promise<void> {
    await this.#database.query(ADD, [queueName(queue), key, body]);
  }

  /** Leases queues that have entries and are due. Each is due again after `leaseMs`, in case its sender dies. */
  async claim(limit: number, leaseMs: number): Promise<ClaimedQueue[]> {
    type Row = Omit<ClaimedQueue, keyof MessageQueue> & { name: string };
    const rows = await this.#database.query<Row>(CLAIM, [limit, leaseMs]);
    return rows.map(({ name, ...counts }): ClaimedQueue => {
      const queue: MessageQueue = JSON.parse(name);
      return { ...queue, ...counts };
    });
  }

  async renew(queue: ClaimedQueue, leaseMs: number): Promise<void> {
    await this.#database.query(RENEW, [queueName(queue), queue.claims, leaseMs]);
  }

  /** From the front of the queue. */
  entries(queue: MessageQueue, limit: number): Promise<MessageEntry[]> {
    return this.#database.query<MessageEntry>(READ, [queueName(queue), limit]);
  }

  async release(queue: ClaimedQueue, release: Release): Promise<void> {
    const { done, postponed = [], waitMs, failures, streak, streakMs } = release;
    const [doneIds, postponedIds] = [done, postponed].map((entries) => entries.map(({ id }) => id));
    await this.#database.query(RELEASE, [
      queueName(queue),
      queue.claims,
      doneIds,
      waitMs,
      failures,
      streak,
      streakMs,
      postponedIds,
    ]);
  }

  async isEmpty(): Promise<boolean> {
    return (await this.#database.query(ANY_ENTRY, [])).length === 0;
  }

  /** A rate limit across all schedulers. Gives 0 if the caller may go ahead, and else how long to wait and ask again. */
  async takeTurn(limit: string, everyMs: number): Promise<number> {
    const [row] = await this.#database.query<{ waitMs: number }>(TAKE_TURN, [limit, everyMs]);
    return row?.waitMs ?? everyMs;
  }

  async delayTurns(limit: string, delayMs: number): Promise<void> {
    await this.#database.query(DELAY_TURNS, [limit, delayMs]);
  }

  async findPost({ itemId, notice, version }: PostKey): Promise<SlackPost | undefined> {
    return (await this.#database.query<SlackPost>(FIND_POST, [itemId, notice, version]))[0];
  }

  async savePost({ itemId, notice, version }: PostKey, namespace: string, post: SlackPost): Promise<void> {
    await this.#database.query(SAVE_POST, [itemId, notice, version, namespace, post.channel, post.ts, post.shown]);
  }

  async removePost({ itemId, notice, version }: PostKey): Promise<void> {
    await this.#database.query(REMOVE_POST, [itemId, notice, version]);
  }

  /** Adds an entry under `updates` for each post of these notices whose item has changed. */
  async queueUpdates(notices: readonly string[]): Promise<void> {
    await this.#database.query(QUEUE_UPDATES, [notices]);
  }
}
