-- Whom policies judge a run's calls for, as a JSON list of {name, roles}. Null means `started_by`, with no roles.
ALTER TABLE runs ADD COLUMN callers text;
