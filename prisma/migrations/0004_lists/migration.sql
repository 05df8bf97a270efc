-- `status` changes while a run is live, so an index on it would cost every commit. `listed_as` is `running` for as long
-- as the run is live, and then its final status. The runs that exist get `completed` without being rewritten, so only
-- the others are updated.
DROP INDEX runs_namespace_created_at_id_idx, runs_namespace_workflow_id_created_at_id_idx;
ALTER TABLE runs ADD COLUMN listed_as run_status NOT NULL DEFAULT 'completed';
ALTER TABLE runs ALTER COLUMN listed_as SET DEFAULT 'running';
UPDATE runs SET listed_as = CASE WHEN ended_at IS NULL THEN 'running' ELSE status END
WHERE ended_at IS NULL OR status <> 'completed';

-- A task has copies of these two columns of its run, so that one index can both filter and order ended tasks.
DROP INDEX tasks_namespace_context_id_idx;
ALTER TABLE tasks ADD COLUMN listed_as run_status NOT NULL DEFAULT 'running', ADD COLUMN ended_at timestamptz(3);
UPDATE tasks t SET listed_as = r.listed_as, ended_at = r.ended_at FROM runs r WHERE r.id = t.run_id AND r.ended_at IS NOT NULL;

-- Triggers keep the new columns, so they are right whoever writes the row, even a process of 0.1.0 that was left
-- running. No function is called for a commit that does not end its run. Lock order: the run, then its task.
CREATE FUNCTION list_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.listed_as := CASE WHEN NEW.ended_at IS NULL THEN 'running' ELSE NEW.status END;
  IF TG_OP = 'UPDATE' AND NEW.parent_call IS NULL THEN
    -- Most runs have no task, and looking costs less than an UPDATE that finds nothing.
    IF EXISTS (SELECT FROM tasks WHERE run_id = NEW.id) THEN
      UPDATE tasks SET listed_as = NEW.listed_as, ended_at = NEW.ended_at WHERE run_id = NEW.id;
    END IF;
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER list_ended_run BEFORE UPDATE OF ended_at ON runs
  FOR EACH ROW WHEN (NEW.ended_at IS DISTINCT FROM OLD.ended_at) EXECUTE FUNCTION list_run();
CREATE TRIGGER list_imported_run BEFORE INSERT ON runs
  FOR EACH ROW WHEN (NEW.ended_at IS NOT NULL) EXECUTE FUNCTION list_run();

-- A task's new run is inserted by the same statement as the task, and may not be there yet.
CREATE FUNCTION list_task() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  SELECT listed_as, ended_at INTO NEW.listed_as, NEW.ended_at FROM runs WHERE id = NEW.run_id;
  NEW.listed_as := COALESCE(NEW.listed_as, 'running');
  RETURN NEW;
END $$;
CREATE TRIGGER list_task BEFORE INSERT OR UPDATE OF run_id ON tasks FOR EACH ROW EXECUTE FUNCTION list_task();

-- Each filter has an index that leads with its columns joined into one text, which no other index can serve. With
-- separate columns, Postgres may take the index of the whole namespace, and read all of it to find a rare value.
-- No namespace and no context's id holds a line break.
CREATE INDEX runs_list_idx ON runs (namespace, listed_as, created_at, id);
CREATE INDEX runs_list_by_workflow_idx
  ON runs ((namespace || E'\n' || workflow_id), (revision IS NOT NULL), listed_as, created_at, id);
CREATE INDEX tasks_list_idx ON tasks (namespace, listed_as, ended_at, id);
CREATE INDEX tasks_list_by_caller_idx ON tasks ((namespace || E'\n' || caller), listed_as, ended_at, id);
CREATE INDEX tasks_list_by_context_idx ON tasks ((namespace || E'\n' || context_id), listed_as, ended_at, id);
CREATE INDEX tasks_list_by_both_idx ON tasks ((namespace || E'\n' || caller || E'\n' || context_id), listed_as, ended_at, id);

DROP INDEX work_items_namespace_status_created_at_idx;
CREATE INDEX work_items_list_idx ON work_items (namespace, status, created_at, run_id, number);

DROP INDEX task_messages_task_id_idx;
CREATE INDEX task_messages_task_id_created_at_idx ON task_messages (task_id, created_at);

-- Revoked keys and deleted workflows keep their rows, which these leave out.
CREATE INDEX api_keys_list_idx ON api_keys (id) WHERE revoked_at IS NULL;
CREATE INDEX api_keys_list_by_namespace_idx ON api_keys (namespace, id) WHERE revoked_at IS NULL;
CREATE INDEX workflows_list_idx ON workflows (namespace, id) WHERE NOT deleted;

-- By default a GIN index puts new entries in an unsorted list of up to 4 MB, and every lookup reads all of that list.
ALTER INDEX runs_live_descendants_idx SET (fastupdate = off);
ALTER INDEX work_items_ancestors_idx SET (fastupdate = off);
SELECT gin_clean_pending_list('runs_live_descendants_idx'), gin_clean_pending_list('work_items_ancestors_idx');

ANALYZE runs, tasks;
