import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';

export interface GuideSessionKey {
  readonly namespace: string;
  readonly guideId: string;
  /** A hash of the principal's id. */
  readonly caller: string;
}

const CREATE = {
  name: 'create-guide-session',
  text: `
    INSERT INTO guide_sessions (namespace, guide_id, caller, version, state, updated_at)
    VALUES ($1, $2, $3, $4::int + 1, $5, now()) ON CONFLICT DO NOTHING RETURNING 1`,
};
const REPLACE = {
  name: 'replace-guide-session',
  text: `
    UPDATE guide_sessions SET version = version + 1, state = $5, updated_at = now()
    WHERE namespace = $1 AND guide_id = $2 AND caller = $3 AND version = $4 RETURNING 1`,
};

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

  /** Writes nothing and gives false if someone has written since `version` was read. Version 0 stands for no row. */
  async replace({ namespace, guideId, caller }: GuideSessionKey, version: number, state: string): Promise<boolean> {
    const values = [namespace, guideId, caller, version, state];
    return (await this.#database.query(version === 0 ? CREATE : REPLACE, values)).length > 0;
  }
}
