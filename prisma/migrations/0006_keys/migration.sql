-- A workflow's labels, idempotency key and concurrency. Several statements create runs, so a trigger does this work
-- for all of them, in the same transaction. No function is called for a run that has none of the three.
ALTER TYPE run_state ADD VALUE 'held';
ALTER TABLE runs ADD COLUMN labels text, ADD COLUMN idempotency_key text, ADD COLUMN queue text;
ALTER TABLE tasks ADD COLUMN joined boolean NOT NULL DEFAULT false, ADD COLUMN hidden boolean NOT NULL DEFAULT false;

-- An index on `runs` would be written again whenever a run's row moves. This one is written once. The value comes
-- before the name, so that it also serves a search for a value under any name.
CREATE TABLE run_labels (
  namespace text NOT NULL,
  value text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  run_id uuid NOT NULL,
  name text NOT NULL,
  PRIMARY KEY (namespace, value, created_at, run_id, name)
);

CREATE TABLE run_keys (
  key text PRIMARY KEY,
  namespace text NOT NULL,
  run_id uuid NOT NULL
);

CREATE TABLE run_followers (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  run_id uuid NOT NULL,
  parent_id uuid NOT NULL,
  parent_call text NOT NULL
);
CREATE INDEX run_followers_run_id_idx ON run_followers (run_id);
CREATE INDEX run_followers_parent_id_idx ON run_followers (parent_id);

CREATE TABLE queue_entries (
  run_id uuid PRIMARY KEY,
  namespace text NOT NULL,
  queue text NOT NULL,
  position bigserial NOT NULL,
  run_limit integer NOT NULL,
  admitted boolean NOT NULL DEFAULT false
);
CREATE INDEX queue_entries_queue_admitted_position_idx ON queue_entries (queue, admitted, position);

-- Every change to a queue is made under this lock. Each statement of a function sees what was committed before it
-- began, so whoever gets the lock counts correctly. A statement locks one queue at most.
CREATE FUNCTION lock_queue(wanted text) RETURNS void LANGUAGE sql AS $$
  SELECT pg_advisory_xact_lock(hashtextextended(wanted, 0))
$$;

