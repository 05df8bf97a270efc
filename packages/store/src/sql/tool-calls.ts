/**
 * SQL that is true if the run ended with a call's outcome unknown, and no person settled it: a question about it went
 * unanswered, or the step failed without asking. `run` is the SQL for its id.
 */
export const endedInDoubt = (run: string) => `EXISTS (
  SELECT FROM runs ended WHERE id = ${run} AND status <> 'completed' AND COALESCE((
    SELECT bool_or(status <> 'completed') FROM work_items
    WHERE (run_id = ended.id OR ancestors @> ARRAY[ended.id]) AND kind = 'unknown_outcome'
  ), strpos(error, '"code":"unknown_outcome"') > 0) OFFSET 0
)`;

/**
 * Parts of the statement that starts a retry, which `made` has inserted. If the first attempt was a call through a toolset
 * or a guide, the retry takes its place as a held call, whether or not the earlier result was collected.
 */
export const HOLD_RETRIED_CALL = `
  superseded AS (
    DELETE FROM tool_calls WHERE run_id = (SELECT retry_of FROM made) RETURNING caller, warning
  ), held AS (
    INSERT INTO tool_calls (run_id, namespace, caller, digest, gated, warning)
    WITH RECURSIVE attempts AS (
      SELECT retry_of, NULL::text AS call_digest FROM made
      UNION ALL
      SELECT r.retry_of, r.call_digest FROM attempts a JOIN runs r ON r.id = a.retry_of
    )
    SELECT $1::uuid, $2::text, (SELECT caller FROM superseded), call_digest, false, (SELECT warning FROM superseded)
    FROM attempts WHERE call_digest IS NOT NULL
  )`;
