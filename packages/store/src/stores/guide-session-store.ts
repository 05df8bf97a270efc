import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';

export interface GuideSessionKey {
  readonly namespace: string;
  readonly guideId: string;
  /** A hash of the principal's id. */
  readonly caller: string;
}

/** A held call for which its session has no room. It has a row of its own until it is collected or its run is deleted. */
interface OverflowCall {
  readonly runId: string;
  readonly digest: string;
  /** JSON text. */
  readonly call: string;
}

// The calls are written only if the session is, so each held call is always in one place or the other.
const replacing = (name: string, write: string) => ({
  name,
  text: `
    WITH written AS (${write} RETURNING 1), moved AS (
      INSERT INTO overflow_guide_calls (run_id, digest, call, namespace, guide_id, caller)
      SELECT c.*, $1, $2, $3 FROM written, unnest($6::uuid[], $7::text[], $8::text[]) c
      ON CONFLICT DO NOTHING
    )
    SELECT FROM written`,
});
const CREATE = replacing(
  'create-guide-session',
  `INSERT INTO guide_sessions (namespace, guide_id, caller, version, state, updated_at)
   VALUES ($1, $2, $3, $4::int + 1, $5, now()) ON CONFLICT DO NOTHING`,
);
const REPLACE = replacing(
  'replace-guide-session',
  `UPDATE guide_sessions SET version = version + 1, state = $5, updated_at = now()
   WHERE namespace = $1 AND guide_id = $2 AND caller = $3 AND version = $4`,
);

/** What is remembered of each caller of a guide's MCP endpoint, as JSON text. */
export class GuideSessionStore {
  readonly #prisma: Client;
  readonly #database: Database;

  constructor(prisma: Client, database: Database) {
    this.#prisma = prisma;
    this.#database = database;
  }

  read(key: GuideSessionKey): Promise<{ version: number; state: string } | null> {
    return this.#prisma.guideSession.findFirst({ where: key, select: { version: true, state: true } });
  }

  /**
   * Writes the session, and the held calls that have just overflowed from it. It writes nothing and gives false if someone
   * has written since `version` was read. Version 0 stands for no row.
   */
  async replace(
    { namespace, guideId, caller }: GuideSessionKey,
    version: number,
    state: string,
    overflow: readonly OverflowCall[] = [],
  ): Promise<boolean> {
    const columns = (['runId', 'digest', 'call'] as const).map((column) => overflow.map((call) => call[column]));
    const values = [namespace, guideId, caller, version, state, ...columns];
    return (await this.#database.query(version === 0 ? CREATE : REPLACE, values)).length > 0;
  }

  async findOverflow(key: GuideSessionKey, which: { digest: string } | { runId: string }): Promise<string | null> {
    const where = { ...key, ...which };
    return (await this.#prisma.overflowGuideCall.findFirst({ where, select: { call: true } }))?.call ?? null;
  }

  async removeOverflow(key: GuideSessionKey, runId: string): Promise<void> {
    await this.#prisma.overflowGuideCall.deleteMany({ where: { ...key, runId } });
  }
}