-- Takes the places of ended runs away, and gives free places to the runs that have waited longest.
-- Lock order: the queue, then held runs by id.
CREATE FUNCTION advance_queue(wanted text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  taken integer;
  head record;
  chosen uuid[] := '{}';
BEGIN
  DELETE FROM queue_entries e WHERE queue = wanted AND admitted
    AND NOT EXISTS (SELECT FROM runs WHERE id = e.run_id AND ended_at IS NULL OFFSET 0);
  SELECT count(*) INTO taken FROM queue_entries WHERE queue = wanted AND admitted;
  LOOP
    SELECT run_id, run_limit INTO head FROM queue_entries WHERE queue = wanted AND NOT admitted ORDER BY position LIMIT 1;
    EXIT WHEN NOT FOUND OR taken >= head.run_limit;
    UPDATE queue_entries SET admitted = true WHERE run_id = head.run_id;
    chosen := chosen || head.run_id;
    taken := taken + 1;
  END LOOP;
  UPDATE runs SET state = 'ready', wake_generation = wake_generation + 1, due_at = now() + interval '2 seconds'
  WHERE id = ANY(ARRAY(SELECT id FROM runs WHERE id = ANY(chosen) AND state = 'held' ORDER BY id FOR NO KEY UPDATE));
END $$;

-- For a run that has ended. It gives every run of the queue that has a place and needs a worker, since another
-- statement may have handed this run's place on already.
CREATE FUNCTION leave_queue(ended uuid, wanted text)
RETURNS TABLE (run uuid, generation integer, root uuid) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM lock_queue(wanted);
  DELETE FROM queue_entries WHERE run_id = ended;
  PERFORM advance_queue(wanted);
  RETURN QUERY SELECT r.id, r.wake_generation, COALESCE(r.ancestors[1], r.id)
    FROM queue_entries e, LATERAL (SELECT * FROM runs WHERE id = e.run_id AND state = 'ready' OFFSET 0) r
    WHERE e.queue = wanted AND e.admitted ORDER BY e.position;
END $$;

-- Some of the runs that have a place. As a function, it adds nothing to the plan by which every run is read.
CREATE FUNCTION queue_holders(wanted text) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(SELECT run_id FROM queue_entries WHERE queue = wanted AND admitted ORDER BY position LIMIT 10);
END $$;

-- If another run has the idempotency key, the insert into `run_keys` fails, and with it the whole statement. A retry
-- takes the key over from an earlier attempt. Lock order: the key, then the queue.
CREATE FUNCTION add_run_keys() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  wanted text := NEW.queue::json->>'id';
BEGIN
  IF NEW.idempotency_key IS NOT NULL THEN
    IF NEW.retry_of IS NOT NULL THEN
      DELETE FROM run_keys WHERE key = NEW.idempotency_key AND run_id IN (
        WITH RECURSIVE attempts(id) AS (
          SELECT NEW.retry_of
          UNION ALL
          SELECT (SELECT retry_of FROM runs WHERE runs.id = attempts.id) FROM attempts WHERE id IS NOT NULL
        ) SELECT id FROM attempts
      );
    END IF;
    INSERT INTO run_keys (key, namespace, run_id) VALUES (NEW.idempotency_key, NEW.namespace, NEW.id);
  END IF;
  IF NEW.labels IS NOT NULL THEN
    INSERT INTO run_labels (namespace, value, created_at, run_id, name)
    SELECT NEW.namespace, value, NEW.created_at, NEW.id, key FROM json_each_text(NEW.labels::json);
  END IF;
  IF wanted IS NOT NULL THEN
    PERFORM lock_queue(wanted);
    INSERT INTO queue_entries (run_id, namespace, queue, run_limit)
    VALUES (NEW.id, NEW.namespace, wanted, (NEW.queue::json->>'limit')::integer);
    PERFORM advance_queue(wanted);
    IF NOT (SELECT admitted FROM queue_entries WHERE run_id = NEW.id) THEN
      UPDATE runs SET state = 'held', due_at = NULL WHERE id = NEW.id;
    END IF;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER add_run_keys AFTER INSERT ON runs
  FOR EACH ROW WHEN (COALESCE(NEW.labels, NEW.idempotency_key, NEW.queue) IS NOT NULL) EXECUTE FUNCTION add_run_keys();

-- A key is freed in the transaction that deletes its run. The tasks here are those that joined the run after the
-- deleting statement began.
CREATE FUNCTION drop_run_keys() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  label record;
BEGIN
  FOR label IN SELECT * FROM json_each_text(OLD.labels::json) LOOP
    DELETE FROM run_labels
    WHERE namespace = OLD.namespace AND value = label.value AND created_at = OLD.created_at AND run_id = OLD.id;
  END LOOP;
  IF OLD.idempotency_key IS NOT NULL THEN
    DELETE FROM run_keys WHERE key = OLD.idempotency_key AND run_id = OLD.id;
    DELETE FROM run_followers WHERE run_id = OLD.id;
    WITH dropped AS (DELETE FROM tasks WHERE run_id = OLD.id RETURNING id),
      messages AS (DELETE FROM task_messages WHERE task_id = ANY(ARRAY(SELECT id FROM dropped)))
    DELETE FROM push_configs WHERE task_id = ANY(ARRAY(SELECT id FROM dropped));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER drop_run_keys AFTER DELETE ON runs
  FOR EACH ROW WHEN (COALESCE(OLD.labels, OLD.idempotency_key) IS NOT NULL) EXECUTE FUNCTION drop_run_keys();

-- `list_run` keeps the tasks of topmost runs. A task can also join a child run that has an idempotency key.
CREATE FUNCTION list_joined_tasks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE tasks SET listed_as = NEW.status, ended_at = NEW.ended_at WHERE run_id = NEW.id;
  RETURN NEW;
END $$;
CREATE TRIGGER list_joined_tasks BEFORE UPDATE OF ended_at ON runs FOR EACH ROW
  WHEN (NEW.idempotency_key IS NOT NULL AND NEW.parent_call IS NOT NULL AND NEW.ended_at IS NOT NULL)
  EXECUTE FUNCTION list_joined_tasks();
