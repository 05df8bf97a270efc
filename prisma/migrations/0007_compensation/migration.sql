-- What a run has to undo, and how that went. Both columns are null for a run that has no call with a `compensate`.
ALTER TABLE runs ADD COLUMN compensation text, ADD COLUMN undo_of uuid;

-- A run that is being cancelled makes no further pooled calls, but for those that it posts to undo itself.
ALTER TABLE pool_calls ADD COLUMN undoing boolean NOT NULL DEFAULT false;
