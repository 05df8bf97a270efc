import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { ConsentLinks } from './consent-links.ts';
import { ConsentPagesController } from './consent-pages.controller.ts';
import { LoginsController } from './logins.controller.ts';
import { Logins } from './logins.ts';

/** How people give and withdraw their consent to Belay's calls. */
@Module({
  imports: [ServingModule],
  controllers: [LoginsController, ConsentPagesController],
  providers: [Logins, ConsentLinks],
  exports: [Logins],
})
export class OAuthModule {}
