CREATE TYPE run_status AS ENUM ('queued', 'running', 'waiting', 'cancelling', 'completed', 'failed', 'cancelled');
CREATE TYPE run_state AS ENUM ('ready', 'leased', 'parked', 'ended');
CREATE TYPE work_item_kind AS ENUM ('approval', 'input', 'unknown_outcome', 'escalation');
CREATE TYPE work_item_status AS ENUM ('open', 'completed', 'cancelled', 'expired');

CREATE TABLE installation (id uuid PRIMARY KEY);
INSERT INTO installation VALUES (gen_random_uuid());

CREATE TABLE plans (
  namespace text NOT NULL,
  hash text NOT NULL,
  plan text NOT NULL,
  source text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  saved_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (namespace, hash)
);
CREATE INDEX plans_saved_at_idx ON plans (saved_at);

-- A commit changes no indexed column, so with room on the page it touches no index.
CREATE TABLE runs (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  workflow_id text NOT NULL,
  revision integer,
  plan_hash text NOT NULL,
  semantics integer NOT NULL,
  ancestors uuid[] DEFAULT ARRAY[]::uuid[],
  parent_call text,
  retry_of uuid,
  inheritance text,
  retry_operation uuid,
  retried boolean NOT NULL DEFAULT false,
  noticed boolean NOT NULL DEFAULT false,
  traceparent text,
  status run_status NOT NULL DEFAULT 'queued',
  state run_state NOT NULL DEFAULT 'ready',
  epoch integer NOT NULL DEFAULT 0,
  due_at timestamptz(3),
  wake_generation integer NOT NULL DEFAULT 0,
  recoveries integer NOT NULL DEFAULT 0,
  journal_seq integer NOT NULL DEFAULT 0,
  inbox_count integer NOT NULL DEFAULT 0,
  inbox_consumed integer NOT NULL DEFAULT 0,
  steps integer NOT NULL DEFAULT 0,
  job text,
  input text NOT NULL,
  output text,
  error text,
  usage text,
  started_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  ended_at timestamptz(3)
) WITH (fillfactor = 70);
CREATE INDEX runs_namespace_created_at_id_idx ON runs (namespace, created_at, id);
CREATE INDEX runs_namespace_workflow_id_created_at_id_idx ON runs (namespace, workflow_id, created_at, id);
CREATE INDEX runs_live_descendants_idx ON runs USING gin (ancestors) WHERE parent_call IS NOT NULL AND ended_at IS NULL;
CREATE INDEX runs_due_idx ON runs (state, due_at) WHERE due_at IS NOT NULL;
-- These three hold only runs that have ended. The second tests `error`, since `status` changes while a run is live.
CREATE INDEX runs_expiry_idx ON runs (ended_at) WHERE ended_at IS NOT NULL AND parent_call IS NULL AND NOT retried;
CREATE INDEX runs_unnoticed_idx ON runs (ended_at) WHERE error IS NOT NULL AND parent_call IS NULL AND NOT noticed;
CREATE INDEX runs_ended_descendants_idx ON runs ((ancestors[1])) WHERE parent_call IS NOT NULL AND ended_at IS NOT NULL;

CREATE TABLE journal (
  run_id uuid NOT NULL,
  seq integer NOT NULL,
  namespace text NOT NULL,
  first_step integer,
  last_step integer,
  events text NOT NULL,
  records text NOT NULL,
  PRIMARY KEY (run_id, seq)
);

CREATE TABLE snapshots (
  run_id uuid PRIMARY KEY,
  namespace text NOT NULL,
  seq integer NOT NULL,
  state text NOT NULL
);

CREATE TABLE inbox (
  run_id uuid NOT NULL,
  seq integer NOT NULL,
  namespace text NOT NULL,
  event text NOT NULL,
  PRIMARY KEY (run_id, seq)
);

CREATE TABLE work_items (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  run_id uuid NOT NULL,
  ancestors uuid[] DEFAULT ARRAY[]::uuid[],
  number integer NOT NULL,
  kind work_item_kind NOT NULL,
  status work_item_status NOT NULL,
  request text NOT NULL,
  output text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  completed_at timestamptz(3),
  completed_by text,
  noticed boolean NOT NULL DEFAULT false
);
CREATE INDEX work_items_unnoticed_idx ON work_items (created_at) WHERE NOT noticed;
CREATE INDEX work_items_run_id_idx ON work_items (run_id);
CREATE INDEX work_items_ancestors_idx ON work_items USING gin (ancestors);
CREATE INDEX work_items_namespace_status_created_at_idx ON work_items (namespace, status, created_at);

CREATE TABLE workflows (
  namespace text NOT NULL,
  id text NOT NULL,
  revision integer NOT NULL,
  deleted boolean NOT NULL DEFAULT false,
  summary text NOT NULL,
  file_hash text,
  removals uuid[] DEFAULT ARRAY[]::uuid[],
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (namespace, id)
);

