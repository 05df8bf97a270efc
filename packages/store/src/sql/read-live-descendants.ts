import type { RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';

const READ_LIVE_DESCENDANTS = {
  name: 'read-live-descendants',
  text: `
    SELECT id AS "runId", namespace FROM runs
    WHERE ancestors @> ARRAY[$1::uuid] AND parent_call IS NOT NULL AND ended_at IS NULL
      AND namespace IS NOT DISTINCT FROM $2 AND status <> 'cancelling'`,
};

export function readLiveDescendants(database: Database, { runId, namespace }: RunKey): Promise<RunKey[]> {
  return database.query<RunKey>(READ_LIVE_DESCENDANTS, [runId, namespace]);
}
