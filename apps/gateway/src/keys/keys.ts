import { randomBytes } from 'node:crypto';
import {
  type CreatedKey,
  DEFAULT_NAMESPACE,
  hashKey,
  Idempotency,
  isReservedName,
  isTokenName,
  type Key,
  type KeyRequest,
  KeyStore,
  type Page,
  type PageRequest,
  type Principal,
  pageOf,
  requireScope,
  SecretGuard,
  type StoredKey,
} from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { validate as isUuid } from 'uuid';

/** Making, listing and revoking API keys. Only their hashes are kept. */
@Injectable()
export class Keys {
  constructor(
    private readonly store: KeyStore,
    private readonly idempotency: Idempotency,
    private readonly secrets: SecretGuard,
  ) {}

  async create(principal: Principal, request: KeyRequest, idempotencyKey?: string): Promise<CreatedKey> {
    const { name, scopes, roles = [], namespace = principal.namespace } = request;
    if ((managedNamespaceOf(principal) ?? namespace) !== namespace) {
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
    this.secrets.check("The key's name, namespace or a role", name, namespace, ...roles);
    return this.idempotency.once<CreatedKey>(principal, idempotencyKey, {
      request: ['create key', name, scopes, roles, namespace],
      carryOut: async (id) => {
        const key = `belay_${randomBytes(24).toString('base64url')}`;
        const made = { createdBy: principal.name, createdAt: new Date() };
        const stored = { id, namespace, name, scopes: [...new Set(scopes)], roles, ...made };
        const created = await this.store.create(stored, hashKey(key), principal);
        return { ...viewKey(stored), ...(created && { key }) };
      },
      recover: async (id) => {
        const stored = await this.store.find(namespace, id);
        return stored ? viewKey(stored) : undefined;
      },
      keep: (created) => ({ ...created, key: undefined }),
    });
  }

  async list(principal: Principal, page: PageRequest): Promise<Page<Key>> {
    const rows = await this.store.list(managedNamespaceOf(principal), { ...page, limit: page.limit + 1 });
    return pageOf(rows.map(viewKey), page.limit, ({ id }) => id);
  }

  async revoke(principal: Principal, id: string, idempotencyKey?: string): Promise<void> {
    const namespace = managedNamespaceOf(principal);
    await this.idempotency.once(principal, idempotencyKey, {
      request: ['revoke key', id],
      carryOut: async () => {
        if (isUuid(id) && (await this.store.revoke(namespace, id, principal))) return true;
        throw new BelayError('not_found', `There is no key with the id ${JSON.stringify(id)}.`);
      },
      recover: async () => (isUuid(id) && (await this.store.find(namespace, id))?.revokedAt ? true : undefined),
    });
  }
}

/** The namespace whose keys the caller manages, or null for all. */
function managedNamespaceOf(principal: Principal): string | null {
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
