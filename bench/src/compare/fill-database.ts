import pg from 'pg';

/**
 * Copies one finished run, with its journal, until the database holds `steps` more finished steps. The copies' ids are
 * from the days before, as those of old runs would be.
 */
export async function fillDatabase(url: string, steps: number): Promise<void> {
  const database = new pg.Client(url);
  await database.connect();
  try {
    await database.query(`
      CREATE TEMP TABLE original AS SELECT * FROM runs WHERE status = 'completed' LIMIT 1;
      CREATE TEMP TABLE copies AS
        SELECT at, (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || substr(md5(n::text), 1, 20))::uuid AS id
        FROM generate_series(${steps} / (SELECT steps FROM original), 1, -1) n, LATERAL (SELECT now() - n * interval '1 second' AS at) t;
      INSERT INTO runs
        SELECT copy.* FROM original o, copies c,
          jsonb_populate_record(NULL::runs, to_jsonb(o) || jsonb_build_object('id', c.id, 'created_at', c.at, 'ended_at', c.at)) copy;
      INSERT INTO journal
        SELECT copy.* FROM copies c, journal j,
          jsonb_populate_record(j, jsonb_build_object('run_id', c.id)) copy
        WHERE j.run_id = (SELECT id FROM original) ORDER BY c.id, j.seq`);
    await database.query('VACUUM ANALYZE');
    await database.query('CHECKPOINT');
  } finally {
    await database.end();
  }
}
