-- An approval may take several answers. `request` is the run's to write, and these are written by whoever answers.
ALTER TABLE work_items
  ADD COLUMN version integer NOT NULL DEFAULT 1,
  ADD COLUMN changes integer NOT NULL DEFAULT 0,
  ADD COLUMN answers text,
  ADD COLUMN requesters text[] DEFAULT ARRAY[]::text[];

-- Who started a run, and each attempt that it is a retry of.
CREATE FUNCTION requesters_of(run uuid) RETURNS text[] LANGUAGE sql STABLE AS $$
  WITH RECURSIVE attempts AS (
    SELECT started_by, retry_of FROM runs WHERE id = run
    UNION
    SELECT r.started_by, r.retry_of FROM attempts a JOIN runs r ON r.id = a.retry_of
  )
  SELECT ARRAY(SELECT DISTINCT started_by FROM attempts ORDER BY started_by)
$$;

-- Any item but a question gets them, since an edit can bring in a rule that excludes them.
CREATE FUNCTION note_requesters() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.requesters := requesters_of(COALESCE(NEW.ancestors[1], NEW.run_id));
  RETURN NEW;
END
$$;

CREATE TRIGGER note_requesters BEFORE INSERT ON work_items
  FOR EACH ROW WHEN (NEW.kind <> 'input') EXECUTE FUNCTION note_requesters();

UPDATE work_items SET requesters = requesters_of(COALESCE(ancestors[1], run_id)) WHERE status = 'open' AND kind <> 'input';
