CREATE TABLE event_counters (
  namespace text PRIMARY KEY,
  last_number bigint NOT NULL DEFAULT 0,
  stored integer NOT NULL DEFAULT 0,
  stored_bytes bigint NOT NULL DEFAULT 0
);

CREATE TABLE events (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  number bigint NOT NULL,
  name text NOT NULL,
  key text NOT NULL,
  key_hash text NOT NULL,
  data text NOT NULL,
  sent_at timestamptz(3) NOT NULL,
  due_at timestamptz(3),
  told_up_to uuid
);
-- With separate columns, Postgres might take the next index for this one, and read all of a name's events to find a key's.
CREATE INDEX events_by_key_idx ON events ((namespace || E'\n' || name || E'\n' || key_hash), number);
CREATE INDEX events_namespace_name_number_idx ON events (namespace, name, number);
CREATE INDEX events_due_idx ON events (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE event_waits (
  run_id uuid NOT NULL,
  namespace text NOT NULL,
  name text NOT NULL,
  key_hash text NOT NULL,
  is_sole boolean NOT NULL,
  is_open boolean NOT NULL DEFAULT true,
  version integer NOT NULL DEFAULT 1,
  PRIMARY KEY (run_id, name, key_hash)
);
CREATE INDEX event_waits_open_idx ON event_waits (namespace, name, key_hash, run_id) WHERE is_open;

CREATE TABLE event_interests (
  namespace text NOT NULL,
  interest text NOT NULL,
  workflow_id text NOT NULL,
  PRIMARY KEY (namespace, interest, workflow_id)
);

-- A run that is under way may yet start a child that waits for an event.
INSERT INTO event_interests (namespace, interest, workflow_id)
SELECT DISTINCT r.namespace, 'workflow:' || child[1], r.workflow_id
FROM (SELECT DISTINCT namespace, workflow_id, plan_hash FROM runs WHERE ended_at IS NULL) r
JOIN plans p ON p.namespace = r.namespace AND p.hash = r.plan_hash,
LATERAL regexp_matches(p.plan, '"kind":"workflow","workflow":"([^"]{1,200})"', 'g') child;

ALTER TABLE webhook_deliveries ADD COLUMN sent_event boolean NOT NULL DEFAULT false;

-- When the first attempt of a run's topmost run was accepted. The run can take the events that were sent since.
CREATE FUNCTION events_since(run uuid) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  WITH RECURSIVE attempts AS (
    SELECT retry_of, created_at FROM runs WHERE id = (SELECT COALESCE(ancestors[1], id) FROM runs WHERE id = run)
    UNION ALL
    SELECT r.retry_of, r.created_at FROM attempts a JOIN runs r ON r.id = a.retry_of
  )
  SELECT min(created_at) FROM attempts
$$;

-- The counter's row is locked until the commit, so a namespace's events become visible in the order of their numbers,
-- and its limits are exact. It is a function because each statement after the lock must see what the last holder wrote.
CREATE FUNCTION store_event(
  new_id uuid, space text, new_name text, new_key text, new_hash text, new_data text,
  is_delivery boolean, most integer, most_bytes bigint
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  counter event_counters;
BEGIN
  INSERT INTO event_counters (namespace) VALUES (space) ON CONFLICT DO NOTHING;
  SELECT * INTO counter FROM event_counters WHERE namespace = space FOR NO KEY UPDATE;
  IF EXISTS (SELECT FROM events WHERE id = new_id) OR EXISTS (SELECT FROM webhook_deliveries WHERE key = new_id) THEN
    RETURN 'repeat';
  END IF;
  IF counter.stored >= most OR counter.stored_bytes + octet_length(new_data) > most_bytes THEN
    RETURN 'full';
  END IF;
  IF is_delivery THEN
    INSERT INTO webhook_deliveries (key, namespace, run_id, sent_event) VALUES (new_id, space, new_id, true);
  END IF;
  UPDATE event_counters
  SET last_number = last_number + 1, stored = stored + 1, stored_bytes = stored_bytes + octet_length(new_data)
  WHERE namespace = space;
  INSERT INTO events (id, namespace, number, name, key, key_hash, data, sent_at, due_at)
  VALUES (new_id, space, counter.last_number + 1, new_name, new_key, new_hash, new_data, clock_timestamp(),
    clock_timestamp() + interval '2 seconds');
  RETURN 'stored';
END $$;
