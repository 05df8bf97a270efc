CREATE TABLE audit_entries (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  at timestamptz(3) NOT NULL,
  seq bigserial NOT NULL,
  actor text NOT NULL,
  action text NOT NULL,
  target text NOT NULL,
  run_id uuid,
  workflow_id text,
  details text NOT NULL
);

CREATE INDEX audit_entries_list_idx ON audit_entries (namespace, at, seq);
CREATE INDEX audit_entries_actor_idx ON audit_entries (namespace, actor, at, seq);
CREATE INDEX audit_entries_action_idx ON audit_entries (namespace, action, at, seq);
CREATE INDEX audit_entries_target_idx ON audit_entries (namespace, target, at, seq);
CREATE INDEX audit_entries_run_idx ON audit_entries (namespace, run_id, at, seq);
CREATE INDEX audit_entries_at_idx ON audit_entries (at);
