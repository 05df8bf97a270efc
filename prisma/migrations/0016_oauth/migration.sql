-- In each of these tables, `id` is a hash, and `secret` is JSON that is encrypted for the purpose `TABLE/ID`.

-- The tokens with which a namespace, or one user in it, calls a server. A row stays after a logout, so that its
-- generation never falls.
CREATE TABLE oauth_grants (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  server text NOT NULL,
  user_name text,
  generation integer NOT NULL,
  version text NOT NULL,
  details text NOT NULL,
  secret text,
  wanted_scopes text[] NOT NULL DEFAULT '{}',
  claimed_until timestamptz(3)
);

-- Belay's registrations with providers, and the provider at which each configured client secret has worked.
CREATE TABLE oauth_clients (
  id text PRIMARY KEY,
  version text NOT NULL,
  secret text,
  updated_at timestamptz(3) NOT NULL DEFAULT now()
);

-- A browser that has been sent to a provider, and has not come back yet.
CREATE TABLE oauth_attempts (
  id text PRIMARY KEY,
  grant_id text NOT NULL,
  secret text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX oauth_attempts_grant_id_expires_at_idx ON oauth_attempts (grant_id, expires_at);
CREATE INDEX oauth_attempts_expires_at_idx ON oauth_attempts (expires_at);
