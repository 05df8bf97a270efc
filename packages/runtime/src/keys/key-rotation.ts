import { BelayError } from '@belay/workflow-model';
import { DEFAULT_NAMESPACE, type Principal, requireScope } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import type { KeyRing } from '../ports/signing.ts';

/** Replaces the key that signs handoff tokens and the agent card. */
export class KeyRotation {
  readonly #keys: KeyRing;
  readonly #idempotency: Idempotency;

  constructor(keys: KeyRing, idempotency: Idempotency) {
    this.#keys = keys;
    this.#idempotency = idempotency;
  }

  async rotate(principal: Principal, idempotencyKey?: string): Promise<{ kid: string }> {
    requireScope(principal, 'admin');
    if (principal.namespace !== DEFAULT_NAMESPACE)
      throw new BelayError(
        'forbidden',
        'All namespaces share the signing key, so only an admin of the default one may rotate it.',
      );
    return this.#idempotency.once(principal, idempotencyKey, {
      request: ['rotate signing key'],
      carryOut: async () => ({ kid: await this.#keys.rotate() }),
      // Rotating once more does no harm, and leaving the old key in use might.
      recover: async () => undefined,
    });
  }
}
