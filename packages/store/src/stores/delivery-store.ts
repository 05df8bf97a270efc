import type { Database } from '../database.ts';

export interface NewDelivery {
  readonly namespace: string;
  /** Deliveries of one channel go out one at a time, oldest first. */
  readonly channel: string;
  /** `url` and `headers`, which is JSON text, are encrypted if the installation has a key. */
  readonly url: string;
  readonly headers: string;
  readonly body: string;
}

export interface ClaimedDelivery extends NewDelivery {
  readonly id: string;
  /** For a notice: its name in the settings, which give its URL and its headers. */
  readonly notice: string | null;
  /** The number of attempts, including this one. */
  readonly attempts: number;
}

// It skips locked rows, so any number of schedulers can run it. Only the oldest of a channel is ever taken.
const CLAIM = {
  name: 'claim-deliveries',
  text: `
    UPDATE deliveries SET attempts = attempts + 1, due_at = now() + $2::float8 * interval '1 millisecond'
    WHERE id = ANY(ARRAY(
      SELECT id FROM deliveries d
      WHERE due_at <= now()
        AND NOT EXISTS (SELECT FROM deliveries WHERE namespace = d.namespace AND channel = d.channel AND id < d.id)
      ORDER BY due_at
      LIMIT $1
      FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id::text, namespace, channel, notice, url, headers, body, attempts`,
};

// Guarded by `attempts`, so that a sender whose lease expired cannot reschedule a delivery that another has since
// claimed.
const POSTPONE = {
  name: 'postpone-delivery',
  text: `UPDATE deliveries SET due_at = now() + $3::float8 * interval '1 millisecond' WHERE id = $1 AND attempts = $2`,
};

const REMOVE = { name: 'remove-delivery', text: 'DELETE FROM deliveries WHERE id = $1' };

/** The table of outgoing HTTP posts: notices and push notifications. */
export class DeliveryStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Takes due deliveries of all namespaces. Each is due again after `leaseMs`, in case its sender dies. */
  claim(limit: number, leaseMs: number): Promise<ClaimedDelivery[]> {
    return this.#database.query<ClaimedDelivery>(CLAIM, [limit, leaseMs]);
  }

  async postpone({ id, attempts }: ClaimedDelivery, delayMs: number): Promise<void> {
    await this.#database.query(POSTPONE, [id, attempts, delayMs]);
  }

  async remove({ id }: ClaimedDelivery): Promise<void> {
    await this.#database.query(REMOVE, [id]);
  }
}
