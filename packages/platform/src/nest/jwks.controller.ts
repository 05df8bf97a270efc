import { Controller, Get, Header } from '@nestjs/common';
import { Public } from './access.ts';
import { Infrastructure } from './infrastructure.ts';

/** Every process that listens serves the keys, so an installation that only sends handoffs needs no agent. */
@Controller()
export class JwksController {
  constructor(private readonly infrastructure: Infrastructure) {}

  @Public()
  @Get('.well-known/jwks.json')
  @Header('cache-control', 'no-cache')
  keys() {
    return this.infrastructure.signingKeys.publicKeys();
  }
}
