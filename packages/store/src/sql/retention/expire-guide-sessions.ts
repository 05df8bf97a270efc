import type { Database } from '../../database.ts';

// A repeated call joins its run through the session. Without the session it would be made a second time.
const EXPIRE_GUIDE_SESSIONS = {
  name: 'expire-guide-sessions',
  text: `
    DELETE FROM guide_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM guide_sessions s
      WHERE updated_at < now() - $1::float8 * interval '1 millisecond' AND NOT EXISTS (
        SELECT FROM runs
        WHERE id = ANY(ARRAY(SELECT found[1]::uuid FROM regexp_matches(s.state, '"runId":"([0-9a-f-]{36})"', 'g') found))
      )
      LIMIT $2 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

export async function expireGuideSessions(database: Database, ageMs: number, limit: number): Promise<number> {
  return (await database.query(EXPIRE_GUIDE_SESSIONS, [ageMs, limit])).length;
}
