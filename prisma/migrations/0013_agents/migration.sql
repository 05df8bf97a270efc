-- A task belongs to one of the agents that Belay serves. One that is relayed to a remote agent keeps what that last showed.
ALTER TABLE tasks
  ADD COLUMN agent text NOT NULL DEFAULT '',
  ADD COLUMN conversation text,
  ADD COLUMN remote_context text,
  ADD COLUMN remote_task text,
  ADD COLUMN remote_state text,
  ADD COLUMN progress text,
  ADD COLUMN progress_count integer NOT NULL DEFAULT 0;

CREATE INDEX tasks_list_by_agent_idx ON tasks ((namespace || E'\n' || caller || E'\n' || agent), listed_as, ended_at, id);
