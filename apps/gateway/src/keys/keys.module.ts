import { provide, ServingModule } from '@belay/platform';
import { Idempotency, KeyStore, Keys, SecretGuard } from '@belay/runtime';
import { Module } from '@nestjs/common';
import { KeyRotation } from './key-rotation.ts';
import { KeysController } from './keys.controller.ts';
import { SigningKeyController } from './signing-key.controller.ts';

const keys = provide(
  Keys,
  { store: KeyStore, idempotency: Idempotency, secrets: SecretGuard },
  ({ store, idempotency, secrets }) => new Keys(store, idempotency, secrets),
);

@Module({
  imports: [ServingModule],
  controllers: [KeysController, SigningKeyController],
  providers: [keys, KeyRotation],
})
export class KeysModule {}
