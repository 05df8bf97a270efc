-- Which worker holds a caller's connection to a server that keeps state. A row stays, so that a caller is told of a lost
-- connection however late it returns.
CREATE TABLE caller_connections (
  namespace text NOT NULL,
  server text NOT NULL,
  caller text NOT NULL,
  worker text NOT NULL,
  connection_id text NOT NULL,
  is_used boolean NOT NULL,
  replaces_lost boolean NOT NULL,
  PRIMARY KEY (namespace, server, caller)
);
