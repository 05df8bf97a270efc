// The functions that change a thread and its line are in the migration 0019_threads.

import { hash } from 'node:crypto';
import {
  auditEntry,
  PAGE_BYTES,
  type RunKey,
  type StoredThread,
  type StoredThreadEntry,
  type ThreadStore,
} from '@belay/runtime';
import type { Database } from '../database.ts';
import { auditIdOf, recordAudit, valueOfEntry } from '../sql/record-audit.ts';

const TAKE = {
  name: 'take-thread',
  text: `
    SELECT first_hold AS "firstHold", first_run AS "heldBy", is_behind_own AS "isBehindOwnRun", entry_key AS key,
      entries_seen AS position, version
    FROM take_thread($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
};
type Taken = Record<'firstHold' | 'heldBy' | 'key' | 'version', string> & { isBehindOwnRun: boolean; position: number };

const LEAVE = {
  name: 'leave-thread',
  text: 'SELECT next_run AS "runId", next_path AS path FROM leave_thread($1, $2, $3, $4)',
};
const FORGET = { name: 'forget-thread-hold', text: 'DELETE FROM thread_holds WHERE id = $1' };
// The last in line comes first, so that no step of the run is given the thread as the others leave.
const HOLDERS = {
  name: 'read-thread-holders',
  text: 'SELECT holder FROM thread_holds WHERE run_id = $1 AND namespace = $2 ORDER BY place DESC',
};

const COMPACTION = {
  name: 'read-thread-compaction',
  text: `
    SELECT DISTINCT position, compaction FROM unnest('{dropped,summarised,summary,learnt}'::text[]) field, LATERAL (
      SELECT position, compaction FROM thread_entries
      WHERE thread_id = $2 AND namespace = $1 AND position <= $3 AND strpos(compaction, '"' || field || '":') > 0
      ORDER BY position DESC LIMIT 1
    ) latest ORDER BY position`,
};

const PAST = {
  name: 'read-thread-past',
  text: `
    SELECT body, bytes FROM (
      SELECT position, body, row_number() OVER oldest AS number, sum(octet_length(body)) OVER oldest AS so_far,
        (sum(octet_length(body)) OVER ())::float8 AS bytes
      FROM (
        SELECT position, body FROM thread_entries
        WHERE thread_id = $2 AND namespace = $1 AND position <= $3 AND peer IS NULL ORDER BY position OFFSET $4
      ) wanted WINDOW oldest AS (ORDER BY position)
    ) sized WHERE number = 1 OR so_far <= $5::float8 ORDER BY position`,
};

const REMOTE_CONTEXT = {
  name: 'read-remote-context',
  text: `
    SELECT (
      SELECT remote_context FROM thread_entries
      WHERE thread_id = h.thread_id AND peer = $2 AND remote_context IS NOT NULL ORDER BY position DESC LIMIT 1
    ) AS id
    FROM thread_holds h WHERE h.id = $1`,
};
const NOTE_REMOTE_CONTEXT = {
  name: 'note-remote-context',
  text: 'UPDATE thread_holds SET remote_context = $2 WHERE id = $1',
};

const THREADS = `
  SELECT id, name, workflow_id AS "workflowId", registered, length, created_at AS "createdAt", updated_at AS "updatedAt",
    (SELECT run_id FROM thread_holds WHERE thread_id = t.id AND NOT has_left ORDER BY place LIMIT 1) AS "heldBy"
  FROM threads t`;
const GET = { name: 'read-thread', text: `${THREADS} WHERE id = $2 AND namespace IS NOT DISTINCT FROM $1` };

/** Each filter has a statement of its own, so that its one plan uses that filter's index. */
const listing = (name: string, filter: string) => ({
  name: `list-threads-${name}`,
  text: `${THREADS} WHERE namespace = $1 AND ${filter} AND (updated_at, id) < ($4, $5) ORDER BY updated_at DESC, id DESC LIMIT $6`,
});
const LIST_ALL = listing('all', '$2::text IS NULL AND $3::text IS NULL');
const LIST_OF_WORKFLOW = listing('of-workflow', 'workflow_id = $2 AND $3::text IS NULL');
const LIST_OF_NAME = listing('of-name', 'workflow_id = COALESCE($2, workflow_id) AND name = $3');
const BEFORE_ALL = { updatedAt: 'infinity', id: '00000000-0000-0000-0000-000000000000' };

const ENTRIES = {
  name: 'read-thread-entries',
  text: `
    SELECT position, run_id AS "runId", path, body, created_at AS "createdAt" FROM (
      SELECT *, sum(octet_length(body)) OVER (ORDER BY position) AS bytes FROM thread_entries
      WHERE thread_id = $2 AND namespace = $1 AND position > $3 ORDER BY position LIMIT $4
    ) page WHERE bytes <= ${PAGE_BYTES} OR position = $3 + 1 ORDER BY position`,
};

/** A deleted thread leaves only its audit entry, so that is what tells a repeated request that it is done. */
const deletionBy = (operation: string) =>
  `SELECT FROM audit_entries WHERE id = ${auditIdOf('$1::text', "'thread.deleted'", `${operation}::text`)} AND namespace = $1`;
const WAS_DELETED = { name: 'read-thread-deletion', text: deletionBy('$2') };

const DELETE = {
  name: 'delete-thread',
  text: `
    WITH deleted AS MATERIALIZED (
      SELECT namespace, workflow_id, delete_thread(id, 'infinity') AS is_done FROM threads
      WHERE id = $2 AND namespace = $1 AND NOT EXISTS (${deletionBy('$4')})
    ), audit AS (${recordAudit('$3', 'SELECT namespace, NULL::uuid, workflow_id FROM deleted WHERE is_done')})
    SELECT FROM deleted WHERE is_done`,
};

/** A UUID of version 8 that follows from its parts. */
function idOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

const holdOf = ({ namespace, runId }: RunKey, holder: string) => idOf(namespace, runId, holder);

export function threadStore(database: Database): ThreadStore {
  return {
    async take(run, { name, holder, path, earlierKey }) {
      // Revisions share their threads, and a document that is not registered has none in common with them.
      const id = idOf(run.namespace, run.workflowId, typeof run.revision === 'number', name);
      const hold = holdOf(run, holder);
      const values = [hold, run.namespace, id, name, run.runId, run.epoch, holder, path, earlierKey];
      const [row] = await database.query<Taken>(TAKE, values);
      if (!row) return null;
      const { key, position, version, ...line } = row;
      return line.firstHold === hold ? { thread: { id, position, version, key } } : { hold, ...line };
    },
    leave: (run, holder, entry) =>
      database.query(LEAVE, [holdOf(run, holder), entry?.body, entry?.peer, entry?.compaction]),
    async forget(run, holder) {
      await database.query(FORGET, [holdOf(run, holder)]);
    },
    holders: async ({ runId, namespace }) =>
      (await database.query<{ holder: string }>(HOLDERS, [runId, namespace])).map(({ holder }) => holder),
    compaction: async (namespace, { id, position }) =>
      (await database.query<{ compaction: string }>(COMPACTION, [namespace, id, position])).map(
        (row) => row.compaction,
      ),
    async past(namespace, { id, position }, skip, mostBytes) {
      const values = [namespace, id, position, skip, mostBytes];
      const rows = await database.query<{ body: string; bytes: number }>(PAST, values);
      return { bodies: rows.map(({ body }) => body), bytes: rows[0]?.bytes ?? 0 };
    },
    async remoteContext(run, holder, peer) {
      const [row] = await database.query<{ id: string | null }>(REMOTE_CONTEXT, [holdOf(run, holder), peer]);
      return row ? { id: row.id === null ? undefined : JSON.parse(row.id) } : null;
    },
    async noteRemoteContext(run, holder, id) {
      await database.query(NOTE_REMOTE_CONTEXT, [holdOf(run, holder), JSON.stringify(id)]);
    },
    get: async (namespace, id) => (await database.query<StoredThread>(GET, [namespace, id]))[0] ?? null,
    list(namespace, { workflowId, name, after, limit }) {
      const ofAnyName = workflowId === undefined ? LIST_ALL : LIST_OF_WORKFLOW;
      const { updatedAt, id } = after ?? BEFORE_ALL;
      return database.query<StoredThread>(name === undefined ? ofAnyName : LIST_OF_NAME, [
        namespace,
        workflowId,
        name,
        updatedAt,
        id,
        limit,
      ]);
    },
    entries: (namespace, id, after, limit) => database.query<StoredThreadEntry>(ENTRIES, [namespace, id, after, limit]),
    async delete(namespace, { id, name, workflowId, length }, actor, operationId) {
      const details = { name, workflow_id: workflowId, exchanges: length };
      const entry = valueOfEntry(auditEntry(actor, 'thread.deleted', id, details, operationId));
      return (await database.query(DELETE, [namespace, id, entry, operationId])).length > 0;
    },
    wasDeletedBy: async (namespace, operationId) =>
      (await database.query(WAS_DELETED, [namespace, operationId])).length > 0,
  };
}
