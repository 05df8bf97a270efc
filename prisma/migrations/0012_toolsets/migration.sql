-- The calls through toolsets and guides whose results have not been collected. Most rows live for a few milliseconds.
CREATE TABLE tool_calls (
  run_id uuid PRIMARY KEY,
  namespace text NOT NULL,
  caller text,
  digest text NOT NULL,
  gateway text,
  gated boolean NOT NULL,
  beats integer NOT NULL DEFAULT 0,
  warning text,
  run_deleted_at timestamptz(3)
);
CREATE INDEX tool_calls_digest_idx ON tool_calls (digest);
CREATE INDEX tool_calls_held_idx ON tool_calls (caller) WHERE gateway IS NULL;
-- Of racing calls that need an approval, only one gets a row, and so a run.
CREATE UNIQUE INDEX tool_calls_gated_idx ON tool_calls (caller, digest) WHERE gated;

ALTER TABLE runs ADD COLUMN call_digest text;

-- 0.1.0 kept a guide's held calls in their caller's session. Each moves here, under its latest attempt.
-- Postgres refuses JSON that has a NUL or half a surrogate pair, so those are replaced.
WITH RECURSIVE sessions AS (
  SELECT namespace,
    encode(sha256(convert_to(concat_ws(E'\n', 'guide', namespace, caller, guide_id), 'UTF8')), 'hex') AS caller,
    regexp_replace(state, '\\u(0000|d[89a-f][0-9a-f]{2})', '\\u003f', 'g')::jsonb AS state
  FROM guide_sessions
), calls AS (
  SELECT DISTINCT ON (r.id) r.id, s.namespace, s.caller, call->>'warning' AS warning,
    encode(sha256(convert_to(s.caller || (call->>'digest'), 'UTF8')), 'hex') AS digest
  FROM sessions s, jsonb_array_elements(s.state->'held') call, runs r
  WHERE r.id = (call->>'runId')::uuid
), named AS (
  UPDATE runs SET call_digest = calls.digest FROM calls WHERE runs.id = calls.id
), attempts AS (
  SELECT id, namespace, caller, digest, warning FROM calls
  UNION ALL
  SELECT r.id, a.namespace, a.caller, a.digest, a.warning FROM attempts a JOIN runs r ON r.retry_of = a.id
)
INSERT INTO tool_calls (run_id, namespace, caller, digest, gated, warning)
SELECT a.id, a.namespace, a.caller, a.digest, false, a.warning FROM attempts a JOIN runs r USING (id) WHERE NOT r.retried;
