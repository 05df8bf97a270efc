import type { NewRun, NewSchedule } from '@belay/runtime';
import type { Database } from '../database.ts';
import { insertRun, valueOfKeys, valuesOfRun } from '../sql/create-runs.ts';
import { createUnlessKeyHeld } from '../sql/run-keys.ts';

export interface DueSchedule extends NewSchedule {
  readonly namespace: string;
  readonly workflowId: string;
  readonly revision: number;
  readonly planHash: string;
  /** By the database's clock. */
  readonly now: Date;
  /** Of the last run that it started. Both are null if there is none. */
  readonly lastStartedAt: Date | null;
  readonly lastEndedAt: Date | null;
}

export interface ScheduleMove {
  readonly nextFireAt: Date;
  /** When to look at it again. */
  readonly dueAt: Date;
  readonly run?: NewRun | undefined;
}

const READ_DUE = {
  name: 'read-due-schedules',
  text: `
    SELECT s.namespace, s.workflow_id AS "workflowId", s.key, s.revision, s.next_fire_at AS "nextFireAt", now(),
      (SELECT plan_hash FROM workflow_revisions
        WHERE namespace = s.namespace AND workflow_id = s.workflow_id AND revision = s.revision) AS "planHash",
      last.created_at AS "lastStartedAt", last.ended_at AS "lastEndedAt"
    FROM schedules s
    LEFT JOIN LATERAL (SELECT created_at, ended_at FROM runs WHERE id = s.last_run_id OFFSET 0) last ON true
    WHERE s.due_at <= now()
    ORDER BY s.due_at
    LIMIT $1`,
};

/**
 * The run is inserted only if the UPDATE succeeds, which is guarded by the tick and the revision. So only one scheduler
 * fires a tick, and none fires it if the workflow has been revised, deleted or stopped since it was read.
 */
const MOVE = {
  name: 'move-schedule',
  text: `
    WITH moved AS (
      UPDATE schedules SET next_fire_at = $19, due_at = $20, last_run_id = COALESCE($1::uuid, last_run_id)
      WHERE namespace = $14 AND workflow_id = $15 AND key = $16 AND revision = $17 AND next_fire_at = $18
        AND due_at IS NOT NULL
      RETURNING 1
    ), started AS (${insertRun('moved WHERE $1::uuid IS NOT NULL', '$21')})
    SELECT FROM moved`,
};

export class ScheduleStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Of all namespaces, the longest due first. Several schedulers may be given the same ones. */
  due(limit: number): Promise<DueSchedule[]> {
    return this.#database.query<DueSchedule>(READ_DUE, [limit]);
  }

  /**
   * Moves the schedule on and creates the run, together. False if it has moved, been revised or been stopped since it
   * was read. If another run has the new one's idempotency key, it only moves on, and gives `duplicate`.
   */
  move(schedule: DueSchedule, move: ScheduleMove): Promise<boolean | 'duplicate'> {
    const { run } = move;
    if (!run) return this.#move(schedule, move);
    return createUnlessKeyHeld<boolean | 'duplicate'>(
      this.#database,
      run,
      () => this.#move(schedule, move),
      async () => (await this.#move(schedule, { ...move, run: undefined })) && 'duplicate',
    );
  }

  async #move(schedule: DueSchedule, { nextFireAt, dueAt, run }: ScheduleMove): Promise<boolean> {
    const { namespace, workflowId, key, revision, nextFireAt: seen } = schedule;
    const values = [
      ...valuesOfRun(run),
      namespace,
      workflowId,
      key,
      revision,
      seen,
      nextFireAt,
      dueAt,
      valueOfKeys(run),
    ];
    return (await this.#database.query(MOVE, values)).length > 0;
  }
}
