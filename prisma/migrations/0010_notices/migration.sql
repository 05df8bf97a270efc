-- When an item's next reminder is due. It is null, and so in no index, for an item that asks for none.
ALTER TABLE work_items ADD COLUMN remind_at timestamptz(3);
CREATE INDEX work_items_remind_idx ON work_items (remind_at) WHERE remind_at IS NOT NULL;

-- What is still to be told by mail or in Slack, and when each recipient may next be sent a message.
CREATE TABLE message_entries (
  id bigserial PRIMARY KEY,
  queue text NOT NULL,
  key text NOT NULL,
  body text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX message_entries_queue_key_key ON message_entries (queue, key);
CREATE INDEX message_entries_queue_id_idx ON message_entries (queue, id);

CREATE TABLE message_queues (
  name text PRIMARY KEY,
  due_at timestamptz(3) NOT NULL,
  claims integer NOT NULL DEFAULT 1,
  failures integer NOT NULL DEFAULT 0,
  streak integer NOT NULL DEFAULT 0,
  streak_ends_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE slack_posts (
  item_id uuid NOT NULL,
  notice text NOT NULL,
  version text NOT NULL,
  namespace text NOT NULL,
  channel text NOT NULL,
  ts text NOT NULL,
  shown text NOT NULL,
  item_stamp text,
  PRIMARY KEY (item_id, notice, version)
);

CREATE TABLE answer_links (
  hash text PRIMARY KEY,
  namespace text NOT NULL,
  item_id uuid NOT NULL,
  version text NOT NULL,
  person text NOT NULL,
  address text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX answer_links_expires_at_idx ON answer_links (expires_at);
