import { HANDOFF, QUESTION } from '@belay/runtime';

/**
 * Joins a task `t` to its state, as `s.state`, `s.item_id`, `s.mark` and `s.changed_at`. The work item of a handoff
 * with no skill is for this installation's people, so that task stays `working`. So does an `input_only` task while
 * it waits for an approval. A task that has yet to be given a skill asks for one, with no work item.
 */
export const TASK_STATE = `
  JOIN runs r ON r.id = t.run_id
  LEFT JOIN LATERAL (
    SELECT id, created_at FROM work_items
    WHERE r.ended_at IS NULL AND r.status <> 'cancelling' AND t.skill <> '${HANDOFF}' AND completed_at IS NULL
      AND (kind = 'input' OR NOT t.input_only)
      AND run_id = ANY(r.id || ARRAY(
        SELECT id FROM runs WHERE ancestors @> ARRAY[r.id] AND parent_call IS NOT NULL AND ended_at IS NULL
      ))
    ORDER BY created_at, run_id, number
    LIMIT 1
  ) w ON true
  CROSS JOIN LATERAL (
    SELECT state, w.id AS item_id, concat(state, ' ', w.id) AS mark,
      COALESCE(r.ended_at, GREATEST(w.created_at, (SELECT max(created_at) FROM task_messages WHERE task_id = t.id))) AS changed_at
    FROM (
      SELECT CASE
        WHEN w.id IS NOT NULL THEN 'input-required'
        WHEN t.skill = '${QUESTION}' AND r.ended_at IS NULL AND r.status <> 'cancelling' THEN 'input-required'
        WHEN r.status = 'queued' AND r.id = t.id THEN 'submitted'
        WHEN r.status = 'cancelled' THEN 'canceled'
        WHEN r.status IN ('completed', 'failed') THEN r.status::text
        ELSE 'working'
      END AS state
    ) named
  ) s`;

export const TASK_HEAD = `
  t.id, t.namespace, t.run_id AS "runId", t.context_id AS "contextId", t.caller, t.skill,
  s.state, s.item_id AS "itemId", s.mark, s.changed_at AS "changedAt"`;
