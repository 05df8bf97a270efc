import type { ConnectionKey, ConnectionRecord, ConnectionStore } from '@belay/runtime';
import type { Database } from '../database.ts';

const READ_CONNECTION = {
  name: 'read-connection',
  text: `
    SELECT worker, connection_id AS id, is_used AS "isUsed", replaces_lost AS "replacesLost"
    FROM caller_connections WHERE namespace = $1 AND server = $2 AND caller = $3`,
};

// The primary key, or else the row's lock, decides between workers that write at once.
const REPLACE_CONNECTION = {
  name: 'replace-connection',
  text: `
    INSERT INTO caller_connections AS c (namespace, server, caller, worker, connection_id, is_used, replaces_lost)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (namespace, server, caller) DO UPDATE SET worker = $4, connection_id = $5, is_used = $6, replaces_lost = $7
    WHERE c.worker = $8 AND c.connection_id = $9 AND c.is_used = $10 AND c.replaces_lost = $11
    RETURNING 1`,
};

function valuesOfKey({ namespace, server, caller }: ConnectionKey): string[] {
  return [namespace, server, caller];
}

function valuesOfRecord(record: ConnectionRecord | null): (string | boolean | null)[] {
  return record ? [record.worker, record.id, record.isUsed, record.replacesLost] : [null, null, null, null];
}

export function connectionStore(database: Database): ConnectionStore {
  return {
    async read(key) {
      const [record] = await database.query<ConnectionRecord>(READ_CONNECTION, valuesOfKey(key));
      return record ?? null;
    },
    async replace(key, expected, next) {
      const values = [...valuesOfKey(key), ...valuesOfRecord(next), ...valuesOfRecord(expected)];
      return (await database.query(REPLACE_CONNECTION, values)).length > 0;
    },
  };
}
