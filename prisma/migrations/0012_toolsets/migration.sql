-- The calls through toolsets whose results have not been collected. Most rows live for a few milliseconds.
CREATE TABLE tool_calls (
  run_id uuid PRIMARY KEY,
  namespace text NOT NULL,
  caller text NOT NULL,
  digest text NOT NULL,
  gateway text,
  gated boolean NOT NULL
);
CREATE INDEX tool_calls_digest_idx ON tool_calls (digest);
-- Of racing calls that need an approval, only one gets a row, and so a run.
CREATE UNIQUE INDEX tool_calls_gated_idx ON tool_calls (caller, digest) WHERE gated;
