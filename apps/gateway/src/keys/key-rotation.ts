import { DEFAULT_NAMESPACE, Idempotency, KeyRing, type Principal, requireScope } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** Replaces the key that signs handoff tokens and the agent card. */
@Injectable()
export class KeyRotation {
  constructor(
    private readonly keys: KeyRing,
    private readonly idempotency: Idempotency,
  ) {}

  async rotate(principal: Principal, idempotencyKey?: string): Promise<{ kid: string }> {
    requireScope(principal, 'admin');
    if (principal.namespace !== DEFAULT_NAMESPACE)
      throw new BelayError(
        'forbidden',
        'All namespaces share the signing key, so only an admin of the default one may rotate it.',
      );
    return this.idempotency.once(principal, idempotencyKey, {
      request: ['rotate signing key'],
      carryOut: async () => ({ kid: await this.keys.rotate(principal) }),
      // After a crash, rotate again. An extra rotation is harmless, whereas leaving the old key in use may not be.
      recover: async () => undefined,
    });
  }
}
