import type { RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';

const MASK = '[secret]';

// A value reaches a run from its own calls, from the runs above it, and from the earlier attempts of any of these.
const READ_MASKED_ENTRIES = {
  name: 'read-masked-entries',
  text: `
    WITH RECURSIVE sources AS (
      SELECT id, ancestors, retry_of, unnamed_masks FROM runs WHERE id = $1 AND namespace = $2
      UNION
      SELECT r.id, r.ancestors, r.retry_of, r.unnamed_masks
      FROM sources s JOIN runs r ON r.id = ANY(s.ancestors || s.retry_of)
    )
    SELECT events, records FROM journal
    WHERE run_id = ANY(ARRAY(SELECT id FROM sources WHERE unnamed_masks))
      AND (strpos(events, $3) > 0 OR strpos(records, $3) > 0)`,
};

/**
 * Only events, which hold values from outside, are searched. Records also hold the steps' inputs, where `[secret]` may
 * be the user's own text.
 */
export async function findUnnamedMask(database: Database, { runId, namespace }: RunKey): Promise<boolean> {
  const entries = await database.query<{ events: string; records: string }>(READ_MASKED_ENTRIES, [
    runId,
    namespace,
    MASK,
  ]);
  return entries.some((entry) => {
    const events: { type: string; record?: number }[] = JSON.parse(entry.events);
    const records: unknown[] = JSON.parse(entry.records);
    // A call's result is stored once, in a record that its event points to.
    return events.some((event) =>
      JSON.stringify(event.type === 'call_result' ? (records[event.record ?? -1] ?? null) : event).includes(MASK),
    );
  });
}
