-- Each process asks at its start which keys have encrypted the stored credentials. This table grows with the A2A tasks,
-- so it has an index on the key's id, which is empty for a value in clear.
CREATE INDEX push_configs_key_idx ON push_configs ((CASE WHEN config LIKE 'enc1.%' THEN substr(config, 6, 12) ELSE '' END));
