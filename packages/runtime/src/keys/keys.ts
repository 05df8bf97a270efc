import { hash, randomBytes } from 'node:crypto';
import { BelayError } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import {
  DEFAULT_NAMESPACE,
  isReservedName,
  isTokenName,
  namespaceSchema,
  type Principal,
  requireScope,
  SCOPES,
} from '../access/principal.ts';
import type { SecretGuard } from '../access/secret-guard.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { type Page, type PageRequest, pageOf } from '../page.ts';
import type { KeyStore, StoredKey } from '../ports/key-store.ts';

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters');

export const keyRequestSchema = z.strictObject({
  name: label.describe('Shown wherever the key acts, and matched against the approvers of a step.'),
  scopes: z.array(z.enum(SCOPES)).min(1),
  roles: z.array(label).max(100).optional().describe('Also matched against approvers.'),
  namespace: namespaceSchema
    .optional()
    .describe("Default: the caller's. Only an admin of the default namespace may name another."),
});

export const keySchema = z
  .object({
    id: z.uuid(),
    name: z.string(),
    namespace: z.string(),
    scopes: z.array(z.string()),
    roles: z.array(z.string()),
    created_by: z.string(),
    created_at: z.iso.datetime(),
  })
  .meta({ id: 'Key' });

export const createdKeySchema = keySchema.extend({
  key: z.string().optional().describe('Shown once, and left out of a replay.'),
});

export type KeyRequest = z.infer<typeof keyRequestSchema>;
export type Key = z.infer<typeof keySchema>;
export type CreatedKey = z.infer<typeof createdKeySchema>;

export function hashKey(key: string): string {
  return hash('sha256', key);
}

/** Making, listing and revoking API keys. Only their hashes are kept. */
export class Keys {
  readonly #store: KeyStore;
  readonly #idempotency: Idempotency;
  readonly #secrets: SecretGuard;

  constructor(store: KeyStore, idempotency: Idempotency, secrets: SecretGuard) {
    this.#store = store;
    this.#idempotency = idempotency;
    this.#secrets = secrets;
  }

  async create(principal: Principal, request: KeyRequest, idempotencyKey?: string): Promise<CreatedKey> {
    const { name, scopes, roles = [], namespace = principal.namespace } = request;
    if ((reachOf(principal) ?? namespace) !== namespace) {
      throw new BelayError('forbidden', 'Only an admin of the default namespace may make a key for another namespace.');
    }
    const reserved = [name, ...roles].find(isReservedName);
    if (reserved !== undefined) {
      const message = `${JSON.stringify(reserved)} stands for the operator or a trigger, so no key may have it as its name or a role.`;
      throw new BelayError('invalid_request', message);
    }
    const borrowed = [name, ...roles].find(isTokenName);
    if (borrowed !== undefined) {
      const message = `${JSON.stringify(borrowed)} stands for the holder of an OIDC token, so no key may have it as its name or a role.`;
      throw new BelayError('invalid_request', message);
    }
    this.#secrets.check("The key's name, namespace or a role", name, namespace, ...roles);
    return this.#idempotency.once<CreatedKey>(principal, idempotencyKey, {
      request: ['create key', name, scopes, roles, namespace],
      carryOut: async (id) => {
        const key = `belay_${randomBytes(24).toString('base64url')}`;
        const made = { createdBy: principal.name, createdAt: new Date() };
        const stored = { id, namespace, name, scopes: [...new Set(scopes)], roles, ...made };
        const created = await this.#store.create(stored, hashKey(key));
        return { ...viewKey(stored), ...(created && { key }) };
      },
      recover: async (id) => {
        const stored = await this.#store.find(namespace, id);
        return stored ? viewKey(stored) : undefined;
      },
      keep: (created) => ({ ...created, key: undefined }),
    });
  }

  async list(principal: Principal, page: PageRequest): Promise<Page<Key>> {
    const rows = await this.#store.list(reachOf(principal), { ...page, limit: page.limit + 1 });
    return pageOf(rows.map(viewKey), page.limit, ({ id }) => id);
  }

  async revoke(principal: Principal, id: string, idempotencyKey?: string): Promise<void> {
    const reach = reachOf(principal);
    await this.#idempotency.once(principal, idempotencyKey, {
      request: ['revoke key', id],
      carryOut: async () => {
        if (isUuid(id) && (await this.#store.revoke(reach, id))) return true;
        throw new BelayError('not_found', `There is no key with the id ${JSON.stringify(id)}.`);
      },
      recover: async () => (isUuid(id) && (await this.#store.find(reach, id))?.revokedAt ? true : undefined),
    });
  }
}

/** The namespace whose keys the caller manages, or null for all. */
function reachOf(principal: Principal): string | null {
  requireScope(principal, 'admin');
  return principal.namespace === DEFAULT_NAMESPACE ? null : principal.namespace;
}

function viewKey({ id, name, namespace, scopes, roles, createdBy, createdAt }: StoredKey): Key {
  return {
    id,
    name,
    namespace,
    scopes: [...scopes],
    roles: [...roles],
    created_by: createdBy,
    created_at: createdAt.toISOString(),
  };
}
