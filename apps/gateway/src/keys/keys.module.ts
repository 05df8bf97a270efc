import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { KeyRotation } from './key-rotation.ts';
import { KeysController } from './keys.controller.ts';
import { Keys } from './keys.ts';
import { SigningKeyController } from './signing-key.controller.ts';

@Module({
  imports: [ServingModule],
  controllers: [KeysController, SigningKeyController],
  providers: [Keys, KeyRotation],
})
export class KeysModule {}
