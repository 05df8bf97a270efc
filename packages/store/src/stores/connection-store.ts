// The records are rows of `idempotency_keys`, which the scheduler deletes a day after their `created_at`. Their keys have
// a prefix that no request's key has.

import { hash } from 'node:crypto';
import type { ConnectionKey, ConnectionRecord, ConnectionStore } from '@belay/runtime';
import type { Database } from '../database.ts';

const READ_CONNECTION = {
  name: 'read-connection',
  text: 'SELECT reply FROM idempotency_keys WHERE namespace = $1 AND key = $2',
};

// The primary key, or else the row's lock, decides between workers that write at once.
const REPLACE_CONNECTION = {
  name: 'replace-connection',
  text: `
    INSERT INTO idempotency_keys AS k (namespace, key, fingerprint, operation_id, locked_until, reply)
    VALUES ($1, $2, '', gen_random_uuid(), now(), $4)
    ON CONFLICT (namespace, key) DO UPDATE SET reply = excluded.reply, created_at = now() WHERE k.reply = $3
    RETURNING 1`,
};

function rowOf({ namespace, server, caller }: ConnectionKey): string[] {
  return [namespace, `connection:${hash('sha256', JSON.stringify([server, caller]))}`];
}

/** Records are compared as text, so the order of their fields is fixed. */
function textOf({ worker, id, isUsed, replacesLost }: ConnectionRecord): string {
  return JSON.stringify({ worker, id, isUsed, replacesLost });
}

export function connectionStore(database: Database): ConnectionStore {
  return {
    async read(key) {
      const [row] = await database.query<{ reply: string }>(READ_CONNECTION, rowOf(key));
      const record: ConnectionRecord | null = JSON.parse(row?.reply ?? 'null');
      return record;
    },
    async replace(key, expected, next) {
      const values = [...rowOf(key), expected && textOf(expected), textOf(next)];
      return (await database.query(REPLACE_CONNECTION, values)).length > 0;
    },
  };
}
