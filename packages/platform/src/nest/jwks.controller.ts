import { KeyRing } from '@belay/runtime';
import { Controller, Get, Header } from '@nestjs/common';
import { Public } from '../serving/access.ts';

/** Every process that listens serves the keys, so an installation that only sends handoffs needs no agent. */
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
