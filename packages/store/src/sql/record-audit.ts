import type { RunEvent } from '@belay/engine';
import {
  type Actor,
  type AuditedItem,
  answerEntry,
  auditEntry,
  describeItem,
  type ItemClosing,
  type NewAuditEntry,
  type RunKey,
  workItemId,
} from '@belay/runtime';
import { isJsonObject, type Json } from '@belay/workflow-model';
import type { Database } from '../database.ts';

/**
 * SQL that writes an audit entry as a part of the statement that makes the change, so a crash leaves both or neither.
 *
 * `entry` is the parameter that holds `valueOfEntry`. `rows` is a query that gives the namespace, the run's id and the
 * workflow's id, the last two of which may be null. It must read from the part that makes the change, and so give no
 * row if nothing changed.
 */
export const recordAudit = (entry: string, rows: string) =>
  recordAudits(`SELECT changed.*, ${entry}::text[] FROM (${rows}) changed`);

/** SQL for the id of an entry that has `once`. */
export const auditIdOf = (namespace: string, action: string, once: string) =>
  `left(encode(sha256(convert_to(${namespace} || '/' || ${action} || '/' || ${once}, 'UTF8')), 'hex'), 32)::uuid`;

/**
 * As `recordAudit`, for `rows` that bring their own entries as a fourth column. The id of an entry with `once` follows
 * from that, so the primary key drops a repeat. The clock is read after any wait for a lock, which keeps changes to one
 * thing in their order.
 */
export const recordAudits = (rows: string) => `
  INSERT INTO audit_entries (id, namespace, at, actor, action, target, details, run_id, workflow_id)
  SELECT
    COALESCE(
      ${auditIdOf('namespace', 'entry[2]', 'entry[5]')},
      gen_random_uuid()
    ),
    namespace, date_trunc('milliseconds', clock_timestamp()), entry[1], entry[2], entry[3], entry[4], run_id::uuid, workflow_id
  FROM (${rows}) audited(namespace, run_id, workflow_id, entry)
  WHERE entry IS NOT NULL
  ON CONFLICT (id) DO NOTHING`;

export function valueOfEntry(entry: NewAuditEntry | undefined): (string | null)[] | null {
  return entry ? [entry.actor, entry.action, entry.target, entry.details, entry.once ?? null] : null;
}

const READ_ITEM = {
  name: 'read-audited-item',
  text: 'SELECT kind, request, answers FROM work_items WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2',
};

/** The item as its approvers see it: after an edit that left it open, with the edited arguments. */
async function readItem(database: Database, namespace: string, id: string): Promise<AuditedItem | undefined> {
  type Row = { kind: string; request: string; answers: string | null };
  const [row] = await database.query<Row>(READ_ITEM, [id, namespace]);
  if (!row) return undefined;
  const request: Omit<AuditedItem, 'id' | 'kind'> = JSON.parse(row.request);
  const { arguments: edited }: { arguments?: Json } = JSON.parse(row.answers ?? '{}');
  const data = edited && isJsonObject(request.data) ? { ...request.data, arguments: edited } : request.data;
  return { ...request, data, id, kind: row.kind };
}

/** The entry for a signal that is somebody's act. A cancel with no `actor` comes from Belay itself, as a parent's does. */
export async function entryOfSignal(
  database: Database,
  { runId, namespace }: RunKey,
  event: RunEvent,
  closing: ItemClosing | undefined,
  actor: Actor | undefined,
): Promise<NewAuditEntry | undefined> {
  if (closing?.by) {
    const answered = await readItem(database, namespace, closing.id);
    const output: Json = JSON.parse(closing.output ?? 'null');
    return answered && answerEntry(actor ?? { name: closing.by }, answered, output);
  }
  if (!actor) return undefined;
  if (event.type === 'cancel_requested') {
    const compensate = event.compensate ?? true;
    return auditEntry(actor, 'run.cancelled', runId, { compensate }, `${runId}/${compensate}`);
  }
  if (event.type === 'released') return auditEntry(actor, 'quarantine.released', runId, {}, `${runId}/${event.since}`);
  if (event.type !== 'item_handed_off') return undefined;
  const item = await readItem(database, namespace, workItemId(runId, event.item));
  const handoff = { to: event.to, skill: event.request.skill ?? undefined };
  return (
    item && auditEntry(actor, 'work_item.handed_off', item.id, { ...describeItem(item), ...handoff }, event.operation)
  );
}
