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
