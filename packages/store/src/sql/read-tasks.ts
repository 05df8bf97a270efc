import { HANDOFF, QUESTION } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

/**
 * Joins a task `t` to its state, as `s.state`, `s.item_id`, `s.mark` and `s.changed_at`. An open work item normally
 * makes a task `input-required`. The task stays `working` if the item is not for its caller: that of a handoff with no
 * skill, or any but an input when the task is `input_only`. A task that has no skill yet is `input-required` without a
 * work item.
 *
 * `LIMIT 1` makes Postgres look each run up by its id. With a plain join it may read all runs.
 */
export const TASK_STATE = `
  CROSS JOIN LATERAL (SELECT id, status, ended_at FROM runs WHERE id = t.run_id LIMIT 1) r
  LEFT JOIN LATERAL (
    SELECT id, kind, created_at FROM work_items
    WHERE r.ended_at IS NULL AND r.status <> 'cancelling' AND t.skill <> '${HANDOFF}' AND completed_at IS NULL
      AND (kind = 'input' OR NOT t.input_only) AND NOT t.hidden
      AND run_id = ANY(r.id || ARRAY(
        SELECT id FROM runs WHERE ancestors @> ARRAY[r.id] AND parent_call IS NOT NULL AND ended_at IS NULL
      ))
    ORDER BY created_at, run_id, number
    LIMIT 1
  ) w ON true
  CROSS JOIN LATERAL (
    SELECT state, w.id AS item_id, concat(state, ' ', w.id, ' ' || CASE WHEN state = 'working' THEN NULLIF(t.progress_count, 0) END) AS mark,
      COALESCE(r.ended_at, GREATEST(w.created_at, (SELECT max(created_at) FROM task_messages WHERE task_id = t.id))) AS changed_at
    FROM (
      SELECT CASE
        WHEN w.id IS NOT NULL THEN 'input-required'
        WHEN t.skill = '${QUESTION}' AND r.ended_at IS NULL AND r.status <> 'cancelling' THEN 'input-required'
        WHEN r.status = 'queued' AND (r.id = t.id OR t.joined) THEN 'submitted'
        WHEN r.status = 'cancelled' THEN 'canceled'
        WHEN r.status IN ('completed', 'failed') THEN r.status::text
        ELSE 'working'
      END AS state
    ) named
  ) s`;

export const TASK_HEAD = `
  t.id, t.namespace, t.run_id AS "runId", t.context_id AS "contextId", t.caller, t.skill, t.hidden, t.agent,
  t.progress_count > 0 AS "hasProgress",
  s.state, s.item_id AS "itemId", s.mark, s.changed_at AS "changedAt"`;

export type TaskState = 'submitted' | 'working' | 'input-required' | 'completed' | 'failed' | 'canceled';

export interface TaskKey {
  readonly namespace: string;
  readonly id: string;
}

/** A task without its payloads. */
export interface TaskHead extends TaskKey {
  readonly runId: string;
  readonly contextId: string;
  readonly caller: string;
  readonly skill: string;
  /** The path under `/a2a/` of the agent that it belongs to. Empty for Belay's own agent. */
  readonly agent: string;
  /** It is relayed, and the remote agent has replied. */
  readonly hasProgress: boolean;
  readonly state: TaskState;
  /** Its launch was a duplicate of a run that its caller may not read. It shows no work item, result or error. */
  readonly hidden: boolean;
  /** The oldest open work item of the run or its children, while the task asks about one. */
  readonly itemId: string | null;
  /** The state, the work item's id and the count of progress in one string. Comparing marks shows whether the task has changed. */
  readonly mark: string;
  readonly changedAt: Date;
}

const READ_TASKS = {
  name: 'read-tasks',
  text: `
    SELECT k.n::int, ${TASK_HEAD}
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS k(id, namespace, n)
    CROSS JOIN LATERAL (SELECT * FROM tasks WHERE id = k.id AND namespace IS NOT DISTINCT FROM k.namespace LIMIT 1) t
    ${TASK_STATE}`,
};

export async function readTasks(database: Database, tasks: readonly TaskKey[]): Promise<(TaskHead | null)[]> {
  const keys = [tasks.map((task) => task.id), tasks.map((task) => task.namespace)];
  return inRequestOrder(await database.query<TaskHead & { n: number }>(READ_TASKS, keys), tasks.length);
}
