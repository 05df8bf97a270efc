import type { AuditEntry, AuditStore } from '@belay/runtime';
import type { Database, Statement } from '../database.ts';
import { recordAudit, valueOfEntry } from '../sql/record-audit.ts';

/** A page ends early once its details come to this much, which is too little to need a share of the memory budget. */
const PAGE_BYTES = 1024 * 1024;

/** Each column has an index in the list's order. The most selective come first. */
const FILTERS = [
  ['target', 'target', 'text'],
  ['runId', 'run_id', 'uuid'],
  ['actor', 'actor', 'text'],
  ['action', 'action', 'text'],
] as const;

/**
 * There is a statement for each set of filters. Only the first filter can use an index, so that the plan does not
 * depend on statistics.
 *
 * A page goes on from the entry `$4`, which never moves. If that has expired, so have all older ones.
 */
function listing(filters: readonly (typeof FILTERS)[number][]): Statement {
  const conditions = filters.map(
    ([, column, type], index) => `AND ${column} ${index === 0 ? '=' : 'IS NOT DISTINCT FROM'} $${index + 6}::${type}`,
  );
  return {
    name: ['list-audit', ...filters.map(([name]) => name)].join('-'),
    text: `
      WITH bound AS MATERIALIZED (
        SELECT at, seq FROM (
          SELECT $3::timestamptz AS at, 0::bigint AS seq
          UNION ALL SELECT at, seq FROM audit_entries WHERE id = $4::uuid AND namespace IS NOT DISTINCT FROM $1::text
        ) bounds
        WHERE $4 IS NULL OR EXISTS (SELECT FROM audit_entries WHERE id = $4 AND namespace IS NOT DISTINCT FROM $1)
        ORDER BY at, seq LIMIT 1
      ), found AS (
        SELECT * FROM audit_entries
        WHERE namespace = $1 ${conditions.join(' ')} AND at >= $2::timestamptz
          AND (at, seq) < ((SELECT at FROM bound), (SELECT seq FROM bound))
        ORDER BY at DESC, seq DESC LIMIT $5::int + 1
      )
      SELECT id, at, actor, action, target, run_id AS "runId", workflow_id AS "workflowId", details, "hasOlder"
      FROM (
        SELECT *, lead(id) OVER newest IS NOT NULL AS "hasOlder",
          sum(octet_length(details)) OVER newest - octet_length(details) AS bytes_before
        FROM found WINDOW newest AS (ORDER BY at DESC, seq DESC)
      ) sized
      WHERE bytes_before < ${PAGE_BYTES}
      ORDER BY at DESC, seq DESC LIMIT $5`,
  };
}

const ADD = { name: 'add-audit-entry', text: recordAudit('$2', 'SELECT $1::text, NULL, NULL') };

const COUNT_RECENT = {
  name: 'count-audit-entries',
  text: `
    SELECT count(*)::int FROM audit_entries
    WHERE namespace = $1 AND actor = $2 AND action IS NOT DISTINCT FROM $3
      AND at > now() - $4::float8 * interval '1 millisecond'`,
};

const EXPIRE = {
  name: 'expire-audit-entries',
  text: `
    DELETE FROM audit_entries WHERE id = ANY(ARRAY(
      SELECT id FROM audit_entries WHERE at < now() - $1::float8 * interval '1 millisecond'
      ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

interface Row extends Pick<AuditEntry, 'actor' | 'action' | 'target'> {
  readonly id: string;
  readonly at: Date;
  readonly runId: string | null;
  readonly workflowId: string | null;
  readonly details: string;
  readonly hasOlder: boolean;
}

export function auditStore(database: Database): AuditStore {
  return {
    async list(namespace, query) {
      const { createdAfter = '-infinity', createdBefore = 'infinity', after, limit } = query;
      const filters = FILTERS.filter(([name]) => query[name] !== undefined);
      const values = [namespace, createdAfter, createdBefore, after, limit, ...filters.map(([name]) => query[name])];
      const rows = await database.query<Row>(listing(filters), values);
      const last = rows.at(-1);
      return { items: rows.map(viewEntry), next: last?.hasOlder ? last.id : null };
    },
    async add(namespace, entry) {
      await database.query(ADD, [namespace, valueOfEntry(entry)]);
    },
    countRecent: async (...values) => (await database.query<{ count: number }>(COUNT_RECENT, values))[0]?.count ?? 0,
    expire: async (olderThanMs, limit) => (await database.query(EXPIRE, [olderThanMs, limit])).length,
  };
}

function viewEntry({ at, actor, action, target, runId, workflowId, details }: Row): AuditEntry {
  const own: AuditEntry['details'] = JSON.parse(details);
  const place = { ...(workflowId !== null && { workflow_id: workflowId }), ...(runId !== null && { run_id: runId }) };
  return { at: at.toISOString(), actor, action, target, details: { ...place, ...own } };
}
