-- Dumped from Belay 0.1.0, whose tools answered 503, 500 and -32603. The journal's times are set back, so that every timer is due.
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

CREATE TABLE _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz, migration_name varchar(255) NOT NULL,
  logs text, rolled_back_at timestamptz, started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
);
TRUNCATE _prisma_migrations, api_keys, deliveries, guide_sessions, idempotency_keys, inbox, installation, journal, plans, pool_calls, pools, push_configs, runs, schedules, snapshots, task_messages, tasks, used_tokens, work_items, workflow_revisions, workflows;
INSERT INTO _prisma_migrations SELECT * FROM json_populate_record(NULL::_prisma_migrations, ('{"id":"17c6d2d1-c79f-4bc0-9fc2-f6d2c4ffbcf9","checksum":"fe7c3bf4d11e0ca6f16727001eb8905c9b29d84d64087523e62394b355f4a40f","finished_at":"2026-12-31T22:42:56.197048+00:00","migration_name":"0001_initial","logs":null,"rolled_back_at":null,"started_at":"2026-12-31T22:42:56.197048+00:00","applied_steps_count":1}')::json);
INSERT INTO installation SELECT * FROM json_populate_record(NULL::installation, ('{"id":"f3acd0fe-9e97-4aca-a294-71dc96eea617"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":1,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"started\\",\\"limits\\":{\\"activations\\":200000,\\"valueBytes\\":16777216,\\"runBytes\\":268435456,\\"cancelGraceMs\\":10000},\\"launch\\":{\\"job\\":null,\\"judge\\":\\"human\\"},\\"at\\":1483224177384},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"policy\\":{},\\"at\\":1483224177386}]","records":"[{\\"type\\":\\"run_status\\",\\"at\\":1483224177384,\\"status\\":\\"running\\"},{\\"at\\":1483224177384,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_started\\",\\"input\\":{\\"label\\":\\"unavailable\\",\\"http_status\\":503},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"effect\\"}}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":10,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"4.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224181713}]","records":"[{\\"at\\":1483224181713,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":6,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":4000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":11,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224185741},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"5.1\\",\\"policy\\":{},\\"at\\":1483224185741}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":12,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"5.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224185748}]","records":"[{\\"at\\":1483224185748,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":7,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":8000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":13,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224193814},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"6.1\\",\\"policy\\":{},\\"at\\":1483224193814}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":14,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"6.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224193821}]","records":"[{\\"at\\":1483224193821,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":8,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":16000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":15,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224209946},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"7.1\\",\\"policy\\":{},\\"at\\":1483224209947}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":16,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"7.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224209954}]","records":"[{\\"at\\":1483224209954,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_ended\\",\\"status\\":\\"failed\\",\\"output\\":null,\\"error\\":{\\"code\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"step\\":\\"pay\\"}},{\\"type\\":\\"run_status\\",\\"at\\":1483224209954,\\"status\\":\\"failed\\"}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":2,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224177414}]","records":"[{\\"at\\":1483224177414,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":2,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":250}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":3,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224177664},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.2\\",\\"policy\\":{},\\"at\\":1483224177664}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":4,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.2\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224177674}]","records":"[{\\"at\\":1483224177674,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":3,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":500}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":5,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224178255},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"2.1\\",\\"policy\\":{},\\"at\\":1483224178256}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":6,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"2.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224178277}]","records":"[{\\"at\\":1483224178277,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":4,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":1000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":7,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224179468},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"3.1\\",\\"policy\\":{},\\"at\\":1483224179469}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":8,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"3.1\\",\\"outcome\\":{\\"kind\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\"},\\"at\\":1483224179486}]","records":"[{\\"at\\":1483224179486,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":5,\\"reason\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"delayMs\\":2000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac1-711f-b263-99142f28eb64","seq":9,"namespace":"default","first_step":null,"last_step":null,"events":"[{\\"type\\":\\"timer_fired\\",\\"path\\":\\"pay\\",\\"at\\":1483224181692},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"4.1\\",\\"policy\\":{},\\"at\\":1483224181692}]","records":"[]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac5-7221-9734-b338872095ba","seq":1,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"started\\",\\"limits\\":{\\"activations\\":200000,\\"valueBytes\\":16777216,\\"runBytes\\":268435456,\\"cancelGraceMs\\":10000},\\"launch\\":{\\"job\\":null,\\"judge\\":\\"human\\"},\\"at\\":1483224177396},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"policy\\":{},\\"at\\":1483224177399}]","records":"[{\\"type\\":\\"run_status\\",\\"at\\":1483224177396,\\"status\\":\\"running\\"},{\\"at\\":1483224177396,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_started\\",\\"input\\":{\\"label\\":\\"rpc-error\\",\\"value\\":\\"Request timed out\\"},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"throw\\"}}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ac5-7221-9734-b338872095ba","seq":2,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"outcome\\":{\\"kind\\":\\"error\\",\\"code\\":\\"tool_error\\",\\"message\\":\\"Request timed out\\"},\\"at\\":1483224177447}]","records":"[{\\"at\\":1483224177447,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_ended\\",\\"status\\":\\"failed\\",\\"output\\":null,\\"error\\":{\\"code\\":\\"tool_error\\",\\"message\\":\\"Request timed out\\",\\"step\\":\\"pay\\"}},{\\"type\\":\\"run_status\\",\\"at\\":1483224177447,\\"status\\":\\"failed\\"}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4aca-7186-a320-54ea4cd07fe7","seq":1,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"started\\",\\"limits\\":{\\"activations\\":200000,\\"valueBytes\\":16777216,\\"runBytes\\":268435456,\\"cancelGraceMs\\":10000},\\"launch\\":{\\"job\\":null,\\"judge\\":\\"human\\"},\\"at\\":1483224177398},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"policy\\":{},\\"at\\":1483224177399}]","records":"[{\\"type\\":\\"run_status\\",\\"at\\":1483224177398,\\"status\\":\\"running\\"},{\\"at\\":1483224177398,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_started\\",\\"input\\":{},\\"target\\":{\\"kind\\":\\"service\\",\\"service\\":\\"Bank\\",\\"method\\":\\"pay\\"}}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4aca-7186-a320-54ea4cd07fe7","seq":2,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"outcome\\":{\\"kind\\":\\"error\\",\\"code\\":\\"service_error\\",\\"message\\":\\"Oops\\"},\\"at\\":1483224177439}]","records":"[{\\"at\\":1483224177439,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_ended\\",\\"status\\":\\"failed\\",\\"output\\":null,\\"error\\":{\\"code\\":\\"service_error\\",\\"message\\":\\"Oops\\",\\"step\\":\\"pay\\"}},{\\"type\\":\\"run_status\\",\\"at\\":1483224177439,\\"status\\":\\"failed\\"}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ad3-700b-a042-4020faf980d6","seq":1,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"started\\",\\"limits\\":{\\"activations\\":200000,\\"valueBytes\\":16777216,\\"runBytes\\":268435456,\\"cancelGraceMs\\":10000},\\"launch\\":{\\"job\\":null,\\"judge\\":\\"human\\"},\\"at\\":1483224177399},{\\"type\\":\\"call_prepared\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"policy\\":{},\\"at\\":1483224177399}]","records":"[{\\"type\\":\\"run_status\\",\\"at\\":1483224177399,\\"status\\":\\"running\\"},{\\"at\\":1483224177399,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_started\\",\\"input\\":{\\"label\\":\\"between\\",\\"value\\":\\"Request timed out\\"},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"throw\\"}}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ad3-700b-a042-4020faf980d6","seq":2,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"call_ended\\",\\"path\\":\\"pay\\",\\"ticket\\":\\"1.1\\",\\"outcome\\":{\\"kind\\":\\"error\\",\\"code\\":\\"tool_error\\",\\"message\\":\\"Request timed out\\"},\\"at\\":1483224177450}]","records":"[{\\"at\\":1483224177450,\\"step\\":1,\\"id\\":\\"pay\\",\\"path\\":\\"pay\\",\\"type\\":\\"step_retrying\\",\\"attempt\\":2,\\"reason\\":\\"Request timed out\\",\\"delayMs\\":600000}]"}')::json);
INSERT INTO journal SELECT * FROM json_populate_record(NULL::journal, (E'{"run_id":"01a2ce45-4ad9-736e-bd67-edb4fdd1b334","seq":1,"namespace":"default","first_step":1,"last_step":1,"events":"[{\\"type\\":\\"started\\",\\"limits\\":{\\"activations\\":200000,\\"valueBytes\\":16777216,\\"runBytes\\":268435456,\\"cancelGraceMs\\":10000},\\"launch\\":{\\"job\\":null,\\"judge\\":\\"human\\"},\\"at\\":1483224177407}]","records":"[{\\"type\\":\\"run_status\\",\\"at\\":1483224177407,\\"status\\":\\"running\\"},{\\"at\\":1483224177407,\\"step\\":1,\\"id\\":\\"pause\\",\\"path\\":\\"pause\\",\\"type\\":\\"step_started\\",\\"input\\":{\\"prompt\\":\\"Go on?\\",\\"data\\":null}},{\\"at\\":1483224177407,\\"step\\":1,\\"id\\":\\"pause\\",\\"path\\":\\"pause\\",\\"type\\":\\"item_opened\\",\\"item\\":1,\\"kind\\":\\"input\\",\\"prompt\\":\\"Go on?\\",\\"data\\":null,\\"schema\\":{},\\"approvers\\":null},{\\"type\\":\\"run_status\\",\\"at\\":1483224177407,\\"status\\":\\"waiting\\"}]"}')::json);
INSERT INTO plans SELECT * FROM json_populate_record(NULL::plans, (E'{"namespace":"default","hash":"0be27bc6e69909a365025e166161e7a3790b13f83f40ecc42f6daeebe642c701","plan":"{\\"format\\":\\"steps\\",\\"id\\":\\"unavailable\\",\\"name\\":\\"unavailable\\",\\"inputs\\":[],\\"env\\":[],\\"root\\":{\\"kind\\":\\"flow\\",\\"id\\":\\"\\",\\"nodes\\":[{\\"block\\":{\\"kind\\":\\"call\\",\\"id\\":\\"pay\\",\\"step\\":\\"pay\\",\\"position\\":{\\"line\\":1,\\"column\\":51},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"effect\\"},\\"arguments\\":{\\"kind\\":\\"literal\\",\\"value\\":{\\"label\\":\\"unavailable\\",\\"http_status\\":503}},\\"options\\":{},\\"sites\\":{\\"server\\":{\\"line\\":1,\\"column\\":85,\\"path\\":\\"steps[0].server\\"},\\"tool\\":{\\"line\\":1,\\"column\\":101,\\"path\\":\\"steps[0].tool\\"},\\"arguments\\":{\\"line\\":1,\\"column\\":110,\\"path\\":\\"steps[0].arguments\\"}}},\\"next\\":[{\\"to\\":null}]}],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"omit_prefixed\\",\\"arguments\\":[{\\"kind\\":\\"variables\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"#\\"}]}}}","source":"\\"{\\\\\\"id\\\\\\":\\\\\\"unavailable\\\\\\",\\\\\\"name\\\\\\":\\\\\\"unavailable\\\\\\",\\\\\\"steps\\\\\\":[{\\\\\\"id\\\\\\":\\\\\\"pay\\\\\\",\\\\\\"type\\\\\\":\\\\\\"mcp\\\\\\",\\\\\\"server\\\\\\":\\\\\\"ledger\\\\\\",\\\\\\"tool\\\\\\":\\\\\\"effect\\\\\\",\\\\\\"arguments\\\\\\":{\\\\\\"label\\\\\\":\\\\\\"unavailable\\\\\\",\\\\\\"http_status\\\\\\":503}}]}\\"","created_at":"2026-12-31T22:42:57.247+00:00","saved_at":"2026-12-31T22:42:57.247+00:00"}')::json);
INSERT INTO plans SELECT * FROM json_populate_record(NULL::plans, (E'{"namespace":"default","hash":"173f5e2ed948265d712f7c8b81de032a8e0351c7ccce29d2034e887ffeb63375","plan":"{\\"format\\":\\"steps\\",\\"id\\":\\"between\\",\\"name\\":\\"between\\",\\"inputs\\":[],\\"env\\":[],\\"root\\":{\\"kind\\":\\"flow\\",\\"id\\":\\"\\",\\"nodes\\":[{\\"block\\":{\\"kind\\":\\"call\\",\\"id\\":\\"pay\\",\\"step\\":\\"pay\\",\\"position\\":{\\"line\\":1,\\"column\\":43},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"throw\\"},\\"arguments\\":{\\"kind\\":\\"literal\\",\\"value\\":{\\"label\\":\\"between\\",\\"value\\":\\"Request timed out\\"}},\\"options\\":{\\"retries\\":1,\\"retryDelayMs\\":600000},\\"sites\\":{\\"server\\":{\\"line\\":1,\\"column\\":77,\\"path\\":\\"steps[0].server\\"},\\"tool\\":{\\"line\\":1,\\"column\\":93,\\"path\\":\\"steps[0].tool\\"},\\"arguments\\":{\\"line\\":1,\\"column\\":101,\\"path\\":\\"steps[0].arguments\\"}}},\\"next\\":[{\\"to\\":null}]}],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"omit_prefixed\\",\\"arguments\\":[{\\"kind\\":\\"variables\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"#\\"}]}}}","source":"\\"{\\\\\\"id\\\\\\":\\\\\\"between\\\\\\",\\\\\\"name\\\\\\":\\\\\\"between\\\\\\",\\\\\\"steps\\\\\\":[{\\\\\\"id\\\\\\":\\\\\\"pay\\\\\\",\\\\\\"type\\\\\\":\\\\\\"mcp\\\\\\",\\\\\\"server\\\\\\":\\\\\\"ledger\\\\\\",\\\\\\"tool\\\\\\":\\\\\\"throw\\\\\\",\\\\\\"arguments\\\\\\":{\\\\\\"label\\\\\\":\\\\\\"between\\\\\\",\\\\\\"value\\\\\\":\\\\\\"Request timed out\\\\\\"},\\\\\\"retries\\\\\\":1,\\\\\\"retry_delay\\\\\\":600}]}\\"","created_at":"2026-12-31T22:42:57.311+00:00","saved_at":"2026-12-31T22:42:57.311+00:00"}')::json);
INSERT INTO plans SELECT * FROM json_populate_record(NULL::plans, (E'{"namespace":"default","hash":"7fcd3bb928efa4582ad557e1cb70d8f1884ed99ff2da7ea3055a92ddd1494f02","plan":"{\\"format\\":\\"steps\\",\\"id\\":\\"rpc-error\\",\\"name\\":\\"rpc-error\\",\\"inputs\\":[],\\"env\\":[],\\"root\\":{\\"kind\\":\\"flow\\",\\"id\\":\\"\\",\\"nodes\\":[{\\"block\\":{\\"kind\\":\\"call\\",\\"id\\":\\"pay\\",\\"step\\":\\"pay\\",\\"position\\":{\\"line\\":1,\\"column\\":47},\\"target\\":{\\"kind\\":\\"tool\\",\\"server\\":\\"ledger\\",\\"tool\\":\\"throw\\"},\\"arguments\\":{\\"kind\\":\\"literal\\",\\"value\\":{\\"label\\":\\"rpc-error\\",\\"value\\":\\"Request timed out\\"}},\\"options\\":{},\\"sites\\":{\\"server\\":{\\"line\\":1,\\"column\\":81,\\"path\\":\\"steps[0].server\\"},\\"tool\\":{\\"line\\":1,\\"column\\":97,\\"path\\":\\"steps[0].tool\\"},\\"arguments\\":{\\"line\\":1,\\"column\\":105,\\"path\\":\\"steps[0].arguments\\"}}},\\"next\\":[{\\"to\\":null}]}],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"omit_prefixed\\",\\"arguments\\":[{\\"kind\\":\\"variables\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"#\\"}]}}}","source":"\\"{\\\\\\"id\\\\\\":\\\\\\"rpc-error\\\\\\",\\\\\\"name\\\\\\":\\\\\\"rpc-error\\\\\\",\\\\\\"steps\\\\\\":[{\\\\\\"id\\\\\\":\\\\\\"pay\\\\\\",\\\\\\"type\\\\\\":\\\\\\"mcp\\\\\\",\\\\\\"server\\\\\\":\\\\\\"ledger\\\\\\",\\\\\\"tool\\\\\\":\\\\\\"throw\\\\\\",\\\\\\"arguments\\\\\\":{\\\\\\"label\\\\\\":\\\\\\"rpc-error\\\\\\",\\\\\\"value\\\\\\":\\\\\\"Request timed out\\\\\\"}}]}\\"","created_at":"2026-12-31T22:42:57.283+00:00","saved_at":"2026-12-31T22:42:57.283+00:00"}')::json);
INSERT INTO plans SELECT * FROM json_populate_record(NULL::plans, (E'{"namespace":"default","hash":"abb99bb5baa218b45d0177fee5fef70e6a45a51bfdfb0c06e3421c336435b021","plan":"{\\"format\\":\\"steps\\",\\"id\\":\\"service-error\\",\\"name\\":\\"service-error\\",\\"inputs\\":[],\\"env\\":[],\\"root\\":{\\"kind\\":\\"flow\\",\\"id\\":\\"\\",\\"nodes\\":[{\\"block\\":{\\"kind\\":\\"call\\",\\"id\\":\\"pay\\",\\"step\\":\\"pay\\",\\"position\\":{\\"line\\":1,\\"column\\":55},\\"target\\":{\\"kind\\":\\"service\\",\\"service\\":\\"Bank\\",\\"method\\":\\"pay\\"},\\"arguments\\":{\\"kind\\":\\"literal\\",\\"value\\":{}},\\"options\\":{},\\"sites\\":{\\"server\\":{\\"line\\":1,\\"column\\":91,\\"path\\":\\"steps[0].service\\"},\\"tool\\":{\\"line\\":1,\\"column\\":107,\\"path\\":\\"steps[0].method\\"},\\"arguments\\":{\\"line\\":1,\\"column\\":55,\\"path\\":\\"steps[0].input\\"}}},\\"next\\":[{\\"to\\":null}]}],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"omit_prefixed\\",\\"arguments\\":[{\\"kind\\":\\"variables\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"#\\"}]}}}","source":"\\"{\\\\\\"id\\\\\\":\\\\\\"service-error\\\\\\",\\\\\\"name\\\\\\":\\\\\\"service-error\\\\\\",\\\\\\"steps\\\\\\":[{\\\\\\"id\\\\\\":\\\\\\"pay\\\\\\",\\\\\\"type\\\\\\":\\\\\\"call\\\\\\",\\\\\\"service\\\\\\":\\\\\\"Bank\\\\\\",\\\\\\"method\\\\\\":\\\\\\"pay\\\\\\"}]}\\"","created_at":"2026-12-31T22:42:57.298+00:00","saved_at":"2026-12-31T22:42:57.298+00:00"}')::json);
INSERT INTO plans SELECT * FROM json_populate_record(NULL::plans, (E'{"namespace":"default","hash":"f372da9a5b3b63279f606dfa4abff6b4d3d9cceea9df5a981c33f39f989fd1b2","plan":"{\\"format\\":\\"steps\\",\\"id\\":\\"times\\",\\"name\\":\\"times\\",\\"inputs\\":[],\\"env\\":[],\\"root\\":{\\"kind\\":\\"flow\\",\\"id\\":\\"\\",\\"nodes\\":[{\\"block\\":{\\"kind\\":\\"wait\\",\\"id\\":\\"pause\\",\\"step\\":\\"pause\\",\\"position\\":{\\"line\\":1,\\"column\\":39},\\"output\\":\\"response\\",\\"item\\":{\\"kind\\":\\"input\\",\\"prompt\\":{\\"kind\\":\\"literal\\",\\"value\\":\\"Go on?\\"}}},\\"next\\":[{\\"to\\":1}]},{\\"block\\":{\\"kind\\":\\"set\\",\\"id\\":\\"order\\",\\"step\\":\\"order\\",\\"position\\":{\\"line\\":1,\\"column\\":101},\\"assignments\\":[],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"choose\\",\\"arguments\\":[{\\"kind\\":\\"apply\\",\\"name\\":\\"greater_than\\",\\"arguments\\":[{\\"kind\\":\\"reference\\",\\"root\\":{\\"kind\\":\\"input\\"},\\"path\\":[\\"at\\"],\\"missing\\":\\"null\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"2026-12-01T10:00:00Z\\"}]},{\\"kind\\":\\"literal\\",\\"value\\":\\"later\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"earlier\\"}]}},\\"next\\":[{\\"when\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"equals\\",\\"arguments\\":[{\\"kind\\":\\"reference\\",\\"root\\":{\\"kind\\":\\"result\\"},\\"path\\":[],\\"missing\\":\\"null\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"later\\"}]},\\"to\\":2},{\\"when\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"equals\\",\\"arguments\\":[{\\"kind\\":\\"reference\\",\\"root\\":{\\"kind\\":\\"result\\"},\\"path\\":[],\\"missing\\":\\"null\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"earlier\\"}]},\\"to\\":3}]},{\\"block\\":{\\"kind\\":\\"end\\",\\"id\\":\\"later\\",\\"step\\":\\"later\\",\\"position\\":{\\"line\\":1,\\"column\\":249},\\"outcome\\":{\\"kind\\":\\"value\\",\\"value\\":{\\"kind\\":\\"literal\\",\\"value\\":\\"later\\"}}},\\"next\\":[]},{\\"block\\":{\\"kind\\":\\"end\\",\\"id\\":\\"earlier\\",\\"step\\":\\"earlier\\",\\"position\\":{\\"line\\":1,\\"column\\":294},\\"outcome\\":{\\"kind\\":\\"value\\",\\"value\\":{\\"kind\\":\\"literal\\",\\"value\\":\\"earlier\\"}}},\\"next\\":[]}],\\"result\\":{\\"kind\\":\\"apply\\",\\"name\\":\\"omit_prefixed\\",\\"arguments\\":[{\\"kind\\":\\"variables\\"},{\\"kind\\":\\"literal\\",\\"value\\":\\"#\\"}]}}}","source":"\\"{\\\\\\"id\\\\\\":\\\\\\"times\\\\\\",\\\\\\"name\\\\\\":\\\\\\"times\\\\\\",\\\\\\"steps\\\\\\":[{\\\\\\"next\\\\\\":\\\\\\"order\\\\\\",\\\\\\"id\\\\\\":\\\\\\"pause\\\\\\",\\\\\\"type\\\\\\":\\\\\\"halt\\\\\\",\\\\\\"reason\\\\\\":\\\\\\"Go on?\\\\\\"},{\\\\\\"id\\\\\\":\\\\\\"order\\\\\\",\\\\\\"type\\\\\\":\\\\\\"router\\\\\\",\\\\\\"routes\\\\\\":[{\\\\\\"when\\\\\\":{\\\\\\"field\\\\\\":\\\\\\"input.at\\\\\\",\\\\\\"op\\\\\\":\\\\\\"gt\\\\\\",\\\\\\"value\\\\\\":\\\\\\"2026-12-01T10:00:00Z\\\\\\"},\\\\\\"then\\\\\\":\\\\\\"later\\\\\\"}],\\\\\\"default\\\\\\":\\\\\\"earlier\\\\\\"},{\\\\\\"id\\\\\\":\\\\\\"later\\\\\\",\\\\\\"type\\\\\\":\\\\\\"end\\\\\\",\\\\\\"result\\\\\\":\\\\\\"later\\\\\\"},{\\\\\\"id\\\\\\":\\\\\\"earlier\\\\\\",\\\\\\"type\\\\\\":\\\\\\"end\\\\\\",\\\\\\"result\\\\\\":\\\\\\"earlier\\\\\\"}]}\\"","created_at":"2026-12-31T22:42:57.329+00:00","saved_at":"2026-12-31T22:42:57.329+00:00"}')::json);
INSERT INTO runs SELECT * FROM json_populate_record(NULL::runs, (E'{"id":"01a2ce45-4ac1-711f-b263-99142f28eb64","namespace":"default","workflow_id":"unavailable","revision":1,"plan_hash":"0be27bc6e69909a365025e166161e7a3790b13f83f40ecc42f6daeebe642c701","semantics":1,"ancestors":[],"parent_call":null,"retry_of":null,"inheritance":null,"retry_operation":null,"retried":false,"noticed":false,"traceparent":null,"status":"failed","state":"ended","epoch":7,"due_at":null,"wake_generation":6,"recoveries":0,"journal_seq":16,"inbox_count":0,"inbox_consumed":0,"steps":1,"job":null,"input":"{}","output":"null","error":"{\\"code\\":\\"not_sent\\",\\"message\\":\\"The server \\\\\\"ledger\\\\\\" at http://127.0.0.1:46371 answered HTTP 503: it takes no calls at the moment.\\",\\"step\\":\\"pay\\"}","usage":null,"started_by":"admin","created_at":"2026-12-31T22:42:57.355+00:00","ended_at":"2026-12-31T22:43:29.955+00:00"}')::json);
INSERT INTO runs SELECT * FROM json_populate_record(NULL::runs, (E'{"id":"01a2ce45-4ac5-7221-9734-b338872095ba","namespace":"default","workflow_id":"rpc-error","revision":1,"plan_hash":"7fcd3bb928efa4582ad557e1cb70d8f1884ed99ff2da7ea3055a92ddd1494f02","semantics":1,"ancestors":[],"parent_call":null,"retry_of":null,"inheritance":null,"retry_operation":null,"retried":false,"noticed":true,"traceparent":null,"status":"failed","state":"ended","epoch":1,"due_at":null,"wake_generation":0,"recoveries":0,"journal_seq":2,"inbox_count":0,"inbox_consumed":0,"steps":1,"job":null,"input":"{}","output":"null","error":"{\\"code\\":\\"tool_error\\",\\"message\\":\\"Request timed out\\",\\"step\\":\\"pay\\"}","usage":null,"started_by":"admin","created_at":"2026-12-31T22:42:57.367+00:00","ended_at":"2026-12-31T22:42:57.454+00:00"}')::json);
INSERT INTO runs SELECT * FROM json_populate_record(NULL::runs, (E'{"id":"01a2ce45-4aca-7186-a320-54ea4cd07fe7","namespace":"default","workflow_id":"service-error","revision":1,"plan_hash":"abb99bb5baa218b45d0177fee5fef70e6a45a51bfdfb0c06e3421c336435b021","semantics":1,"ancestors":[],"parent_call":null,"retry_of":null,"inheritance":null,"retry_operation":null,"retried":false,"noticed":true,"traceparent":null,"status":"failed","state":"ended","epoch":1,"due_at":null,"wake_generation":0,"recoveries":0,"journal_seq":2,"inbox_count":0,"inbox_consumed":0,"steps":1,"job":null,"input":"{}","output":"null","error":"{\\"code\\":\\"service_error\\",\\"message\\":\\"Oops\\",\\"step\\":\\"pay\\"}","usage":null,"started_by":"admin","created_at":"2026-12-31T22:42:57.367+00:00","ended_at":"2026-12-31T22:42:57.444+00:00"}')::json);
INSERT INTO runs SELECT * FROM json_populate_record(NULL::runs, ('{"id":"01a2ce45-4ad3-700b-a042-4020faf980d6","namespace":"default","workflow_id":"between","revision":1,"plan_hash":"173f5e2ed948265d712f7c8b81de032a8e0351c7ccce29d2034e887ffeb63375","semantics":1,"ancestors":[],"parent_call":null,"retry_of":null,"inheritance":null,"retry_operation":null,"retried":false,"noticed":false,"traceparent":null,"status":"running","state":"parked","epoch":1,"due_at":"2026-12-31T22:52:57.451+00:00","wake_generation":0,"recoveries":0,"journal_seq":2,"inbox_count":0,"inbox_consumed":0,"steps":1,"job":null,"input":"{}","output":null,"error":null,"usage":null,"started_by":"admin","created_at":"2026-12-31T22:42:57.373+00:00","ended_at":null}')::json);
INSERT INTO runs SELECT * FROM json_populate_record(NULL::runs, (E'{"id":"01a2ce45-4ad9-736e-bd67-edb4fdd1b334","namespace":"default","workflow_id":"times","revision":1,"plan_hash":"f372da9a5b3b63279f606dfa4abff6b4d3d9cceea9df5a981c33f39f989fd1b2","semantics":1,"ancestors":[],"parent_call":null,"retry_of":null,"inheritance":null,"retry_operation":null,"retried":false,"noticed":false,"traceparent":null,"status":"waiting","state":"parked","epoch":1,"due_at":null,"wake_generation":0,"recoveries":0,"journal_seq":1,"inbox_count":0,"inbox_consumed":0,"steps":1,"job":null,"input":"{\\"at\\":\\"2026-12-01T08:00:00-05:00\\"}","output":null,"error":null,"usage":null,"started_by":"admin","created_at":"2026-12-31T22:42:57.38+00:00","ended_at":null}')::json);
INSERT INTO work_items SELECT * FROM json_populate_record(NULL::work_items, (E'{"id":"562a72cf-86fb-534c-8a15-627df2bf0f12","namespace":"default","run_id":"01a2ce45-4ad9-736e-bd67-edb4fdd1b334","ancestors":[],"number":1,"kind":"input","status":"open","request":"{\\"step\\":\\"pause\\",\\"path\\":\\"pause\\",\\"prompt\\":\\"Go on?\\",\\"data\\":null,\\"schema\\":{},\\"approvers\\":null}","output":null,"created_at":"2026-12-31T22:42:57.426+00:00","completed_at":null,"completed_by":null,"noticed":true}')::json);
INSERT INTO workflow_revisions SELECT * FROM json_populate_record(NULL::workflow_revisions, ('{"namespace":"default","workflow_id":"between","revision":1,"plan_hash":"173f5e2ed948265d712f7c8b81de032a8e0351c7ccce29d2034e887ffeb63375","trusted":false,"revives":true,"operation_id":"01a2ce45-4a9b-71a3-8055-9625fcdc4989","created_by":"admin","created_at":"2026-12-31T22:42:57.315+00:00"}')::json);
INSERT INTO workflow_revisions SELECT * FROM json_populate_record(NULL::workflow_revisions, ('{"namespace":"default","workflow_id":"rpc-error","revision":1,"plan_hash":"7fcd3bb928efa4582ad557e1cb70d8f1884ed99ff2da7ea3055a92ddd1494f02","trusted":false,"revives":true,"operation_id":"01a2ce45-4a80-7496-b8fd-b6c586b28d3c","created_by":"admin","created_at":"2026-12-31T22:42:57.285+00:00"}')::json);
INSERT INTO workflow_revisions SELECT * FROM json_populate_record(NULL::workflow_revisions, ('{"namespace":"default","workflow_id":"service-error","revision":1,"plan_hash":"abb99bb5baa218b45d0177fee5fef70e6a45a51bfdfb0c06e3421c336435b021","trusted":false,"revives":true,"operation_id":"01a2ce45-4a8d-72e8-9111-1e55856871f4","created_by":"admin","created_at":"2026-12-31T22:42:57.302+00:00"}')::json);
INSERT INTO workflow_revisions SELECT * FROM json_populate_record(NULL::workflow_revisions, ('{"namespace":"default","workflow_id":"times","revision":1,"plan_hash":"f372da9a5b3b63279f606dfa4abff6b4d3d9cceea9df5a981c33f39f989fd1b2","trusted":false,"revives":true,"operation_id":"01a2ce45-4aa8-7470-9290-e93bf5e0451a","created_by":"admin","created_at":"2026-12-31T22:42:57.332+00:00"}')::json);
INSERT INTO workflow_revisions SELECT * FROM json_populate_record(NULL::workflow_revisions, ('{"namespace":"default","workflow_id":"unavailable","revision":1,"plan_hash":"0be27bc6e69909a365025e166161e7a3790b13f83f40ecc42f6daeebe642c701","trusted":false,"revives":true,"operation_id":"01a2ce45-4976-73ef-9a46-2e6544780cf3","created_by":"admin","created_at":"2026-12-31T22:42:57.256+00:00"}')::json);
INSERT INTO workflows SELECT * FROM json_populate_record(NULL::workflows, (E'{"namespace":"default","id":"between","revision":1,"deleted":false,"summary":"{\\"name\\":\\"between\\",\\"description\\":null,\\"format\\":\\"steps\\"}","file_hash":null,"removals":[],"created_at":"2026-12-31T22:42:57.315+00:00","updated_at":"2026-12-31T22:42:57.315+00:00"}')::json);
INSERT INTO workflows SELECT * FROM json_populate_record(NULL::workflows, (E'{"namespace":"default","id":"rpc-error","revision":1,"deleted":false,"summary":"{\\"name\\":\\"rpc-error\\",\\"description\\":null,\\"format\\":\\"steps\\"}","file_hash":null,"removals":[],"created_at":"2026-12-31T22:42:57.285+00:00","updated_at":"2026-12-31T22:42:57.285+00:00"}')::json);
INSERT INTO workflows SELECT * FROM json_populate_record(NULL::workflows, (E'{"namespace":"default","id":"service-error","revision":1,"deleted":false,"summary":"{\\"name\\":\\"service-error\\",\\"description\\":null,\\"format\\":\\"steps\\"}","file_hash":null,"removals":[],"created_at":"2026-12-31T22:42:57.302+00:00","updated_at":"2026-12-31T22:42:57.302+00:00"}')::json);
INSERT INTO workflows SELECT * FROM json_populate_record(NULL::workflows, (E'{"namespace":"default","id":"times","revision":1,"deleted":false,"summary":"{\\"name\\":\\"times\\",\\"description\\":null,\\"format\\":\\"steps\\"}","file_hash":null,"removals":[],"created_at":"2026-12-31T22:42:57.332+00:00","updated_at":"2026-12-31T22:42:57.332+00:00"}')::json);
INSERT INTO workflows SELECT * FROM json_populate_record(NULL::workflows, (E'{"namespace":"default","id":"unavailable","revision":1,"deleted":false,"summary":"{\\"name\\":\\"unavailable\\",\\"description\\":null,\\"format\\":\\"steps\\"}","file_hash":null,"removals":[],"created_at":"2026-12-31T22:42:57.256+00:00","updated_at":"2026-12-31T22:42:57.256+00:00"}')::json);
-- The leases have run out, whatever the clock says.
UPDATE runs SET due_at = now() WHERE due_at > now();
