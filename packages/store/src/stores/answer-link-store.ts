import { hash, randomBytes } from 'node:crypto';
import type { Database } from '../database.ts';

/** It lets one person answer one version of one work item. */
interface AnswerLink {
  readonly namespace: string;
  readonly itemId: string;
  readonly version: string;
  readonly person: string;
  /** Where it was mailed. */
  readonly address: string;
}

const CREATE = {
  name: 'create-answer-link',
  text: `
    INSERT INTO answer_links (hash, namespace, item_id, version, person, address, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, now() + $7::float8 * interval '1 millisecond')`,
};

const FIND = {
  name: 'find-answer-link',
  text: `
    SELECT namespace, item_id AS "itemId", version, person, address, expires_at <= now() AS "isExpired"
    FROM answer_links WHERE hash = $1`,
};

// An expired link is kept for a while, so that its page can say that it has expired.
const EXPIRE = {
  name: 'expire-answer-links',
  text: `
    DELETE FROM answer_links WHERE hash = ANY(ARRAY(
      SELECT hash FROM answer_links WHERE expires_at < now() - interval '30 days' LIMIT $1 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

/** The links that have been mailed. Only a hash of each token reaches the database. */
export class AnswerLinkStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Gives the new link's token. */
  async create({ namespace, itemId, version, person, address }: AnswerLink, lifeMs: number): Promise<string> {
    // In hex, since mail readers leave a last "-" or "_" out of a link.
    const token = randomBytes(20).toString('hex');
    await this.#database.query(CREATE, [hash('sha256', token), namespace, itemId, version, person, address, lifeMs]);
    return token;
  }

  async find(token: string): Promise<(AnswerLink & { readonly isExpired: boolean }) | undefined> {
    return (await this.#database.query<AnswerLink & { isExpired: boolean }>(FIND, [hash('sha256', token)]))[0];
  }

  async expire(limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE, [limit])).length;
  }
}
