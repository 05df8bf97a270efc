ALTER TABLE installation
  ADD COLUMN identity text,
  ADD COLUMN written_by text,
  ADD COLUMN quarantined_at timestamptz(3),
  ADD COLUMN quarantine_reason text;

ALTER TABLE runs
  ADD COLUMN started_by_id text,
  ADD COLUMN quarantined_at timestamptz(3);
-- Both are empty nearly all of the time. The second holds the runs that this release's workers cannot take.
CREATE INDEX runs_quarantined_idx ON runs (id) WHERE quarantined_at IS NOT NULL AND ended_at IS NULL;
CREATE INDEX runs_stranded_idx ON runs (id) WHERE semantics NOT BETWEEN 1 AND 2 AND ended_at IS NULL;

ALTER TABLE idempotency_keys ADD COLUMN attempt integer NOT NULL DEFAULT 1;

-- A waiting call with an attempt before it may be a repeat after a 503. It is marked like a claim that has run out, with no
-- `claimed_at`, so its run is told that it was not sent, and decides again.
UPDATE pool_calls c SET status = 'claimed', due_at = now()
WHERE status = 'waiting' AND EXISTS (SELECT FROM pool_calls WHERE run_id = c.run_id AND path = c.path AND status = 'ended');
