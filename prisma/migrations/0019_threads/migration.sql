CREATE TABLE threads (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  workflow_id text NOT NULL,
  registered boolean NOT NULL,
  name text NOT NULL,
  length integer NOT NULL,
  created_at timestamptz(3) NOT NULL,
  updated_at timestamptz(3) NOT NULL
);
CREATE INDEX threads_namespace_updated_at_id_idx ON threads (namespace, updated_at, id);
CREATE INDEX threads_namespace_workflow_id_updated_at_id_idx ON threads (namespace, workflow_id, updated_at, id);
CREATE INDEX threads_namespace_name_idx ON threads (namespace, name);
CREATE INDEX threads_updated_at_idx ON threads (updated_at);

CREATE TABLE thread_entries (
  thread_id uuid NOT NULL,
  position integer NOT NULL,
  namespace text NOT NULL,
  key uuid NOT NULL,
  seen integer NOT NULL,
  run_id uuid NOT NULL,
  path text NOT NULL,
  peer text,
  remote_context text,
  body text NOT NULL,
  compaction text,
  created_at timestamptz(3) NOT NULL,
  PRIMARY KEY (thread_id, position)
);

CREATE TABLE thread_holds (
  id uuid PRIMARY KEY,
  namespace text NOT NULL,
  thread_id uuid NOT NULL,
  place bigserial NOT NULL,
  name text NOT NULL,
  run_id uuid NOT NULL,
  holder text NOT NULL,
  path text NOT NULL,
  key uuid,
  seen integer,
  remote_context text,
  has_left boolean NOT NULL DEFAULT false
);
CREATE INDEX thread_holds_thread_id_place_idx ON thread_holds (thread_id, place);
CREATE INDEX thread_holds_run_id_idx ON thread_holds (run_id);

-- Every change to a thread or its line is made under the thread's advisory lock, which is taken before any row's.

-- Puts a step in line, and says where it stands. It gives no row to a worker that has lost the run: the run's next
-- worker may have left the line already, and nobody would leave it again.
CREATE FUNCTION take_thread(
  hold uuid, space text, thread uuid, thread_name text, run uuid, run_epoch integer, holder_path text, own_path text, earlier uuid
) RETURNS TABLE (first_hold uuid, first_run uuid, is_behind_own boolean, entry_key uuid, entries_seen integer, version text)
LANGUAGE plpgsql AS $$
DECLARE
  own thread_holds;
BEGIN
  PERFORM lock_queue(thread::text);
  PERFORM FROM runs WHERE id = run AND epoch = run_epoch AND state = 'leased' AND ended_at IS NULL FOR SHARE;
  IF NOT FOUND THEN RETURN; END IF;
  INSERT INTO thread_holds (id, namespace, thread_id, name, run_id, holder, path)
  VALUES (hold, space, thread, thread_name, run, holder_path, own_path) ON CONFLICT DO NOTHING;
  SELECT * INTO own FROM thread_holds WHERE id = hold;
  SELECT id, run_id INTO first_hold, first_run FROM thread_holds WHERE thread_id = thread AND NOT has_left ORDER BY place LIMIT 1;
  is_behind_own := EXISTS (SELECT FROM thread_holds WHERE run_id = run AND thread_id = thread AND place < own.place AND NOT has_left);
  IF first_hold = hold AND own.key IS NULL THEN
    -- A retry goes back to where its step stood, unless the retry has itself added something since.
    IF earlier IS NOT NULL AND NOT EXISTS (SELECT FROM thread_entries WHERE thread_id = thread AND run_id = run) THEN
      SELECT key, seen INTO own.key, own.seen FROM thread_entries WHERE thread_id = thread AND key = earlier ORDER BY position DESC LIMIT 1;
    END IF;
    UPDATE thread_holds
    SET key = COALESCE(own.key, hold), seen = COALESCE(own.seen, (SELECT length FROM threads WHERE id = thread), 0)
    WHERE id = hold RETURNING * INTO own;
  END IF;
  entry_key := own.key;
  entries_seen := own.seen;
  version := left(COALESCE((SELECT key FROM thread_entries WHERE thread_id = thread AND position = own.seen), thread)::text, 13);
  RETURN NEXT;
END $$;

-- Adds the step's entry, if it has one, and gives the steps to tell: the first in line, and the first of the same run.
-- If there are any, the hold stays until they have been told, so that a repeat finds them again and adds nothing.
CREATE FUNCTION leave_thread(hold uuid, entry text, entry_peer text, entry_compaction text)
RETURNS TABLE (next_run uuid, next_path text) LANGUAGE plpgsql AS $$
DECLARE
  own thread_holds;
  added integer;
BEGIN
  PERFORM lock_queue(thread_id::text) FROM thread_holds WHERE id = hold;
  SELECT * INTO own FROM thread_holds WHERE id = hold;
  IF NOT FOUND THEN RETURN; END IF;
  -- A retry that reused the whole step has the key and the entry of its earlier attempt.
  IF entry IS NOT NULL AND NOT own.has_left AND (own.key = hold OR NOT EXISTS (
    SELECT FROM thread_entries WHERE thread_id = own.thread_id AND key = own.key AND body = entry
  )) THEN
    INSERT INTO threads AS t (id, namespace, workflow_id, registered, name, length, created_at, updated_at)
    SELECT own.thread_id, namespace, workflow_id, revision IS NOT NULL, own.name, 1, now(), now() FROM runs WHERE id = own.run_id
    ON CONFLICT (id) DO UPDATE SET length = t.length + 1, updated_at = now()
    RETURNING length INTO added;
    INSERT INTO thread_entries (thread_id, position, namespace, key, seen, run_id, path, peer, remote_context, body, compaction, created_at)
    VALUES (own.thread_id, added, own.namespace, own.key, own.seen, own.run_id, own.holder, entry_peer, own.remote_context, entry,
      CASE WHEN added = own.seen + 1 THEN entry_compaction END, now());
  END IF;
  UPDATE thread_holds SET has_left = true WHERE id = hold;
  RETURN QUERY
    (SELECT run_id, path FROM thread_holds WHERE thread_id = own.thread_id AND NOT has_left ORDER BY place LIMIT 1)
    UNION
    (SELECT run_id, path FROM thread_holds WHERE run_id = own.run_id AND thread_id = own.thread_id AND NOT has_left ORDER BY place LIMIT 1);
  IF NOT FOUND THEN DELETE FROM thread_holds WHERE id = hold; END IF;
END $$;

-- Deletes a thread that was last added to before `older_than`, unless a step has it or waits for it.
CREATE FUNCTION delete_thread(thread uuid, older_than timestamptz) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM lock_queue(thread::text);
  DELETE FROM threads WHERE id = thread AND updated_at < older_than
    AND NOT EXISTS (SELECT FROM thread_holds WHERE thread_id = thread AND NOT has_left);
  IF NOT FOUND THEN RETURN false; END IF;
  DELETE FROM thread_entries WHERE thread_id = thread;
  RETURN true;
END $$;
