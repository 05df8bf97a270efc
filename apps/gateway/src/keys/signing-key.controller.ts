import type { Principal } from '@belay/runtime';
import { Controller, Post } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { KeyRotation } from './key-rotation.ts';

@Controller('signing-key')
export class SigningKeyController {
  constructor(private readonly rotation: KeyRotation) {}

  @Post('rotate')
  @Operation({
    id: 'rotateSigningKey',
    summary: 'Replace the key that signs handoff tokens and the agent card',
    scopes: ['admin'],
    reply: z.object({ kid: z.string() }),
    mutates: true,
  })
  rotate(@Caller() caller: Principal, @IdempotencyKey() idempotencyKey: string | undefined) {
    return this.rotation.rotate(caller, idempotencyKey);
  }
}
