import type { ClaimedDelivery, DeliveryStore } from '@belay/runtime';
import type { Database } from '../database.ts';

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

// The count of attempts keeps a sender whose time ran out from cutting short the lease of the next.
const POSTPONE = {
  name: 'postpone-delivery',
  text: `UPDATE deliveries SET due_at = now() + $3::float8 * interval '1 millisecond' WHERE id = $1 AND attempts = $2`,
};

const REMOVE = { name: 'remove-delivery', text: 'DELETE FROM deliveries WHERE id = $1' };

export function deliveryStore(database: Database): DeliveryStore {
  return {
    async claim(limit, leaseMs) {
      const rows = await database.query<Omit<ClaimedDelivery, 'headers'> & { headers: string }>(CLAIM, [
        limit,
        leaseMs,
      ]);
      return rows.map((row): ClaimedDelivery => ({ ...row, headers: JSON.parse(row.headers) }));
    },
    async postpone({ id, attempts }, delayMs) {
      await database.query(POSTPONE, [id, attempts, delayMs]);
    },
    async remove({ id }) {
      await database.query(REMOVE, [id]);
    },
  };
}
