ALTER TYPE work_item_kind ADD VALUE 'authorization';

-- For an `authorization` item: the consent that it waits for, its link without the signature, and whether its notice
-- was left out because an older item waits for the same consent.
ALTER TABLE work_items
  ADD COLUMN consent_server text,
  ADD COLUMN consent_user text,
  ADD COLUMN consent_user_name text,
  ADD COLUMN consent_generation integer,
  ADD COLUMN consent_link text,
  ADD COLUMN consent_untold boolean;

CREATE INDEX work_items_awaiting_consent_idx ON work_items (namespace, consent_server, consent_user, consent_generation)
  WHERE consent_link IS NOT NULL AND completed_at IS NULL;
CREATE INDEX work_items_consent_link_idx ON work_items (consent_link) WHERE consent_link IS NOT NULL;

-- The request starts with `consent`, and `step` follows. The rest is not parsed, since it may hold what `json` refuses.
CREATE FUNCTION note_consent() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  consent json := (left(NEW.request, strpos(NEW.request, ',"step":') - 1) || '}')::json -> 'consent';
BEGIN
  NEW.consent_server := consent ->> 'server';
  NEW.consent_user := consent ->> 'user';
  NEW.consent_user_name := (SELECT started_by FROM runs WHERE id = COALESCE(NEW.ancestors[1], NEW.run_id));
  NEW.consent_generation := (consent ->> 'generation')::integer;
  NEW.consent_link := replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');
  RETURN NEW;
END
$$;

CREATE TRIGGER note_consent BEFORE INSERT ON work_items
  FOR EACH ROW WHEN (starts_with(NEW.request, '{"consent":')) EXECUTE FUNCTION note_consent();

CREATE TABLE consent_logins (
  id uuid PRIMARY KEY,
  link text NOT NULL,
  namespace text NOT NULL,
  server text NOT NULL,
  user_id text,
  generation integer NOT NULL,
  created_by text NOT NULL,
  created_by_id text NOT NULL,
  failure text,
  expires_at timestamptz(3) NOT NULL
);

CREATE UNIQUE INDEX consent_logins_link_key ON consent_logins (link);
CREATE INDEX consent_logins_expires_at_idx ON consent_logins (expires_at);

CREATE TABLE consent_visits (
  state_hash text PRIMARY KEY,
  link text NOT NULL,
  browser text,
  expires_at timestamptz(3) NOT NULL
);

CREATE INDEX consent_visits_expires_at_idx ON consent_visits (expires_at);
