import { KeyRing } from '@belay/runtime';
import { Controller, Get, Header } from '@nestjs/common';
import { Public } from '../serving/access.ts';

/**
 * Serves the public signing keys from every process that listens, so that an installation can send handoffs without
 * running the skill agent.
 */
@Controller()
export class JwksController {
  constructor(private readonly keyRing: KeyRing) {}

  @Public()
  @Get('.well-known/jwks.json')
  @Header('cache-control', 'no-cache')
  keys() {
    return this.keyRing.publicKeys();
  }
}
