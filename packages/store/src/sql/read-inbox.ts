import type { RunEvent } from '@belay/engine';
import type { RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';

const READ_INBOX = {
  name: 'read-inbox',
  text: 'SELECT event FROM inbox WHERE run_id = $1 AND namespace = $2 AND seq > $3 ORDER BY seq',
};

export async function readInbox(database: Database, run: RunKey, after: number): Promise<RunEvent[]> {
  const rows = await database.query<{ event: string }>(READ_INBOX, [run.runId, run.namespace, after]);
  return rows.map((row) => {
    const event: RunEvent = JSON.parse(row.event);
    return event;
  });
}
