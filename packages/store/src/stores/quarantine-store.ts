import type { ItemKind } from '@belay/engine';
import { type Actor, auditEntry, DEFAULT_NAMESPACE, type RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from '../sql/create-runs.ts';
import { recordAudit, valueOfEntry } from '../sql/record-audit.ts';

export interface QuarantinedRun extends RunKey {
  readonly workflowId: string;
  readonly startedBy: string;
  /** The kinds of its open work items. */
  readonly waitsFor: ItemKind[];
  readonly quarantinedAt: Date;
}

/**
 * Every write to the `installation` row must include this assignment. `written_by` then equals the row's `xmin`, unless
 * the row was loaded from a dump. A migration that rewrites the table must set it too.
 */
export const WRITTEN_BY = 'written_by = pg_current_xact_id()::xid::text';

/**
 * Lock order: the installation, runs by id, then pooled calls.
 *
 * Leases are taken away, so that each run's next worker learns of the quarantine. Epochs jump far ahead, because a
 * worker may still hold a higher epoch from the commits that the restore lost.
 *
 * A pooled call that is waiting may have been made in those lost commits. It is marked like an expired claim but
 * without `claimed_at`. The scheduler then reports it as not sent, and the run asks a person before it posts the call
 * again.
 */
export const startQuarantine = (identity: string, guard: string, reason: string, entry: string) => `
  WITH started AS (
    UPDATE installation SET identity = ${identity}, ${WRITTEN_BY}, quarantine_reason = ${reason},
      quarantined_at = GREATEST(now(), quarantined_at + interval '1 millisecond')
    WHERE ${guard}
    RETURNING quarantined_at
  ), locked AS MATERIALIZED (
    SELECT id FROM runs WHERE ended_at IS NULL AND EXISTS (SELECT FROM started) ORDER BY id FOR NO KEY UPDATE
  ), marked AS (
    UPDATE runs r SET
      quarantined_at = started.quarantined_at,
      epoch = epoch + 100000,
      state = CASE WHEN state = 'leased' THEN 'ready' ELSE state END,
      wake_generation = wake_generation + 1,
      due_at = CASE WHEN state = 'leased' THEN ${WAKE_DUE} ELSE due_at END
    FROM locked, started WHERE r.id = locked.id
    RETURNING r.id
  ), withdrawn AS (
    UPDATE pool_calls SET status = 'claimed', due_at = now() WHERE status = 'waiting' AND run_id IN (SELECT id FROM marked)
  ), audit AS (${recordAudit(entry, `SELECT '${DEFAULT_NAMESPACE}', NULL, NULL FROM started`)})
  SELECT FROM started`;

/** The audit entry for `startQuarantine`. With no actor, Belay has found the restore by itself. */
export function valueOfStart(reason: string, actor?: Actor, operationId?: string) {
  const details = { reason, detected: !actor };
  return valueOfEntry(auditEntry(actor ?? { name: 'belay' }, 'quarantine.started', 'database', details, operationId));
}

const IN_QUARANTINE = 'quarantined_at IS NOT NULL AND ended_at IS NULL';

const READ = {
  name: 'read-quarantine',
  text: `
    SELECT quarantined_at AS since, quarantine_reason AS reason, (SELECT count(*)::int FROM runs WHERE ${IN_QUARANTINE}) AS runs
    FROM installation`,
};
const START = { name: 'start-quarantine', text: startQuarantine('identity', 'true', '$1', '$2') };
const END = {
  name: 'end-quarantine',
  text: `
    WITH ended AS (
      UPDATE installation SET quarantined_at = NULL, quarantine_reason = NULL, ${WRITTEN_BY}
      WHERE quarantined_at IS NOT NULL RETURNING 1
    ) ${recordAudit('$1', `SELECT '${DEFAULT_NAMESPACE}', NULL, NULL FROM ended`)}`,
};
const RUNS = {
  name: 'quarantined-runs',
  text: `
    SELECT id AS "runId", namespace, workflow_id AS "workflowId", started_by AS "startedBy", quarantined_at AS "quarantinedAt",
      ARRAY(SELECT DISTINCT kind::text FROM work_items WHERE run_id = runs.id AND completed_at IS NULL) AS "waitsFor"
    FROM runs WHERE ${IN_QUARANTINE} AND ($1::uuid[] IS NULL OR id = ANY($1::uuid[]) OR ancestors && $1::uuid[])
    ORDER BY id LIMIT $2`,
};

interface QuarantineState {
  /** When the quarantine began, or null if there is none now. */
  readonly since: Date | null;
  readonly reason: string | null;
  /** The number of unfinished runs that are in quarantine. */
  readonly runs: number;
}

export class QuarantineStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async read(): Promise<QuarantineState> {
    const [row] = await this.#database.query<QuarantineState>(READ, []);
    return row ?? { since: null, reason: null, runs: 0 };
  }

  /** Puts every unfinished run in quarantine. */
  async start(reason: string, actor: Actor, operationId?: string): Promise<void> {
    await this.#database.query(START, [reason, valueOfStart(reason, actor, operationId)]);
  }

  /** Keeps new runs out of quarantine. Each run that is in it stays until it is sent a `released` signal. */
  async end(actor: Actor): Promise<void> {
    await this.#database.query(END, [valueOfEntry(auditEntry(actor, 'quarantine.ended', 'database'))]);
  }

  /** Some of the unfinished runs in quarantine, of all namespaces. With `ids`, only those and their descendants. */
  runs(ids: readonly string[] | null, limit: number): Promise<QuarantinedRun[]> {
    return this.#database.query<QuarantinedRun>(RUNS, [ids, limit]);
  }
}