CREATE TABLE workflow_revisions (
  namespace text NOT NULL,
  workflow_id text NOT NULL,
  revision integer NOT NULL,
  plan_hash text NOT NULL,
  trusted boolean NOT NULL,
  revives boolean NOT NULL,
  operation_id uuid,
  created_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (namespace, workflow_id, revision)
);
CREATE INDEX workflow_revisions_namespace_plan_hash_idx ON workflow_revisions (namespace, plan_hash);

CREATE TABLE schedules (
  namespace text NOT NULL,
  workflow_id text NOT NULL,
  key text NOT NULL,
  revision integer NOT NULL,
  next_fire_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  due_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  last_run_id uuid,
  PRIMARY KEY (namespace, workflow_id, key)
);
CREATE INDEX schedules_due_at_idx ON schedules (due_at);

CREATE TABLE api_keys (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  hash text NOT NULL,
  scopes text[],
  roles text[],
  created_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  revoked_at timestamptz(3)
);
CREATE UNIQUE INDEX api_keys_hash_key ON api_keys (hash);

CREATE TABLE idempotency_keys (
  namespace text NOT NULL,
  key text NOT NULL,
  fingerprint text NOT NULL,
  operation_id uuid NOT NULL,
  reply text,
  locked_until timestamptz(3) NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (namespace, key)
);
CREATE INDEX idempotency_keys_created_at_idx ON idempotency_keys (created_at);

CREATE TABLE signing_keys (
  id text PRIMARY KEY,
  public_key text NOT NULL,
  private_key text,
  published_until timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX signing_keys_in_use_idx ON signing_keys ((true)) WHERE private_key IS NOT NULL;

CREATE TABLE used_tokens (
  hash text PRIMARY KEY,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX used_tokens_expires_at_idx ON used_tokens (expires_at);

CREATE TABLE tasks (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  run_id uuid NOT NULL,
  context_id text NOT NULL,
  caller text NOT NULL,
  skill text NOT NULL,
  input_only boolean NOT NULL DEFAULT false,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX tasks_namespace_context_id_idx ON tasks (namespace, context_id);
CREATE INDEX tasks_run_id_idx ON tasks (run_id);

CREATE TABLE task_messages (
  namespace text NOT NULL,
  key text NOT NULL,
  task_id uuid NOT NULL,
  item_id uuid,
  message text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (namespace, key)
);
CREATE INDEX task_messages_task_id_idx ON task_messages (task_id);

CREATE TABLE guide_sessions (
  namespace text NOT NULL,
  guide_id text NOT NULL,
  caller text NOT NULL,
  version integer NOT NULL,
  state text NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  PRIMARY KEY (namespace, guide_id, caller)
);
CREATE INDEX guide_sessions_updated_at_idx ON guide_sessions (updated_at);

CREATE TABLE push_configs (
  task_id uuid NOT NULL,
  id text NOT NULL,
  namespace text NOT NULL,
  config text NOT NULL,
  told text NOT NULL DEFAULT '',
  finished boolean NOT NULL DEFAULT false,
  PRIMARY KEY (task_id, id)
);
CREATE INDEX push_configs_live_idx ON push_configs (task_id) WHERE NOT finished;

CREATE TABLE deliveries (
  id bigserial PRIMARY KEY,
  namespace text NOT NULL,
  channel text NOT NULL,
  notice text,
  url text NOT NULL,
  headers text NOT NULL,
  body text NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  due_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX deliveries_due_at_idx ON deliveries (due_at);
CREATE INDEX deliveries_namespace_channel_id_idx ON deliveries (namespace, channel, id);

CREATE TYPE pool_call_status AS ENUM ('waiting', 'claimed', 'ended', 'withdrawn');

CREATE TABLE pool_calls (
  run_id uuid NOT NULL,
  ticket text NOT NULL,
  namespace text NOT NULL,
  root_id uuid NOT NULL,
  plan_hash text NOT NULL,
  path text NOT NULL,
  pool text NOT NULL,
  server text NOT NULL,
  tool text NOT NULL,
  status pool_call_status NOT NULL,
  rank timestamptz(3) NOT NULL,
  target text NOT NULL,
  send text NOT NULL,
  stop boolean NOT NULL,
  answer text,
  warned boolean NOT NULL DEFAULT false,
  annotated_safe boolean,
  server_turn bigint,
  tool_turn bigint,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  claimed_at timestamptz(6),
  due_at timestamptz(3),
  PRIMARY KEY (run_id, ticket)
);
CREATE UNIQUE INDEX pool_calls_server_server_turn_key ON pool_calls (server, server_turn);
CREATE INDEX pool_calls_server_tool_tool_turn_idx ON pool_calls (server, tool, tool_turn);
CREATE INDEX pool_calls_created_at_idx ON pool_calls (created_at);
CREATE INDEX pool_calls_waiting_idx ON pool_calls (server, namespace, tool, rank) WHERE status = 'waiting';
CREATE INDEX pool_calls_unwarned_idx ON pool_calls (pool) WHERE status = 'waiting' AND NOT warned;
CREATE INDEX pool_calls_claimed_idx ON pool_calls (server, tool) WHERE status = 'claimed';

CREATE TABLE pools (
  name text PRIMARY KEY,
  served_until timestamptz(3) NOT NULL
);
