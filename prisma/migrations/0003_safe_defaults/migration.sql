ALTER TABLE workflows
  ADD COLUMN file_path text,
  ADD COLUMN triggers_stopped boolean NOT NULL DEFAULT false;
ALTER TABLE schedules ALTER COLUMN due_at DROP NOT NULL;

CREATE TABLE folder_reports (
  gateway_id uuid PRIMARY KEY,
  place text NOT NULL,
  workflow_ids text[] NOT NULL,
  expires_at timestamptz(3) NOT NULL
);

CREATE INDEX workflow_revisions_operation_id_idx ON workflow_revisions (operation_id);

-- The runs that exist now get true and later ones false, and no row is rewritten.
ALTER TABLE runs ADD COLUMN unnamed_masks boolean NOT NULL DEFAULT true;
ALTER TABLE runs ALTER COLUMN unnamed_masks SET DEFAULT false;

CREATE TABLE webhook_deliveries (
  key uuid PRIMARY KEY,
  namespace text NOT NULL,
  run_id uuid NOT NULL
);

-- The signed bytes of earlier deliveries were not kept, so each is known by its run's id and by its run's input.
INSERT INTO webhook_deliveries (key, namespace, run_id)
SELECT k.key, namespace, id
FROM runs, LATERAL (VALUES
  (id),
  (left(encode(sha256(convert_to(namespace || '/' || workflow_id || '/' || input, 'UTF8')), 'hex'), 32)::uuid)
) AS k(key)
WHERE started_by = 'webhook trigger' AND parent_call IS NULL AND retry_of IS NULL
ORDER BY created_at
ON CONFLICT DO NOTHING;
